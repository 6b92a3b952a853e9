"""The kind of chart and its query. What the request leaves open is chosen from the table's shape."""

import math
from dataclasses import replace
from decimal import Decimal

from deskhand.sdk import Json, SkillError
from deskhand.sdk.tables.asking.fields import Field
from deskhand.sdk.tables.asking.marks import Mark
from deskhand.sdk.tables.asking.measures import (
    amounts_of,
    by_time,
    compared_groups,
    measures_of,
    usual_measure,
)
from deskhand.sdk.tables.asking.money import by_currency, with_money_flow
from deskhand.sdk.tables.asking.parts import Parts
from deskhand.sdk.tables.asking.planning import plan
from deskhand.sdk.tables.asking.query import Condition, Group, Measure, Query
from deskhand.sdk.tables.asking.ranking import extremes
from deskhand.sdk.tables.asking.reader import Reader

_BINS = 20
_MOST_SERIES = 4
_LIKE_SCALE = 10
"""Columns share an axis unasked only if none is this many times as large as another."""


class Chooser:
    def __init__(self, args: Json) -> None:
        self._args = args
        self.kind = ""
        """Set by `plan`."""

    def plan(self, reader: Reader, parts: Parts) -> Query:
        x, y = (self._column(reader, axis) for axis in "xy")
        if y:
            parts = replace(parts, numbers=[Mark("column", fields=[y])])
        numbers = parts.columns
        axes = [Group(x)] if x else [*parts.groups, *(s for s in parts.subjects if s not in parts.groups)]
        axes += compared_groups(parts, axes) if parts.has("apart") or not axes else []
        self.kind = self._args.get("kind") or parts.chart or _implied(reader, parts, axes)
        if self.kind == "scatter":
            # "Height against weight" has height upright. "Versus" is said both ways round.
            return _scatter(reader, parts, x, numbers[::-1] if " against " in reader.question else numbers)
        if self.kind == "histogram" and (numbers or not axes):
            return _histogram(reader, parts)
        # Nobody wants a bar for each order when they say "orders by region".
        axes = [axis for axis in axes if not axis.field.unique or axis.grain] or axes
        axes = axes or [_usual_axis(reader, parts, self.kind)]
        axes = sorted(map(_with_grain, axes), key=lambda axis: not axis.order)[
            : 1 if self.kind == "pie" else 2
        ]
        if self.kind in ("", "histogram"):
            is_series = axes[0].field.kind == "date" or axes[0].field.is_measure or parts.has("trend")
            self.kind = (
                "line"
                if is_series and axes[0].grain in ("", "day", "week", "month") and not parts.ranks
                else "bar"
            )
        if parts.limit or parts.having or (parts.ranks and parts.has("several")):
            return _top(reader, parts, axes[0])
        measures = self._measures(reader, parts, axes)[: 1 if len(axes) > 1 or self.kind == "pie" else None]
        query = Query(list(parts.conditions), measures, axes, direction=parts.direction)
        return by_currency(reader, with_money_flow(reader, query), can_group=False)

    def _column(self, reader: Reader, axis: str) -> Field | None:
        if not (name := self._args.get(axis)):
            return None
        options = [column for column in reader.fields if axis == "x" or column.kind == "number"]
        for column in options:
            if column.name.casefold() == name.strip().casefold():
                return column
        names = [column.name for column in options]
        raise SkillError(
            "invalid_argument", reader.say("unknown", name, reader.say.listed(names)), axis, names
        )

    def _measures(self, reader: Reader, parts: Parts, axes: list[Group]) -> list[Measure]:
        if functions := parts.functions or extremes(parts):
            return measures_of(reader, parts, functions, [])
        if parts.has("record") and not parts.columns and not axes[0].field.unique:
            return [Measure()]
        others = [
            column
            for column in reader.fields.measures
            if column is not axes[0].field and not column.column.problem
        ]
        columns = parts.columns or (_alike(others) if axes[0].field.unique else amounts_of(reader, axes[0]))
        return [usual_measure(column) for column in columns] or [Measure()]


def _top(reader: Reader, parts: Parts, axis: Group) -> Query:
    query = plan(reader, replace(parts, subjects=[axis], groups=[]))
    if query.sort and query.sort.kind == "number" and query.sort is not reader.fields.position:
        return replace(query, groups=[axis], measures=[usual_measure(query.sort)], sort=None)
    if not query.groups or query.over:
        raise reader.refusal("beyond", reader.question)
    return query


def _implied(reader: Reader, parts: Parts, axes: list[Group]) -> str:
    """Nothing, where it depends on the axis."""
    if parts.has("spread") and not axes:
        return "histogram"
    if len(parts.columns) == 2 and not axes and (parts.has("apart") and not reader.fields.dates):
        return "scatter"
    return "pie" if parts.has("share") and not parts.columns[1:] and not any(a.order for a in axes) else ""


def _alike(columns: list[Field]) -> list[Field]:
    sizes = [float(column.fetch(f"max(abs({column.sql}))")[0] or 0) for column in columns]
    alike = [
        c
        for c, size in zip(columns, sizes, strict=True)
        if sizes[0] / _LIKE_SCALE <= size <= sizes[0] * _LIKE_SCALE
    ]
    return alike[:_MOST_SERIES]


def _usual_axis(reader: Reader, parts: Parts, kind: str) -> Group:
    table = reader.fields
    fixed = {condition.field for condition in parts.conditions if len(condition.values) == 1}
    labels = [column for column in table.texts if len(column.labels) > 1 and column not in fixed]
    # A first column that names each row is what a small table is about.
    labels.sort(
        key=lambda column: (
            not (column is table[0] and column.unique and len(column.labels) <= 40),
            column.unique,
            len(column.labels) > 12,
        )
    )
    numbers = [
        column
        for column in table
        if column.kind == "number"
        and column not in parts.columns
        and (column.is_calendar or (column is table[0] and len(table) > 1))
    ]
    timed = table.dates + [column for column in numbers if column.is_calendar]
    by_label = (kind in ("bar", "pie") or parts.ranks) and not parts.has("trend")
    options = (labels + timed if by_label else timed + labels) + numbers
    return Group(options[0] if options else table.position)


def _with_grain(axis: Group) -> Group:
    return (
        by_time(axis.field)
        if axis.field.kind == "date" and not axis.grain and not axis.field.unique
        else axis
    )


def _scatter(reader: Reader, parts: Parts, x: Field | None, named: list[Field]) -> Query:
    others = [
        column
        for column in (*reader.fields.measures, *reader.fields.dates)
        if column not in named and column is not x
    ]
    if x:
        columns = [x, *named, *others][:2]
    else:
        dated = [subject.field for subject in parts.subjects if subject.field.kind == "date"]
        columns = [*dated, *others[: max(0, 2 - len(named) - len(dated))], *named][:2]
    columns.sort(key=lambda column: column.kind != "date")
    if len(columns) < 2 or columns[0].kind == "text" or columns[1].kind != "number":
        raise reader.refusal("two_numbers")
    filled = [Condition(column, f"{column.usable} IS NOT NULL", "") for column in columns]
    return Query([*parts.conditions, *filled], shown=[*columns, *(group.field for group in parts.groups[:1])])


def _histogram(reader: Reader, parts: Parts) -> Query:
    column = reader.one_of(parts.columns or reader.fields.usual[:1])
    [spread] = column.fetch(f"max({column.usable}) - min({column.sql})")
    scale = Decimal(10) ** math.floor(math.log10((spread or 1) / _BINS))
    width = next(step * scale for step in (1, 2, 5, 10) if step * scale * _BINS >= (spread or 1))
    width = max(width, Decimal(1)) if isinstance(spread, int) else width
    bins = reader.fields.derived(column, f"floor(round({column.sql} / {width:f}, 9)) * {width:f}")
    return Query(
        [*parts.conditions, Condition(column, f"{column.sql} IS NOT NULL", "")], [Measure()], [Group(bins)]
    )
