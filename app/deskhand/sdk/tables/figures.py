"""Numbers as they stand in cells: 1,234.50, 1.234,50, $5, (12), 7 kg."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import isfinite
from typing import Any

BLANKS = frozenset({"", "-", "--", "–", "—", "/", "n/a", "na", "n.a.", "#n/a", "nan", "null", "none", "无"})
"""What people write for "no value" among numbers or dates, in lower case."""

CURRENCY = r"(?:US|HK|NT|[ACRS])?\$|[€£¥￥₹₩₽₺₫฿₪]|USD|EUR|GBP|CNY|RMB|JPY|CHF|CAD|AUD|INR|HKD|Rs\.?"

_SIGN = "[-−–]"
_FIGURE = re.compile(
    rf"(?P<open>\()?(?P<before>{_SIGN}|\+)?\s?(?P<currency>{CURRENCY})?\s?(?P<inner>{_SIGN}|\()?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’ \xa0\u202f]*[0-9])?(?:[eE][+-]?[0-9]{1,3})?)"
    rf"(?P<after>{_SIGN})?(?P<unit>\s?(?:{CURRENCY}|[%‰℃]|°[CF]?|[元円个件人次台岁]|[kcm]?[gm]|ml)|\s[^\W\d]{{1,5}})?\s?(?P<close>\))?"
)
_LAYOUTS = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?P<group>[{group}'’ \xa0\u202f])(?:[0-9]{{2,3}}(?P=group))*[0-9]{{3}})"
        rf"(?:[{mark}][0-9]+)?(?:[eE].+)?"
    )
    for mark, group in (".,", ",.")
}


@dataclass(frozen=True)
class Recipe:
    """How to cut a cell down to a plain number. It holds for every cell of the same shape."""

    head: int
    tail: int
    group: str
    mark: str
    negative: bool
    unit: str

    def value(self, cell: str) -> Decimal:
        digits = cell[self.head : len(cell) - self.tail].replace(self.group, "").replace(self.mark, ".")
        return Decimal("-" * self.negative + digits)


def readings(cell: str) -> dict[str, Recipe]:
    """The ways to read `cell`, by decimal mark: none for text, two for 12 and for 1,234."""
    found = _FIGURE.fullmatch(cell)
    if not found or bool(found["close"]) != (bool(found["open"]) or found["inner"] == "("):
        return {}
    negative = bool(found["close"] or found["inner"] or found["after"] or found["before"] not in (None, "+"))
    head, tail = found.start("digits"), len(cell) - found.end("digits")
    unit = found["currency"] or (found["unit"] or "").strip()
    fits = ((mark, layout.fullmatch(found["digits"])) for mark, layout in _LAYOUTS.items())
    return {mark: Recipe(head, tail, fit["group"] or "", mark, negative, unit) for mark, fit in fits if fit}


def is_code(cell: str) -> bool:
    """Digits that would not survive as a number: a postcode with a leading zero, a phone number."""
    return bool(re.fullmatch(r"0[0-9]+|\+[0-9 ]{8,}", cell))


def reads_both_ways(cell: str) -> bool:
    return len({recipe.value(cell) for recipe in readings(cell).values()}) > 1


def proven_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks of those cells that can be read in one way only."""
    return {next(iter(ways)) for ways in map(readings, cells) if len(ways) == 1}


def recipe_for(cell: str, mark: str) -> Recipe:
    ways = readings(cell)
    return ways.get(mark) or next(iter(ways.values()))


def units_agree(units: set[str]) -> bool:
    """A currency sign is often written on some rows only; any other unit must be on all."""
    named = units - {""}
    return len(units) == 1 or (len(named) == 1 and bool(re.fullmatch(f"{CURRENCY}|元", min(named))))


def to_json(number: Decimal) -> int | float | str:
    """A string only where a float would lose digits."""
    if number == number.to_integral_value():
        return int(number)
    return float(number) if Decimal(repr(float(number))) == number else format(number, "f").rstrip("0")


def cell_as_json(cell: Any) -> Any:
    """A value from DuckDB."""
    if isinstance(cell, Decimal):
        return to_json(cell)
    if isinstance(cell, float):
        return cell if isfinite(cell) else None
    if isinstance(cell, list | tuple):
        return [cell_as_json(item) for item in cell]
    return cell if cell is None or isinstance(cell, str | int) else str(cell)


def typed(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> list[list[Any]]:
    """The rows, with numbers in each column that holds nothing else. Percentages and measures stay text."""
    result = [list(row) for row in rows]
    numeric: list[dict[int, str]] = []
    for column in range(len(columns)):
        texts = ((at, row[column]) for at, row in enumerate(rows) if column < len(row))
        cells = {
            at: cell.strip()
            for at, cell in texts
            if isinstance(cell, str) and cell.strip().lower() not in BLANKS
        }
        fits = all(
            readings(cell) and not is_code(cell) and len(re.sub(r"\D", "", cell)) <= 15
            for cell in cells.values()
        )
        units = {recipe_for(cell, ".").unit for cell in cells.values()} | {""} if fits else set()
        numeric.append(cells if units_agree(units) else {})
    everywhere = proven_marks(cell for cells in numeric for cell in cells.values())
    for column, cells in enumerate(numeric):
        mark = "," if (proven_marks(cells.values()) or everywhere) == {","} else "."
        for at, cell in cells.items():
            result[at][column] = to_json(recipe_for(cell, mark).value(cell))
    return result
