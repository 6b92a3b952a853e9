"""A chart as a PNG."""

import textwrap
import unicodedata
from datetime import date
from itertools import pairwise
from pathlib import Path
from typing import Any

from .fonts import families  # before matplotlib, whose start it shortens

# isort: split
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import FuncFormatter, MaxNLocator

from .series import Chart

_COLOURS = ["#12806a", "#e08a2e", "#3f72b5", "#c4504a", "#8462ad", "#7aa63c", "#c9679f", "#8b9491"]
_TEXT, _MUTED, _LINE = "#1c2321", "#646e6b", "#e0e4e2"
_STYLE: Any = {
    "text.parse_math": False,  # $5 and $10 is no formula
    "text.color": _TEXT,
    "font.size": 11,
    "axes.prop_cycle": cycler(color=_COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.edgecolor": "#c9cfcc",
    "axes.labelcolor": _MUTED,
    "axes.axisbelow": True,
    "grid.color": _LINE,
    "legend.frameon": False,
    "xtick.color": _MUTED,
    "ytick.color": _MUTED,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "xtick.major.pad": 6,
}
_ROOM = 72
"""Letters that fit side by side under the axis."""

_LONGEST_LABEL = 28
_MOST_FIGURES = 30


def draw(chart: Chart, file: Path) -> bool:
    """False if no font on this computer has the labels' Chinese characters."""
    labels = [x for points in chart.series.values() for x, _ in points[:1000] if isinstance(x, str)]
    fonts, complete = families("".join([chart.title, chart.x_label, chart.y_label, *chart.series, *labels]))
    with rc_context(_STYLE | {"font.family": fonts}):
        figure = Figure(figsize=(8, 4.8), dpi=160, layout="constrained")
        figure.get_layout_engine().set(w_pad=0.15, h_pad=0.1)  # type: ignore[union-attr, call-arg]
        width = _ROOM * len(chart.title) // max(1, _width(chart.title))
        figure.suptitle(
            textwrap.fill(chart.title, width, max_lines=2, placeholder="…"), x=0.02, ha="left", size=14
        )
        axes = figure.subplots()
        {"bar": _bars, "pie": _pie, "histogram": _histogram}.get(chart.kind, _points)(axes, chart)
        if len(chart.series) > 1:
            handles: Any = axes.containers or axes.lines
            figure.legend(handles, list(map(_short, chart.series)), loc="outside lower center", ncols=4)
        figure.savefig(file, pil_kwargs={"compress_level": 3})
    return complete


def _short(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 9]}…{label[-8:]}"


def _figure(number: float, _: object = None) -> str:
    if abs(number) >= 1e7:
        return f"{number / 1e9:,.4g}B" if abs(number) >= 1e9 else f"{number / 1e6:.4g}M"
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"


def _upright(axes: Axes, chart: Chart) -> None:
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
    axes.grid(axis="y")
    axes.yaxis.set_major_formatter(FuncFormatter(_figure))
    if all(y.is_integer() for points in chart.series.values() for _, y in points):
        axes.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))


def _label_axis(axes: Axes, labels: list[str]) -> None:
    """As many of the labels as fit."""
    step = -(-len(labels) * (max(_width(_short(label)) for label in labels) + 1) // _ROOM)
    axes.set_xticks(range(0, len(labels), step), list(map(_short, labels[::step])))


def _labels(chart: Chart) -> dict[str, int]:
    return {
        label: at
        for at, label in enumerate(dict.fromkeys(x for points in chart.series.values() for x, _ in points))
    }


def _bars(axes: Axes, chart: Chart) -> None:
    places = _labels(chart)
    crowded = len(places) * (max(map(_width, places)) + 1) > _ROOM
    sideways = crowded and not chart.in_order
    size = 0.72 / len(chart.series)
    for number, points in enumerate(chart.series.values()):
        positions = [places[x] + size * (number + 0.5) - 0.36 for x, _ in points]
        bars = (axes.barh if sideways else axes.bar)(positions, [y for _, y in points], size)
        if len(places) * len(chart.series) <= (_MOST_FIGURES if sideways else _MOST_FIGURES / 2.5):
            axes.bar_label(bars, fmt=_figure, padding=3, size=9.5)
    if not sideways:
        _upright(axes, chart)
        _label_axis(axes, list(places))
        axes.margins(y=0.08)
        return
    axes.get_figure().set_figheight(max(4.8, 1.6 + 0.27 * len(places)))  # type: ignore[union-attr]
    axes.set_yticks(list(places.values()), list(map(_short, places)))
    axes.set(xlabel=chart.y_label, ylim=(len(places) - 0.4, -0.6), xmargin=0.1)
    axes.xaxis.set_major_formatter(FuncFormatter(_figure))
    axes.grid(axis="x")


def _points(axes: Axes, chart: Chart) -> None:
    first = next(iter(chart.series.values()))[0][0]
    places = _labels(chart) if isinstance(first, str) else {}
    for points in chart.series.values():
        xs, ys = [places.get(x, x) for x, _ in points], [y for _, y in points]
        if chart.kind == "scatter":
            few = len(points) < 500
            axes.plot(xs, ys, "o", markersize=6 if few else 2, markeredgewidth=0, alpha=0.75 if few else 0.35)
        else:
            axes.plot(
                xs,
                ys,
                marker="o" if len(points) <= 40 else "",
                markersize=4.5,
                linewidth=2 if len(points) < 400 else 0.8,
            )
    _upright(axes, chart)
    if places:
        _label_axis(axes, list(places))
    elif isinstance(first, date):
        axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=3, maxticks=9))
        # Figures read the same in every language.
        formats = ["%Y", "%Y-%m", "%m-%d", "%H:%M", "%H:%M", "%H:%M:%S"]
        zeros = ["%Y", "%Y-%m", "%m-%d", "%m-%d", "%H:%M", "%H:%M"]
        offsets = ["", "", "%Y", "%Y-%m-%d", "%Y-%m-%d", "%Y-%m-%d"]
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator, None, formats, offsets, zeros))
        axes.tick_params(axis="x", labelsize=9.5)
    else:
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=isinstance(first, int), steps=[1, 2, 5, 10]))
        axes.ticklabel_format(axis="x", style="plain", useOffset=False)


def _histogram(axes: Axes, chart: Chart) -> None:
    [points] = chart.series.values()
    edges = [x for x, _ in points]
    width = min((right - left for left, right in pairwise(edges)), default=1)
    axes.bar(edges, [y for _, y in points], width, align="edge", edgecolor="white")
    _upright(axes, chart)
    axes.xaxis.set_major_formatter(FuncFormatter(_figure))


def _pie(axes: Axes, chart: Chart) -> None:
    [points] = chart.series.values()
    total = sum(y for _, y in points)
    edges = {"edgecolor": "white", "linewidth": 2}
    axes.pie([y for _, y in points], startangle=90, counterclock=False, wedgeprops=edges, radius=1.2)
    labels = [f"{_short(x)}   {y / total:.1%} ({_figure(y)})" for x, y in points]
    axes.figure.legend(axes.patches, labels, loc="outside right center", labelspacing=0.9, handlelength=0.8)


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)
