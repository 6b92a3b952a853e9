"""Where a question names a period, and the condition that it makes."""

import re
from datetime import date, datetime, timedelta

from deskhand.sdk import dates
from deskhand.sdk.dates.phrase import MONTH
from deskhand.sdk.tables.asking.fields import Field
from deskhand.sdk.tables.asking.marks import Mark, Row
from deskhand.sdk.tables.asking.query import Condition
from deskhand.sdk.tables.asking.reader import Reader
from deskhand.sdk.tables.asking.words import stems

Days = tuple[date, date]
"""The first day, and the last."""

_YEAR = r"(?:19|20)\d\d(?![,.]?\d)"
_OF_YEAR = rf"(?:,? (?:of )?(?:{_YEAR}|(?:this|last) year))?"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?\b"
_COUNT = "[0-9一二两三四五六七八九十]{1,3}"
_HAN_YEAR = rf"(?:{_YEAR} ?年|[今去前]年)"
_NTH = "(?:first|second|third|fourth|[1-4](?:st|nd|rd|th))"
_FORMS = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d{4}[-/][01]?\d(?!\d)|(?:19|20)\d0s\b",
    rf"(?:{_DAY} (?:of )?|last )?{MONTH}(?: {_DAY})?{_OF_YEAR}",
    rf"(?:{_YEAR} )?(?:q[1-4]\b|h[12]\b|{_NTH} (?:quarter|half)){_OF_YEAR}",
    r"(?:this|last|past|previous|next) (?:\w+ (?=\w+s\b))?(?:day|week|month|quarter|year)s?\b" + _OF_YEAR,
    rf"(?:{_HAN_YEAR}的? ?)?(?:{_COUNT} ?月份?(?:{_COUNT}[日号])?|第?[1-4一二三四]季度|q[1-4]|[上下]半年)",
    rf"{_HAN_YEAR}|[上本这]个?(?:月|周|星期|季度)|[今昨前]天|(?:最近|过去|近){_COUNT}个?[天周月年]",
    rf"today\b|yesterday\b|{_YEAR}",
)
PERIOD = re.compile("|".join(_FORMS), re.ASCII)
_ANCHORED = re.compile(r"(?i)this|last|past|previous|next|day|[今去前本这昨近]|上(?!半)|\d{4}")
_OF_TIME = re.compile("(?i)after|before|since|until|later|earlier|prior|onward|[前后来早晚自截]")
_MOST_YEARS = 200


def is_plain_number(reader: Reader, row: Row, mark: Mark) -> bool:
    """2000 is a year after "in" or "before", and an amount after "over" or beside a column of numbers."""
    if not mark.text.isdigit():
        return False
    operator = row.before(mark, "compare") or row.after(mark, "bound")
    if operator and not _OF_TIME.search(operator.text):
        return True
    if row.before(mark, "number") and {"range", "and"} & set(mark.links):
        return True
    column = row.before(mark, "column")
    if (
        column.source in ("name", "part", "thing")
        and column.fields[0].kind == "number"
        and "place" not in mark.links
    ):
        return not column.is_measure or ("between" in mark.links and not row.before(column, "function"))
    return not reader.fields.dates and any(field.is_year for field in reader.fields)


def take_period(reader: Reader, row: Row, mark: Mark) -> Condition:
    end = row.take_range_end(mark)
    operator, first, last = row.take_comparison(mark, end or mark)
    phrase = f"{mark.text} to {end.text}" if end else mark.text
    # "By 15 March" and "through March" may mean up to then, or only then.
    if not operator and (row.is_range_end(mark) or row.before(mark, "by").text.lower() == "by"):
        raise reader.refusal("range", mark.text)
    if not reader.fields.dates:
        return _in_calendar_column(reader, phrase, operator)
    column = reader.date(row.take_column(first, last, lambda field: field.kind == "date"))
    found = _in_each_year(phrase, column, reader.now, _shared_year(row))
    if operator in ("", "="):
        options = [
            Condition.of(column, _within(column, days), [_described(days)], _grain(days)) for days in found
        ]
        return Condition.any_of(options)
    day = found[-1][1] + timedelta(1) if operator in (">", "<=") else found[-1][0]
    sign = ">=" if operator[0] == ">" else "<"
    return Condition(column, f"{column.usable} {sign} '{day}'", f"{column.name} {sign} {day}")


def _days(phrase: str, now: datetime) -> Days:
    start, end = dates.period(phrase, now, field="question")
    return start.date(), (end - timedelta(microseconds=1)).date()


def _shared_year(row: Row) -> int | None:
    """The one in "March and April 2024", which holds for both."""
    periods = " ".join(mark.text for mark in row.all if mark.kind == "period" and not mark.text.isdigit())
    years = set(re.findall(_YEAR, periods))
    return int(years.pop()) if len(years) == 1 else None


def _in_each_year(phrase: str, column: Field, now: datetime, shared_year: int | None) -> list[Days]:
    """A month without a year is that month in each year for which the column has it."""
    if _ANCHORED.search(phrase):
        return [_days(phrase, now)]
    if shared_year:
        return [_days(phrase, now.replace(shared_year, 12, 31))]
    years = column.fetch(f"DISTINCT year({column.usable})", f"WHERE {column.sql} IS NOT NULL ORDER BY 1 DESC")
    options = sorted({_days(phrase, now.replace(year, 12, 31)) for year in years[:_MOST_YEARS] or [now.year]})
    return [days for days in options if column.has(_within(column, days))] or options[-1:]


def _within(column: Field, days: Days) -> str:
    return f"{column.usable} >= '{days[0]}' AND {column.sql} < '{days[1] + timedelta(1)}'"


def _described(days: Days) -> str:
    return str(days[0]) if days[0] == days[1] else f"{days[0]} – {days[1]}"


def _grain(days: Days) -> str:
    lengths = {"day": 1, "week": 7, "month": 31, "quarter": 184}
    return next((grain for grain, most in lengths.items() if (days[1] - days[0]).days < most), "year")


def _in_calendar_column(reader: Reader, phrase: str, operator: str) -> Condition:
    """A table may have the year, or the month, as a number in a column of its own."""
    start, last = _days(phrase, reader.now)
    if (start.month, start.day, last.month, last.day) == (1, 1, 12, 31):
        columns, low, high = [field for field in reader.fields if field.is_year], start.year, last.year
    else:
        months = [field for field in reader.fields if field.words in map(stems, ("month", "月份", "月"))]
        is_whole = start.day == (last + timedelta(1)).day == 1 and not _ANCHORED.search(phrase)
        columns, low, high = [f for f in months if f.kind == "number" and is_whole], start.month, last.month
    if not columns:
        raise reader.refusal("no_dates", phrase)
    if operator in ("", "="):
        return Condition.comparing(columns[0], f"BETWEEN {low} AND {high}" if low < high else f"= {low}")
    return Condition.comparing(columns[0], f"{operator} {high if operator in ('>', '<=') else low}")
