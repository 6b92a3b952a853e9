"""Each column's type, decided from all of its cells.

Cells are grouped by shape (their digits blanked out), so a million of them come down to a few examples.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from duckdb import DuckDBPyConnection

from deskhand.sdk.errors import SkillError
from deskhand.sdk.tables import figures, stamps
from deskhand.sdk.tables.layout import kind_of
from deskhand.sdk.tables.sql import literal, literals

MAX_LABELS = 2000
"""A column with more distinct values than this is not a set of categories."""

_MAX_SHAPES = 20_000
_ORDERS = ("day first", "month first")


@dataclass
class Column:
    name: str
    kind: Literal["text", "number", "date", "boolean"] = "text"
    """What the column is meant to hold. With a `problem`, it is loaded as text all the same."""

    unit: str = ""
    problem: SkillError | None = None
    """Why it cannot be computed with."""

    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Shape:
    key: str
    example: str
    row: int
    cells: int


class Typist:
    """Turns the text column `cell` of the table `raw` into a typed expression."""

    def __init__(self, db: DuckDBPyConnection, cell: str, name: str) -> None:
        self._db, self._cell = db, cell
        self.column = Column(name)
        self._shape = (
            f"translate({cell}, '012345678', '999999999') || regexp_matches({cell}, '^\\D*0')"
            f" || regexp_extract({cell}, '\\d([eE][-+]?\\d+)', 1)"
        )
        self._shapes: list[Shape] = []
        self._classify()

    @property
    def numbers(self) -> list[str]:
        """An example of each way in which the column writes numbers."""
        return [shape.example for shape in self._shapes] if self.column.kind == "number" else []

    def expression(self, mark: str | None, order: str | None) -> str:
        """`mark` is the file's decimal mark and `order` that of its dates, where they are known."""
        if self.column.problem:
            return self._cell
        if self.column.kind == "number":
            return self._number(mark)
        return self._date(order) if self.column.kind == "date" else self._text()

    def _classify(self) -> None:
        cell = self._cell
        first = self._db.sql(f"SELECT {cell} FROM raw WHERE {cell} IS NOT NULL LIMIT 200").fetchall()
        kinds = [kind_of(value) for (value,) in first]
        if not first or kinds.count("text") > max(2, 0.6 * len(kinds)):
            return
        found = self._db.sql(
            f"SELECT {self._shape}, arg_min({cell}, n), min(n), sum(cells) FROM "
            f"(SELECT {cell}, min(n) AS n, count(*) AS cells FROM raw WHERE {cell} IS NOT NULL GROUP BY 1) "
            f"GROUP BY 1 ORDER BY 3 LIMIT {_MAX_SHAPES}"
        ).fetchall()
        by_kind: dict[str | None, list[Shape]] = defaultdict(list)
        for shape in (Shape(*row) for row in found):
            by_kind[kind_of(shape.example)].append(shape)
        by_kind.pop(None, None)
        sizes = {kind: sum(shape.cells for shape in shapes) for kind, shapes in by_kind.items()}
        kind: Literal["date", "number"] = (
            "date" if sizes.get("date", 0) > sizes.get("number", 0) else "number"
        )
        shapes = by_kind.pop(kind, [])
        if len(found) == _MAX_SHAPES or 2 * sizes.get(kind, 0) <= sum(sizes.values()):
            return
        if any(figures.is_code(shape.example) for shape in shapes):
            return
        self.column.kind, self._shapes = kind, shapes
        if strays := [shape for others in by_kind.values() for shape in others]:
            self._refuse(
                min(strays, key=lambda shape: shape.row), f"is not a {kind}. Correct or empty that cell."
            )

    def _refuse(
        self, shape: Shape, why: str, option: str | None = None, choices: tuple[str, ...] = ()
    ) -> str:
        message = f"“{shape.example[:60]}” in row {shape.row} of the column {self.column.name} {why}"
        code = "missing_argument" if option else "invalid_table"
        self.column.problem = SkillError(code, message, option or "path", list(choices) or None, *choices[:1])
        return self._cell

    def _by_shape(self, expressions: Mapping[Shape, str]) -> str:
        """Blanks such as n/a have no expression, and become NULL."""
        keys = defaultdict(list)
        for shape, expression in expressions.items():
            keys[expression].append(shape.key)
        if len(keys) == 1:
            return next(iter(keys))
        cases = " ".join(f"WHEN {self._shape} IN {literals(keys[case])} THEN {case}" for case in keys)
        return f"CASE {cases} END"

    def _number(self, file_mark: str | None) -> str:
        proven = figures.proven_marks(self.numbers)
        mark = (
            None
            if len(proven) > 1 and not file_mark
            else next(iter(proven))
            if len(proven) == 1
            else file_mark
        )
        for shape in self._shapes:
            if mark is None and figures.reads_both_ways(shape.example):
                why = "reads two ways. Is the decimal mark a point or a comma?"
                return self._refuse(shape, why, "decimal", ("point", "comma"))
        recipes = {shape: figures.recipe_for(shape.example, mark or ".") for shape in self._shapes}
        units = {recipe.unit for recipe in recipes.values()}
        if not figures.units_agree(units):
            usual = recipes[max(recipes, key=lambda shape: shape.cells)].unit
            odd = next(shape for shape, recipe in recipes.items() if recipe.unit != usual)
            return self._refuse(odd, "is in another unit than the rest. Give the column one unit.")
        self.column.unit = max(units)
        values = [recipe.value(shape.example) for shape, recipe in recipes.items()]
        scale = max(0, *(-int(value.as_tuple().exponent) for value in values))
        digits = scale + max(1, *(value.adjusted() + 1 for value in values))
        kind = "BIGINT" if digits <= 18 and not scale else f"DECIMAL({18 if digits <= 18 else 38}, {scale})"
        if digits > 38:
            kind = "DOUBLE"
            self.column.notes.append(f"{self.column.name} spans more than 38 digits, so it is not exact.")
        number = f"TRY_CAST({self._by_shape({s: self._cut(s, r) for s, r in recipes.items()})} AS {kind})"
        if re.search(r"(?i)\bdate\b|日期", self.column.name) and all(
            20_000 < value < 70_000 for value in values
        ):
            self.column.kind = "date"
            return f"DATE '1899-12-30' + CAST(floor({number}) AS INTEGER)"
        return number

    def _cut(self, shape: Shape, recipe: figures.Recipe) -> str:
        signed = recipe.head == 1 and shape.example.startswith("-")
        sql = self._cell
        if recipe.tail or (recipe.head and not signed):
            sql = f"{sql}[{recipe.head + 1}:{-recipe.tail - 1}]"
            sql = f"'-' || {sql}" if recipe.negative else sql
        # Cells that need no replacing get it too where it does no harm, so that one expression serves all.
        if not recipe.group.strip(".,"):
            if recipe.mark == ",":
                return f"replace(replace({sql}, '.', ''), ',', '.')"
            return f"replace({sql}, ',', '')"
        return f"replace(replace({sql}, {literal(recipe.group)}, ''), ',', '.')"

    def _date(self, order: str | None) -> str:
        formats = {shape: stamps.formats(shape.example) or ("", "") for shape in self._shapes}
        timed = any("%M" in pair[0] for pair in formats.values())
        cell = f"regexp_replace({self._cell}, {literal(stamps.ZONE)}, '')" if timed else self._cell
        ways = {
            name: self._by_shape(
                {shape: f"try_strptime({cell}, {literal(pair[at])})" for shape, pair in formats.items()}
            )
            for at, name in enumerate(_ORDERS)
        }
        present = f"lower({self._cell}) NOT IN {literals(figures.BLANKS)}"
        failures = {way: self._first(f"{way} IS NULL AND {present}") for way in set(ways.values())}
        fitting = [name for name in _ORDERS if not failures[ways[name]]]
        if not fitting:
            odd = max(filter(None, failures.values()), key=lambda shape: shape.row)
            return self._refuse(odd, "is not a date like the others. Correct or empty that cell.")
        if (
            len(fitting) > len(failures) - 1 > 0
            and order is None
            and (odd_one := self._first(" <> ".join(ways.values())))
        ):
            return self._refuse(
                odd_one, "reads two ways. Is the day first, or the month first?", "date_order", _ORDERS
            )
        chosen = ways[order if order in fitting else fitting[0]]
        return chosen if timed else f"CAST({chosen} AS DATE)"

    def _first(self, condition: str) -> Shape | None:
        found = self._db.sql(f"SELECT {self._cell}, n FROM raw WHERE {condition} LIMIT 1").fetchall()
        return Shape("", found[0][0], found[0][1], 1) if found else None

    def _text(self) -> str:
        """Labels that differ only in case, width or a full stop take their commonest spelling."""
        cell = self._cell
        counts = self._db.sql(
            f"SELECT {cell}, count(*), min(n) FROM raw WHERE {cell} IS NOT NULL GROUP BY 1 "
            f"ORDER BY 2 DESC, 3 LIMIT {MAX_LABELS + 1}"
        ).fetchall()
        if counts and {label.lower() for label, *_ in counts} <= {"true", "false"}:
            self.column.kind = "boolean"
            return f"CAST({cell} AS BOOLEAN)"
        usual: dict[str, str] = {}
        respelled = {}
        for label, *_ in counts if len(counts) <= MAX_LABELS else []:
            key = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
            # In short codes and in identifiers, case can matter.
            if (
                len(key) > 2
                and not re.search(r"\d|.[a-z][A-Z]", label)
                and usual.setdefault(key, label) != label
            ):
                respelled[label] = usual[key]
        if not respelled:
            return cell
        variant, label = next(iter(respelled.items()))
        self.column.notes.append(f"In {self.column.name}, spellings such as “{variant}” count as “{label}”.")
        cases = " ".join(f"WHEN {literal(old)} THEN {literal(new)}" for old, new in respelled.items())
        return f"CASE {cell} {cases} ELSE {cell} END"
