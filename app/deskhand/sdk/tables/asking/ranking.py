"""Queries for the highest, the lowest, the top few, and a sorted list."""

import re

from deskhand.sdk.tables.asking.measures import compared_groups, implied_columns, measures_of
from deskhand.sdk.tables.asking.parts import Parts
from deskhand.sdk.tables.asking.query import Group, Measure, Query
from deskhand.sdk.tables.asking.reader import Reader

_SEVERAL = 10
"""How many "the top customers" are."""


def rank(reader: Reader, parts: Parts, query: Query) -> None:
    ranks = [mark for mark in parts.ranks if mark.kind != "end"]
    dates = [
        subject.field for subject in parts.subjects if subject.field.kind == "date" and not subject.grain
    ]
    if _wants_only_extremes(parts, query, len(dates)):
        columns = parts.columns or dates or implied_columns(reader, parts)
        others = [function for function in parts.functions if function != "count" and columns is not dates]
        functions = [*extremes(parts), *others]
        query.measures = [
            Measure(function, column) for column in columns for function in dict.fromkeys(functions)
        ]
        return
    if len({mark.value for mark in ranks or parts.ranks}) > 1:
        raise reader.refusal("beyond", reader.say.listed(mark.text for mark in parts.ranks))
    _check_better_is_more(reader, parts)
    query.direction = next((mark.value for mark in ranks or parts.ranks), parts.direction)
    # "Newest first" is an order, and "the newest" is one row.
    is_order = parts.has("sort") or not parts.ranks or 0 < len(ranks) < len(parts.ranks)
    query.limit = parts.limit or (None if is_order else _SEVERAL if parts.has("several") else 1)
    only_names = not parts.columns and not parts.functions
    if parts.ranks and not ranks:
        _ends(reader, parts, query)
    elif parts.has("by date") and parts.functions:
        raise reader.refusal("beyond", parts.ranks[0].text)
    elif dates and (parts.has("by date") or (only_names and all(mark.kind == "rank" for mark in ranks))):
        query.sort, query.direction = dates[0], query.direction or "ASC"
        query.within, query.groups = query.groups, []
    elif only_names and parts.has("sort") and parts.has("which") and parts.subjects:
        query.sort, query.direction = parts.subjects[0].field, query.direction or "ASC"
    else:
        query.direction = query.direction or "DESC"
        _by_measure(reader, parts, query)


def _check_better_is_more(reader: Reader, parts: Parts) -> None:
    """The best score is the highest, but the best price and the worst delay are not what that would give."""
    good = [
        c for kind in ("money", "income", "profit", "quantity", "score") for c in reader.fields.meaning(kind)
    ]
    for mark in parts.ranks:
        if mark.text.lower() in ("best", "worst", "最好", "最差", "最佳") and not set(parts.columns) <= set(
            good
        ):
            raise reader.refusal("better", mark.text)


def extremes(parts: Parts) -> list[str]:
    return ["max" if mark.value == "DESC" else "min" for mark in parts.ranks if mark.kind == "rank"]


def _wants_only_extremes(parts: Parts, query: Query, dates: int) -> bool:
    """Whether it is "the highest salary", rather than who or what has it."""
    found = extremes(parts)
    if (
        not found
        or len(found) < len(parts.ranks)
        or parts.limit
        or parts.has("which", "record", "sort", "list")
    ):
        return False
    if len(parts.subjects) > (0 if parts.columns else dates):
        return False
    is_listed = len(found) > 1 or any(mark.is_joined for mark in parts.ranks)
    if parts.functions and query.groups and not is_listed:
        return False  # the highest total by region
    return bool(parts.columns or dates or query.groups or is_listed or not query.conditions)


def _by_measure(reader: Reader, parts: Parts, query: Query) -> None:
    subjects = parts.subjects or compared_groups(parts, []) * parts.has("apart", "which")
    if not subjects and (parts.functions or parts.has("sort") or not parts.has("record")):
        subjects, query.groups = query.groups, []
    if not subjects and re.search(r"(?i)(?:most|least) on\W*$", reader.question):
        kinds = [column for column in reader.fields.texts if not column.unique and not column.flows]
        subjects = [Group(reader.one_of(kinds))] if kinds else []
    query.within, query.groups = query.groups, []
    is_grouped = bool(subjects) and (bool(subjects[0].grain) or not subjects[0].field.unique)
    counts = not parts.columns and (
        len(subjects) > 1 or parts.has("most records") or not reader.fields.measures
    )
    if is_grouped and (parts.functions or counts):
        measures = measures_of(reader, parts, parts.functions or ["count"], subjects[1:])
        if measures[0].function != "count":
            column = reader.one_of([measure.field for measure in measures if measure.field])
            measures = [measure for measure in measures if measure.field is column]
        query.measures = measures[:1]
    elif parts.columns and not subjects and parts.functions == ["count"]:  # the most common age
        subjects, query.measures = [Group(parts.columns[0])], [Measure()]
    else:
        column = reader.one_of(parts.columns or implied_columns(reader, parts))
        if not is_grouped:
            if set(parts.functions) - {"sum"} or (
                parts.functions and not subjects and not parts.has("record")
            ):
                raise reader.refusal("beyond", reader.say.listed(mark.text for mark in parts.ranks))
            query.sort = column
            return
        level = (extremes(parts) or ["avg"])[0]
        query.measures = [Measure("sum" if column.adds_up else level, column)]
    query.groups = [*query.within, subjects[0]]


def _ends(reader: Reader, parts: Parts, query: Query) -> None:
    """The first or last rows: of the file for "the first 5", and by date for "my last visit"."""
    if parts.functions or query.groups:
        raise reader.refusal("beyond", parts.ranks[0].text)
    by_date = reader.fields.dates and (not parts.limit or parts.conditions)
    query.sort = reader.date([]) if by_date else reader.fields.position
