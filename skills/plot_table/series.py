"""A query's rows as what is drawn, cut down to what can be read."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from deskhand.sdk import SkillError
from deskhand.sdk.tables.asking.query import Query
from deskhand.sdk.tables.asking.words import Labels

_MOST = {"bar": 30, "pie": 8, "series": 8, "scatter": 50_000}


@dataclass
class Chart:
    kind: str
    title: str
    x_label: str
    y_label: str
    series: dict[str, list[tuple[Any, float]]]
    in_order: bool = False
    """Whether the labels are steps in time or size, which run from left to right."""

    notes: list[str] = field(default_factory=list)


def chart_of(kind: str, query: Query, rows: list[tuple[Any, ...]], say: Labels) -> Chart:
    if kind == "scatter":
        return _scatter(query, rows, say)
    axis = query.groups[0]
    # Where each label has one row, nothing was added up.
    as_is = axis.field.unique and not axis.grain
    names = [m.field.name if as_is and m.field else m.label(say) for m in query.measures]
    title = query.title(say)
    for name, measure in zip(names, query.measures, strict=True):
        title = title.replace(measure.label(say), name, 1)
    chart = Chart(kind, title, axis.label(say), names[0] if len(names) == 1 else "", {}, bool(axis.order))
    for row in rows:
        x = _on_axis(row[0], kind, axis.grain, say)
        cells = (
            [(_label(row[1], say), row[2])] if len(query.groups) > 1 else zip(names, row[1:], strict=False)
        )
        for name, y in cells:
            if x is not None and y is not None:
                chart.series.setdefault(name, []).append((x, float(y)))
    if not chart.series:
        raise SkillError("nothing_to_draw", say("no_rows", title), "question")
    _keep_largest_series(chart, say)
    if kind == "pie":
        _slice(chart, say)
    elif kind == "bar" and not axis.order:
        _keep_first_bars(chart, say)
    return chart


def _label(cell: Any, say: Labels) -> str:
    return say("empty") if cell is None else " ".join(str(cell).split())


def _on_axis(cell: Any, kind: str, grain: str, say: Labels) -> Any:
    """Lines and histograms have a true scale, on which a gap in the data shows."""
    if kind in ("bar", "pie") or (isinstance(cell, str) and grain != "month"):
        return _label(cell, say)
    if grain == "month" and cell:
        return date.fromisoformat(f"{cell}-01")
    return cell if cell is None or isinstance(cell, date | int) else float(cell)


def _keep_largest_series(chart: Chart, say: Labels) -> None:
    if len(chart.series) > _MOST["series"]:
        sizes = Counter({name: sum(abs(y) for _, y in points) for name, points in chart.series.items()})
        chart.notes.append(say("drawn", _MOST["series"], len(chart.series)))
        chart.series = {name: chart.series[name] for name, _ in sizes.most_common(_MOST["series"])}


def _keep_first_bars(chart: Chart, say: Labels) -> None:
    labels = list(dict.fromkeys(x for points in chart.series.values() for x, _ in points))
    if len(labels) > _MOST["bar"]:
        kept = set(labels[: _MOST["bar"]])
        chart.notes.append(say("drawn", len(kept), f"{len(labels):,}"))
        chart.series = {
            name: [point for point in points if point[0] in kept] for name, points in chart.series.items()
        }


def _slice(chart: Chart, say: Labels) -> None:
    [(name, points)] = chart.series.items()
    slices = sorted(((x, abs(y)) for x, y in points if y), key=lambda point: -point[1])
    if len({y > 0 for _, y in points if y}) != 1:
        raise SkillError("nothing_to_draw", say("no_pie"), "kind")
    if len(slices) > _MOST["pie"]:
        slices[_MOST["pie"] - 1 :] = [(say("other"), sum(y for _, y in slices[_MOST["pie"] - 1 :]))]
    chart.series = {name: slices}


def _scatter(query: Query, rows: list[tuple[Any, ...]], say: Labels) -> Chart:
    x, y = (column.name for column in query.shown[:2])
    chart = Chart("scatter", query.title(say, say("against", x, y)), x, y, {})
    drawn = rows[:: -(-len(rows) // _MOST["scatter"])]
    if len(drawn) < len(rows):
        chart.notes.append(say("sampled", f"{len(drawn):,}", f"{len(rows):,}"))
    for row in drawn:
        point = (_on_axis(row[0], "scatter", "", say), float(row[1]))
        chart.series.setdefault(_label(row[2], say) if len(row) > 2 else y, []).append(point)
    _keep_largest_series(chart, say)
    return chart
