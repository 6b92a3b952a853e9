"""Lengths of time."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from fractions import Fraction

from dateutil.relativedelta import relativedelta

from deskhand.sdk.dates.phrase import Phrase, Unreadable

_SECONDS = {
    "seconds?|secs?|s|秒钟?": 1,
    "minutes?|mins?|m|分钟|分": 60,
    "刻钟": 900,
    "hours?|hrs?|h|小时|钟头": 3600,
}
_DAYS = {"days?|d|天|日(?=[以之]?[后前内])": 1, "weeks?|wks?|w|周": 7, "fortnights?": 14}
_MONTHS = {"months?|mos?|(?<=[个半])月": 1, "years?|yrs?|年": 12}
_UNIT = "|".join([*_SECONDS, *_DAYS, *_MONTHS])
_AMOUNTS = {
    r"(?:an? )?half(?: of)?(?: an?)?|半": Fraction(1, 2),
    r"(?:an? |1 )?quarter(?: of)?(?: an?)?": Fraction(1, 4),
    r"3 quarters of an?": Fraction(3, 4),
    r"(?:a )?couple(?: of)?": Fraction(2),
    r"an?(?= )": Fraction(1),
}
_AMOUNT = "|".join([*_AMOUNTS, r"\d+/[1-9]\d*(?: an?)?", r"\d*\.?\d+"])
_HALF = "(?: and a half| 1/2|个半)"
# Not a year (2027年), nor the minutes of a time (3点20分).
_TERM = (
    rf"(?<![\d.:/点])(?<!\d时)(?!\d{{4}}年)(?:\b|(?<=[hmd])(?=\d)|(?=[半.]))"
    rf"({_AMOUNT})({_HALF})?[ -]?个?({_UNIT})(?![a-z])"
    r"( and a half|半)?(?:(?:,? and |, |零|又)(?=\d))?"
)

BACKWARD = r"\b(?:ago|before|earlier|back|prior to|minus)\b|[以之提往]?前(?![天年])|减去?"
"""A pattern for the words that turn a span towards the past."""


@dataclass(frozen=True)
class Span:
    """Months and days follow the calendar; seconds are elapsed time, whatever the clocks do."""

    months: int = 0
    days: int = 0
    seconds: float = 0

    def after(self, start: datetime, sign: int = 1) -> datetime:
        moved = start + relativedelta(months=sign * self.months, days=sign * self.days)
        return (moved.astimezone(UTC) + timedelta(seconds=sign * self.seconds)).astimezone(start.tzinfo)


def _size(table: dict[str, int], unit: str) -> int:
    names = {"日": "天", "月": "month"}
    return next((size for pattern, size in table.items() if re.fullmatch(pattern, names.get(unit, unit))), 0)


def take_span(phrase: Phrase) -> Span | None:
    months = days = seconds = Fraction(0)
    seen = set()
    previous = len(phrase.rest)
    while term := phrase.take(_TERM):
        # The terms of a span all go one way, unlike those of "1 month minus 2 days".
        if re.search(BACKWARD, term.string[previous : term.start()], re.ASCII):
            raise Unreadable("I can count forward or back by only one length of time")
        previous = term.start()
        named = (
            value for pattern, value in _AMOUNTS.items() if re.fullmatch(f"(?:{pattern}) ", term[1] + " ")
        )
        amount = next(named, None) or Fraction(term[1].split()[0])
        amount += Fraction(1, 2) if term[2] or term[4] else 0
        sizes = tuple(_size(table, term[3]) for table in (_MONTHS, _DAYS, _SECONDS))
        if sizes in seen:
            raise Unreadable
        seen.add(sizes)
        months += amount * sizes[0]
        days += amount * sizes[1]
        seconds += amount * sizes[2]
    if not seen:
        return None
    days += months % 1 * 30
    return Span(int(months), int(days), float(seconds + days % 1 * 86400))
