"""Where the table begins on a sheet, and what its columns are called."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, islice

from deskhand.sdk.tables.figures import BLANKS, readings
from deskhand.sdk.tables.sources import Source
from deskhand.sdk.tables.stamps import formats

_SAMPLE = 200

Row = list[str]


@dataclass(frozen=True)
class Layout:
    names: list[str]
    """Empty for a column without a heading."""

    header: Row
    """As it stands in the file; empty if the table has none."""

    fields: int
    """How many cells the header has, empty ones included."""

    start: int
    """The index of the first row of data."""

    filled: int
    """How many cells of a row usually hold something."""


def unique(name: str, taken: set[str]) -> str:
    """`name`, with a number if it is taken in any letter case. It is taken afterwards."""
    free = next(n for n in (f"{name} {i}" if i > 1 else name for i in count(1)) if n.lower() not in taken)
    taken.add(free.lower())
    return free


def padded(rows: list[Row]) -> list[Row]:
    width = max(map(len, rows))
    return [row + [""] * (width - len(row)) for row in rows]


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> str | None:
    if cell.lower() in BLANKS:
        return None
    return "date" if formats(cell) else "number" if readings(cell) else "text"


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _only_text(row: Row) -> bool:
    return all(kind_of(cell) in (None, "text") for cell in row)


def find_layout(source: Source) -> Layout | None:
    """None for a sheet with nothing on it."""
    tidied = ([" ".join(unicodedata.normalize("NFC", cell).split()) for cell in row] for row in source.rows())
    sample = list(islice(((index, row) for index, row in enumerate(tidied) if any(row)), _SAMPLE))
    if not sample:
        return None
    rows = padded([row for _, row in sample])
    width = len(rows[0])
    counts = Counter(map(_filled, rows[len(rows) // 2 :] if len(rows) > 20 else rows))
    filled = max(counts, key=lambda cells: (counts[cells] * min(cells, 4) ** 2, cells))
    at = _first_full_row(rows, filled)
    if at + 1 < len(rows) and _is_data(rows[at], rows[at + 1]):
        return Layout([""] * width, [], width, sample[at][0], filled)
    beside = at and sample[at - 1][0] + 1 == sample[at][0]
    names = _names(rows[at], rows[at - 1] if beside else [])
    last = at + _holds_units(rows[at + 1 : at + 3])
    return Layout(names, rows[at], len(sample[at][1]), sample[last][0] + 1, filled)


def _first_full_row(rows: list[Row], filled: int) -> int:
    """Titles and export details are narrower than the table, or are labels that end in a colon."""
    full = (at for at, row in enumerate(rows) if _filled(row) >= filled and not _is_detail(row))
    at = next(full, 0)
    row, above, below = rows[at], rows[at - 1] if at else [], rows[at + 1 : at + 3]
    if _filled(above) > max(1, filled // 2) and _only_text(above) and below and _is_data(row, below[0]):
        return at - 1
    if _filled(above) == filled - 1 > 0 and not above[0] and not _only_text(row):
        return at - 1
    repeats = len(set(filter(None, row))) < _filled(row)
    if (
        repeats
        and len(below) == 2
        and _filled(below[0]) >= filled
        and _only_text(below[0]) > _only_text(below[1])
    ):
        return at + 1
    return at


def _is_detail(row: Row) -> bool:
    return row[0].startswith("# ") or (
        _filled(row) <= 2 and row[0].endswith((":", "：")) and not row[-1].endswith(":")
    )


def _is_data(row: Row, following: Row) -> bool:
    """Whether `row` holds numbers or dates where the next row does. Years are headings, though."""
    pairs = [(cell, kind_of(cell), kind_of(below)) for cell, below in zip(row, following, strict=True)]
    values = [cell for cell, kind, _ in pairs if kind in ("number", "date")]
    alike = all(kind == below for _, kind, below in pairs if kind and below)
    return alike and not all(re.fullmatch(r"(19|20)\d\d", cell) for cell in values)


def _names(header: Row, above: Row) -> list[str]:
    """Where a heading is missing or repeated, the row of group names above it helps out."""
    if _filled(above) < 2:
        return header
    names, group = [], ""
    repeats = Counter(header)
    for name, upper in zip(header, above, strict=True):
        group = upper or group
        names.append(upper if not name else f"{group} {name}".strip() if repeats[name] > 1 else name)
    return names


def _holds_units(rows: list[Row]) -> bool:
    """Whether the first of two rows has short words over numbers, and nothing over text."""
    if len(rows) < 2 or not _only_text(rows[0]):
        return False
    over = [(cell, kind_of(below)) for cell, below in zip(*rows, strict=True) if kind_of(cell)]
    return all(kind in ("number", "date") or cell[0] in "([（" for cell, kind in over)
