"""A point in time, from the day, the time and the offset that a phrase holds."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from deskhand.sdk.dates.days import take_days, take_step
from deskhand.sdk.dates.phrase import Phrase, Unreadable, normalize, refusing
from deskhand.sdk.dates.spans import BACKWARD, Span, take_span
from deskhand.sdk.dates.times import take_time
from deskhand.sdk.errors import Json

_START_OF_WORK = time(9)


@dataclass(frozen=True)
class Moment:
    at: datetime
    has_time: bool
    """False if only a day was named; `at` is then 09:00."""


def clock(context: Json) -> datetime:
    """The user's present, from the context fields `now` and `timezone`."""
    now = datetime.fromisoformat(context["now"])
    return now.astimezone(ZoneInfo(context["timezone"])) if context.get("timezone") else now


def resolve(text: str, now: datetime, *, field: str = "when") -> datetime:
    return parse(text, now, field=field).at


def parse(
    text: str, now: datetime, *, field: str = "when", past: bool = False, daily: bool = False
) -> Moment:
    """What recurs ("Friday", "at 5") is its next occurrence or, with `past`, its latest.

    With `daily`, "at 9" is the morning even when the evening comes first.
    """
    with refusing(text, field, "a date or time", "tomorrow at 9am"):
        if re.fullmatch(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(Z|[+-][\d:]+)?", text.strip()):
            at = datetime.fromisoformat(text.strip())
            return Moment(at.astimezone(now.tzinfo) if at.tzinfo else at.replace(tzinfo=now.tzinfo), True)
        return read(normalize(text), now, past, daily)


def read(normalized: str, now: datetime, past: bool, daily: bool = False) -> Moment:
    phrase = Phrase(re.sub(r"\b(\d+) min(?:ute)?s? (past|to) (?=\d)", r"\1 \2 ", normalized))
    span = take_span(phrase)
    sign = _take_direction(phrase) if span else 1
    present = phrase.take(r"\b(?:right )?now\b|现在|此刻|马上")
    days = take_days(phrase, now.date())
    if days is None and span is None and (years := take_step(phrase, "year")) is not None:
        span = Span(months=12 * years)
    times = take_time(phrase, day_named=daily or days is not None)[: 1 if daily else None]
    phrase.finish()
    if not (span or present or days or times):
        raise Unreadable
    if span is None:
        return _choose(days, times, now, past) if days or times else Moment(now, True)
    if days is None and not times:
        at = span.after(now, sign)
        return Moment(at, True) if span.seconds else _choose([at.date()], [], now, past)
    if span.seconds:
        if not times or not re.search(r"\b(?:before|after|from|plus|minus)\b|[前后]", normalized):
            raise Unreadable
        return Moment(span.after(_choose(days, times, now, past).at, sign), True)
    # On 4 March, "90 days after 1 March" counts from the one just gone, since that lands ahead.
    if days and days[-1].year - days[0].year > 1:
        starts = [datetime.combine(day, _START_OF_WORK, now.tzinfo) for day in days]
    else:
        starts = [_choose(days, [], now, past).at if days else now]
    return _choose([span.after(start, sign).date() for start in starts], times, now, past)


def _take_direction(phrase: Phrase) -> int:
    if phrase.take(BACKWARD):
        return -1
    phrase.take(
        r"\b(?:after|later|within|plus|ahead|time)\b|'s? time|\+|"
        "[以之往]?(?:后(?![天年])|内)|再?过(?!年)|加上?"
    )
    return 1


def _choose(days: list[date] | None, times: list[timedelta], now: datetime, past: bool) -> Moment:
    today = now.date()
    if not times:
        assert days
        fitting = [day for day in days if (day <= today if past else day >= today)] or days
        return Moment(datetime.combine(fitting[-1 if past else 0], _START_OF_WORK, now.tzinfo), False)

    def on(day: date) -> list[datetime]:
        # Only today leaves a choice between morning and evening: the one that is still to come.
        readings = times if days is None or days == [today] else times[:1]
        return [datetime.combine(day, time(), now.tzinfo) + reading for reading in readings]

    options = [at for day in days or [today + timedelta(shift) for shift in (-1, 0, 1)] for at in on(day)]
    fitting_times = [at for at in options if (at <= now if past else at > now)]
    if not fitting_times:
        at = options[0]
    elif days == [today]:
        at = fitting_times[0]
    else:
        at = max(fitting_times) if past else min(fitting_times)
    if at.astimezone(UTC).astimezone(at.tzinfo).time() != at.time():
        raise Unreadable("the clocks skip that time when they go forward")
    return Moment(at, True)
