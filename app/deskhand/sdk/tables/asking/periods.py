"""Where a question names a period, and which days that is in a given column."""

import re
from datetime import date, datetime, timedelta

from deskhand.sdk import dates
from deskhand.sdk.dates.phrase import MONTH
from deskhand.sdk.tables.asking.fields import Field

Days = tuple[date, date]
"""The first day, and the first after it."""

_YEAR = r"(?:19|20)\d\d(?![\d,.]\d|\d)"
_OF_YEAR = rf"(?:,? (?:of )?(?:{_YEAR}|(?:this|last) year))?"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?\b"
_COUNT = "[0-9一二两三四五六七八九十]{1,3}"
_HAN_YEAR = rf"(?:{_YEAR} ?年|[今去前]年)"
_FORMS = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d{4}[-/][01]?\d(?!\d)",
    rf"(?:{_DAY} (?:of )?|last )?{MONTH}(?: {_DAY})?{_OF_YEAR}",
    rf"(?:{_YEAR} )?(?:q[1-4]\b|(?:first|second|third|fourth|[1-4](?:st|nd|rd|th)) quarter){_OF_YEAR}",
    r"(?:this|last|past|previous|next) (?:\w+ (?=\w+s\b))?(?:day|week|month|quarter|year)s?\b|today\b|yesterday\b",
    rf"{_HAN_YEAR}?的? ?(?:{_COUNT} ?月份?(?:{_COUNT}[日号])?|第?[1-4一二三四]季度|q[1-4])",
    rf"{_HAN_YEAR}|[上本这]个?(?:月|周|星期|季度)|[今昨前]天|(?:最近|过去|近){_COUNT}个?[天周月年]",
    _YEAR,
)
PERIOD = re.compile("|".join(_FORMS), re.ASCII)
_RELATIVE = re.compile(r"(?i)this|last|past|previous|next|day|[今去前上本这昨近]")
_MOST_YEARS = 200


def days_of(phrase: str, column: Field | None, now: datetime) -> list[Days]:
    """A month without a year is that month in each year for which the column has it."""

    def at(moment: datetime) -> Days:
        start, end = dates.period(phrase, moment, field="question")
        return start.date(), (end - timedelta(microseconds=1)).date() + timedelta(1)

    if column is None or _RELATIVE.search(phrase) or re.search(_YEAR, phrase):
        return [at(now)]
    years = column.fetch(f"DISTINCT year({column.usable})", f"WHERE {column.sql} IS NOT NULL ORDER BY 1 DESC")
    options = sorted({at(now.replace(year, 12, 31)) for year in years[:_MOST_YEARS]}) or [at(now)]
    return [
        days for days in options if column.fetch("1", f"WHERE {within(column, days)} LIMIT 1")
    ] or options[-1:]


def within(column: Field, days: Days) -> str:
    return f"{column.usable} >= '{days[0]}' AND {column.sql} < '{days[1]}'"


def describe(days: Days) -> str:
    last = days[1] - timedelta(1)
    return str(last) if last == days[0] else f"{days[0]} – {last}"
