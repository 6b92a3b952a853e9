"""A result in a few lines. The card shows all of it."""

import re
from decimal import Decimal
from typing import Any

from deskhand.sdk.tables.asking.words import Labels

from .statement import Result

_LINES = 12
_CELLS = 12
_INLINE = 3


def _escaped(text: str) -> str:
    return re.sub(r"[*`|\[\\]|<(?=\w)", r"\\\g<0>", " ".join(text.split()))


def _shown(cell: Any, unit: str | None) -> str:
    """`unit` is None for a cell that is no computed figure, such as a year or an order's number."""
    if isinstance(cell, bool) or not isinstance(cell, int | float | Decimal):
        return "–" if cell is None else _escaped(str(cell)[:80])
    if isinstance(cell, float):
        cell = Decimal(
            f"{cell:.4g}" if abs(cell) < 1 else f"{cell:.{4 if abs(cell) < 10 else 2}f}"
        ).normalize()
    elif (
        isinstance(cell, Decimal) and int(cell.as_tuple().exponent) < -4
    ):  # a product, or a program's rounding noise
        cell = Decimal(f"{cell:.10f}".rstrip("0"))
    text = format(Decimal(cell), "f" if unit is None else ",f")
    return f"{unit}{text}" if unit and unit[-1] in "$€£¥￥" else f"{text} {unit or ''}".strip()


def in_words(say: Labels, title: str, result: Result, units: dict[str, str]) -> str:
    """`title` says what was computed, and `units` are those of the computed columns."""
    title = _escaped(title)
    if not result.rows or (all(cell is None for cell in result.rows[0]) and result.count == 1):
        return say("no_rows", title or say("rows"))
    rows = [
        [_shown(cell, units.get(name)) for name, cell in zip(result.columns, row, strict=True)]
        for row in result.rows[:_LINES]
    ]
    if result.count == 1 and len(result.columns) <= _INLINE:
        subject = title or _escaped(say.listed(result.columns))
        return f"{subject}: **{' · '.join(rows[0])}**"
    heading = f"{title}:"
    if not title or result.count > _LINES:
        heading = say("row_count", title or say("rows"), f"{result.count:,}")
    table = [list(map(_escaped, result.columns)), ["---"] * len(result.columns), *rows]
    return "\n".join([f"{heading}\n", *(f"| {' | '.join(row[:_CELLS])} |" for row in table)])
