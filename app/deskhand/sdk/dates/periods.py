"""Stretches of time that have begun: "last week", "in March", "since Monday"."""

import re
from datetime import date, datetime, time, timedelta

from deskhand.sdk.dates.days import month_start, take_step, take_year
from deskhand.sdk.dates.moments import read
from deskhand.sdk.dates.phrase import MONTH, Phrase, Unreadable, month_number, normalize, refusing
from deskhand.sdk.dates.spans import take_span

Period = tuple[datetime, datetime]

_EARLIEST = date(1900, 1, 1)


def period(text: str, now: datetime, *, field: str = "when") -> Period:
    """The first instant of the period, and the first after it."""
    with refusing(text, field, "a period of time", "last week"):
        return _bounded(normalize(text), now)


def _midnight(day: date, now: datetime) -> datetime:
    return datetime.combine(day, time(), now.tzinfo)


def _bounded(text: str, now: datetime) -> Period:
    tomorrow = _midnight(now.date() + timedelta(1), now)
    if found := re.fullmatch(r"(?:between |from |从)?(.+?)(?: and | to | until | through |到|至)(.+)", text):
        try:
            first, last = _single(found[1], now), _single(found[2], now)
        except Unreadable:
            return _single(text, now)
        if first[0] >= last[1] or re.search(r"\d{4}", found[2]):
            first = _single(found[1], last[1] - timedelta(seconds=1))
        if first[0] >= last[1]:
            raise Unreadable("it ends before it begins")
        return first[0], last[1]
    if found := re.fullmatch(r"since (.+)|自?从?(.+)以来", text):
        return _single(found[1] or found[2], now)[0], tomorrow
    if found := re.fullmatch(r"after (.+)|(.+?)[以之]后", text):
        return _single(found[1] or found[2], now)[1], tomorrow
    if found := re.fullmatch(
        r"(?:before|older than|more than|over(?= \d| an? )) (.+)|(.+?)[以之]前|超过(.+)", text
    ):
        return _midnight(_EARLIEST, now), _single(found[1] or found[2] or found[3], now)[0]
    return _single(text, now)


def _single(text: str, now: datetime) -> Period:
    text = re.sub(r"\b(?:during|over)\b|期间|[里中]$", "", text).strip()
    text = re.sub(r"\b(?:past|the last) (hour|day|week|month|year)\b", r"past 1 \1", text)
    if days := _calendar(text, now.date()):
        return _midnight(days[0], now), _midnight(days[1], now)
    phrase = Phrase(text)
    if (span := take_span(phrase)) and not re.search("ago|前", text):
        phrase.take(r"\b(?:past|last|previous|within)\b(?: the (?:past|last))?|最近|过去|近|这")
        phrase.take("[以之]?内|来")
        phrase.finish()
        return span.after(now, -1), now + timedelta(seconds=1)
    day = read(text, now, past=True).at.date()
    if span and span.months:
        first = month_start(day) if span.months % 12 else date(day.year, 1, 1)
        return _midnight(first, now), _midnight(month_start(first, 1 if span.months % 12 else 12), now)
    length = 2 if re.search("weekend|周末", text) else 1
    if span and re.search("week|周", text):
        day, length = day - timedelta(day.weekday()), 7
    return _midnight(day, now), _midnight(day + timedelta(length), now)


def _calendar(text: str, today: date) -> tuple[date, date] | None:
    """A whole week, month, quarter or year, if that is all that the phrase names."""
    phrase = Phrase(re.sub(r"^(\d{4})[-/](\d\d?)$", r"\1年\2月", text))
    year = take_year(phrase, today)
    if (step := take_step(phrase, "week")) is not None and year is None:
        monday = today + timedelta(7 * step - today.weekday())
        days = monday, monday + timedelta(7)
    elif months := _take_months(phrase, today, year):
        days = months[0], month_start(*months)
    else:
        return None
    try:
        phrase.finish()
    except Unreadable:
        return None
    return days


def _take_months(phrase: Phrase, today: date, year: int | None) -> tuple[date, int] | None:
    """The first day, and the number of months."""
    if found := phrase.take(rf"(?:\b(last) )?\b({MONTH})|(\d{{1,2}})月份?"):
        month, length = month_number(found[2]) if found[2] else int(found[3]), 1
        today = month_start(today, -1) if found[1] else today
    elif found := phrase.take(r"\bq([1-4])\b|\b([1-4])(?:st|nd|rd|th) quarter\b|第?([1-4])季度"):
        month, length = 3 * int(found[1] or found[2] or found[3]) - 2, 3
    elif found := phrase.take(r"\bh([12])\b|\b([12])(?:th|st|nd) half\b|([上下])半年"):
        month, length = 1 if (found[1] or found[2] or found[3]) in "1上" else 7, 6
    elif found := phrase.take(r"\b(\d{3}0)s\b"):
        return date(int(found[1]), 1, 1), 120
    elif year:
        return date(year, 1, 1), 12
    elif (step := take_step(phrase, "month")) is not None:
        return month_start(today, step), 1
    elif (step := take_step(phrase, "quarter")) is not None:
        return month_start(today, 3 * step - (today.month - 1) % 3), 3
    else:
        return None
    return date(year or today.year - (month > today.month), month, 1), length
