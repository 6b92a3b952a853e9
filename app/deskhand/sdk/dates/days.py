"""The part of a phrase that names a day."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from deskhand.sdk.dates.holidays import HOLIDAYS
from deskhand.sdk.dates.phrase import MONTH, WEEKDAYS, Phrase, Unreadable, month_number

_NEAR = {
    "大后天": 3,
    "day after tomorrow|后天": 2,
    "大前天": -3,
    "day before yesterday|前天": -2,
    "tomorrow|明天": 1,
    r"yesterday|last(?= night)|昨天": -1,
    r"today|今天|(?=tonight)|this(?= morning| afternoon| evening)": 0,
}
_STEPS = {"this": 0, "current": 0, "next": 1, "last": -1, "previous": -1, "这": 0, "本": 0, "今": 0}
_STEPS |= {"下下": 2, "上上": -2, "下": 1, "上": -1, "明": 1, "后": 2, "去": -1, "前": -2}
_WEEKDAY = r"\b(mon|tue|wed|thu|fri|sat|sun)(?:day|s|sday|nesday|r|rs|rsday|urday)?\b\.?"
_NTH = r"(\d{1,2})(?:st|nd|rd|th)"
_DAY = r"(?<![\d:])(\d{1,2})(?:st|nd|rd|th)?\b(?![:.]\d| ?[ap]m\b| ?o'?clock)"


def take_step(phrase: Phrase, unit: str) -> int | None:
    """How many weeks, months, quarters or years from the present one: "next week" is 1."""
    chinese = {"week": "周", "month": "月份?", "quarter": "季度", "year": "年"}[unit]
    prefixes = "今|明|后|去|前|本" if unit == "year" else "下下|上上|下|上|这|本"
    found = phrase.take(rf"\b(this|current|next|last|previous) {unit}\b|({prefixes})1?个?{chinese}")
    return _STEPS[found[1] or found[2]] if found else None


def take_year(phrase: Phrase, today: date) -> int | None:
    if found := phrase.take(r"(?<![\d:])(?<!at )((?:1[5-9]|2[01])\d\d)(?:年|\b(?! ?[ap]m))"):
        return int(found[1])
    step = take_step(phrase, "year")
    return None if step is None else today.year + step


def month_start(day: date, step: int = 0) -> date:
    return day + relativedelta(months=step, day=1)


def _each(make: Callable[[int], date], steps: range) -> Iterator[date]:
    """The calendar lacks some of them: 29 February, the 31st."""
    for step in steps:
        with suppress(ValueError):
            yield make(step)


def _in_figures(phrase: Phrase) -> tuple[int | None, int, int] | None:
    if found := phrase.take(r"\b(\d{4})([-/.])(\d{1,2})\2(\d{1,2})\b"):
        return int(found[1]), int(found[3]), int(found[4])
    found = phrase.take(r"\b(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})\b|\b(\d{1,2})/(\d{1,2})(?:/(\d\d))?\b")
    if not found:
        return None
    first, second = int(found[1] or found[4]), int(found[2] or found[5])
    if first != second and max(first, second) <= 12:
        raise Unreadable("the day and the month could be either way round")
    year = int(found[3]) if found[3] else 2000 + int(found[6]) if found[6] else None
    return year, min(first, second), max(first, second)


def _in_words(phrase: Phrase) -> tuple[None, int, int] | None:
    if found := phrase.take(r"(\d{1,2})月 ?(\d{1,2})(?![\d点:])[日号]?"):
        return None, int(found[1]), int(found[2])
    if found := phrase.take(rf"\b({MONTH}) ?(?:the )?{_DAY}"):
        return None, month_number(found[1]), int(found[2])
    if found := phrase.take(rf"{_DAY}[ -](?:of )?({MONTH})-?"):
        return None, month_number(found[2]), int(found[1])
    return None


def _yearly(phrase: Phrase, today: date) -> list[date] | None:
    year = None
    if written := _in_figures(phrase) or _in_words(phrase):
        year, month, day = written

        def make(year: int) -> date:
            return date(year, month, day)

        find: Callable[[int], date] | None = make
    else:
        find = next((find for name, find in HOLIDAYS.items() if phrase.take(f"(?:next )?(?:{name})")), None)
    if find is None:
        return None
    year = year or take_year(phrase, today)
    return [find(year)] if year else list(_each(find, range(today.year - 4, today.year + 5)))


def _monthly(phrase: Phrase, today: date) -> list[date] | None:
    step = take_step(phrase, "month")
    steps = range(-2, 3) if step is None else range(step, step + 1)
    if found := phrase.take(rf"\b{_NTH}\b(?: day)?|(\d{{1,2}})[号日]"):
        number = int(found[1] or found[2])
        return list(_each(lambda step: month_start(today, step).replace(day=number), steps))
    if phrase.take(r"\b(?:end|last day) of(?: the)? month\b|月[底末]") or (
        step is not None and phrase.take(r"\b(?:end|last day) of\b|[底末]")
    ):
        return [month_start(today, (step or 0) + 1) - timedelta(1)]
    return None if step is None else [today + relativedelta(months=step)]


def _weekly(phrase: Phrase, today: date, weekday: int | None, word: str | None) -> list[date] | None:
    step = take_step(phrase, "week")
    if weekday is None and (found := phrase.take(r"\b(?:(next|last) )?weekend\b|周?末")):
        weekday, word = 5, found[1]
    if weekday is None:
        return None if step is None else [today + timedelta(weeks=step)]
    if word == "last":
        return [today - timedelta((today.weekday() - weekday - 1) % 7 + 1)]
    this_week = today + timedelta(weekday - today.weekday())
    step = 1 if word == "next" else step
    return [this_week + timedelta(weeks=weeks) for weeks in ((-1, 0, 1) if step is None else (step,))]


def take_days(phrase: Phrase, today: date) -> list[date] | None:
    """The days that the phrase could mean, earliest first: several for "Friday" or "3 May"."""
    days = _yearly(phrase, today)
    named = phrase.take(rf"(?:\b(next|last) )?{_WEEKDAY}")
    weekday = [day[:3].lower() for day in WEEKDAYS].index(named[2]) if named else None
    if days is None:
        near = (shift for pattern, shift in _NEAR.items() if phrase.take(pattern))
        shift = next(near, None)
        days = _monthly(phrase, today) if shift is None else [today + timedelta(shift)]
    if days is None:
        days = _weekly(phrase, today, weekday, named[1] if named else None)
    elif weekday is not None:
        days = [
            day
            for day in days
            if day.weekday() == weekday and (len(days) == 1 or abs((day - today).days) < 366)
        ]
        if not days:
            raise Unreadable(f"that day is not a {WEEKDAYS[weekday]}")
    if named:
        phrase.take("周")
    if days == []:
        raise Unreadable("the calendar has no such day")
    return days
