"""What a table's columns hold, and what a question may call them."""

import re
from functools import cached_property
from typing import Any

from duckdb import DuckDBPyConnection

from deskhand.sdk.dates.phrase import MONTH
from deskhand.sdk.tables.asking.words import WORDING, Key, holds, listed, phrases, stems, tokens
from deskhand.sdk.tables.columns import MAX_LABELS, Column
from deskhand.sdk.tables.figures import CURRENCY
from deskhand.sdk.tables.sql import identifier

_KEYS, _LEVELS = listed("keys"), listed("levels")
_NUMBERED = [tokens(word) for word in phrases(WORDING["columns"]["numbered"])]
_NAMES = [stems(name) for name in ("name", "full name", "姓名", "名字")]
_YES, _NO = (set(phrases(WORDING["columns"][answer])) for answer in ("yes", "no"))
_STEP = re.compile(
    rf"(?i)(?:{MONTH}|(?:mon|tue|wed|thu|fri|sat|sun)(?:\w*day)?)[ \d'-]*|"
    r"(?:q|w|h|fy|week |day |\d+[ -]?q)?[\d-]+|"
    r"第?[\d一二三四五六七八九十]+(?:月份?|季度|周|天|年)|(?:周|星期)."
)
SYNONYMS = {kind: [stems(word) for word in phrases(words)] for kind, words in WORDING["synonyms"].items()}


class Field:
    """A column of the table `data`, or an expression over it. Facts are looked up when first needed."""

    def __init__(self, db: DuckDBPyConnection, column: Column, sql: str = "") -> None:
        self._db = db
        self.column, self.name, self.kind = column, column.name, column.kind
        self.sql = sql or identifier(column.name)
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.name)
        self.words: Key = stems(re.sub(r"[(（\[].*", "", spaced)) or stems(spaced)
        """Its name, without a unit in brackets."""

    def fetch(self, selected: str, rest: str = "") -> list[Any]:
        return [row[0] for row in self._db.sql(f"SELECT {selected} FROM data {rest}").fetchall()]

    def has(self, condition: str) -> bool:
        return bool(self.fetch("1", f"WHERE {condition} LIMIT 1"))

    @property
    def usable(self) -> str:
        """Its SQL, for computing with."""
        if self.column.problem:
            raise self.column.problem
        return self.sql

    @cached_property
    def thing(self) -> Key | None:
        """What it identifies, if it does: the order in "Order ID"."""
        if self.kind == "number" and tokens(self.name) in _NUMBERED and not self.column.problem:
            return None if self.column.unit or self.has(f"{self.sql} % 1 <> 0") else self.words
        key = max((key for key in _KEYS if self.words[-len(key) :] == key), key=len, default=None)
        return self.words[: -len(key)] if key else None

    @cached_property
    def labels(self) -> list[Any]:
        """Its values, commonest first; none if it has too many to be categories."""
        if self.fetch(f"approx_count_distinct({self.sql})")[0] > 2 * MAX_LABELS:
            return []
        return self.fetch(self.sql, f"WHERE {self.sql} IS NOT NULL GROUP BY 1 ORDER BY count(*) DESC, 1")

    @cached_property
    def unique(self) -> bool:
        return bool(self.fetch(f"count(DISTINCT {self.sql}) = count(*)")[0])

    @cached_property
    def label_words(self) -> set[str]:
        return (
            {word for label in self.labels for word in tokens(label[:200])} if self.kind == "text" else set()
        )

    @cached_property
    def scale(self) -> int:
        """What one of its figures counts: a million, under the heading "Revenue ($m)"."""
        scales = WORDING["scales"].items()
        return next((int(size) for size, pattern in scales if re.search(pattern, self.name.lower())), 1)

    @cached_property
    def yes(self) -> Any:
        """The value for yes, in a column of yes and no."""
        if self.kind == "date" or not {str(label).lower() for label in self.labels} <= _YES | _NO:
            return None
        found = [label for label in self.labels if str(label).lower() in _YES]
        # A column of nothing but 1 is more likely a quantity.
        return found[0] if len(found) == 1 and (self.kind != "number" or len(self.labels) == 2) else None

    @cached_property
    def flows(self) -> dict[str, list[str]]:
        """In a column that says whether money came in or went out, the labels for each."""
        labels = self.labels[:5] if self.kind == "text" else []
        found = {
            kind: [label for label in labels if stems(label) in SYNONYMS[kind]]
            for kind in ("spending", "income")
        }
        return found if all(found.values()) else {}

    @cached_property
    def is_year(self) -> bool:
        named = stems("year")[0] in self.words or "年" in self.words
        return (
            named
            and self.kind == "number"
            and not self.column.problem
            and self.fetch(f"min({self.sql}) > 1000")[0] is True
        )

    @cached_property
    def is_calendar(self) -> bool:
        return self.is_year or self.words in map(stems, ("month", "quarter", "week", "day", "月份", "月"))

    @cached_property
    def is_sequence(self) -> bool:
        """Whether its labels have an order of their own, as months or "Week 3" do."""
        return (
            self.kind == "text" and bool(self.labels) and all(_STEP.fullmatch(label) for label in self.labels)
        )

    @cached_property
    def is_measure(self) -> bool:
        named = self.thing is not None and self.words[-2:-1] != ("per",)
        return self.kind == "number" and not named and not self.is_calendar

    @cached_property
    def adds_up(self) -> bool:
        return (
            self.kind == "number"
            and self.column.unit != "%"
            and not any(holds(self.words, word) for word in _LEVELS)
        )

    @cached_property
    def is_ledger(self) -> bool:
        """Whether it is a bank's, with spending below zero and income above."""
        return not self.column.problem and bool(self.fetch(f"avg(sign({self.sql})) < 0")[0])


class Fields(list[Field]):
    def __init__(self, db: DuckDBPyConnection, columns: list[Column]) -> None:
        super().__init__(Field(db, column) for column in columns)
        self._db = db
        self.measures = [field for field in self if field.is_measure]
        self.dates = [field for field in self if field.kind == "date"]
        self.texts = [field for field in self if field.kind == "text"]
        self.names = [field.name for field in self]
        self.position = Field(db, Column("#", "number"), "rowid")

    def derived(self, field: Field, sql: str) -> Field:
        return Field(self._db, field.column, sql)

    def meaning(self, kind: str) -> list[Field]:
        """The columns that go by one of the synonyms of `kind`, or else by those of its fallbacks."""
        found = next(filter(None, map(self.called, [kind, *WORDING["fallbacks"].get(kind, [])])), [])
        return self._both_sides if kind in ("money", "pay") and set(found) & set(self._both_sides) else found

    @cached_property
    def _both_sides(self) -> list[Field]:
        """A statement's Debit and Credit, of which each row fills one. An "amount" may be in either."""
        sides = [field for kind in ("spending", "income") for field in self.called(kind)[:1]]
        if len(sides) < 2 or any(field.column.problem for field in sides):
            return []
        return [] if sides[0].has(f"{sides[0].sql} <> 0 AND {sides[1].sql} <> 0") else sides

    def names_for(self, field: Field) -> list[Key]:
        """Its own, and their synonyms. Those for money are left out, as nearly anything is an "amount"."""
        kinds = [kind for kind in SYNONYMS if kind not in ("money", "income", "spending", "name", "date")]
        synonyms = [word for kind in kinds if field in self.called(kind) for word in SYNONYMS[kind]]
        return [field.words, field.words[-1:], field.thing or field.words, *synonyms]

    def called(self, kind: str) -> list[Field]:
        if kind in ("date", "product"):
            return self.dates if kind == "date" else self._product
        among = self.texts if kind == "name" else self.measures
        among = [field for field in among if field.adds_up or kind != "quantity"]
        exact = [field for field in among if field.words in SYNONYMS[kind]]
        return exact or [field for field in among if any(holds(field.words, word) for word in SYNONYMS[kind])]

    @cached_property
    def _product(self) -> list[Field]:
        """The amount of each row, where the table has only its quantity and price."""
        factors = [*self.called("quantity"), *self.called("price")]
        if len(factors) != 2 or len(self.called("price")) != 1 or factors[0] is factors[1]:
            return []
        return [self.product(*factors)]

    def product(self, first: Field, second: Field) -> Field:
        column = Column(
            f"{first.name} × {second.name}", "number", problem=first.column.problem or second.column.problem
        )
        product = Field(self._db, column, f"({first.sql}::DECIMAL(38, 10) * {second.sql})")
        product.adds_up = product.is_measure = True
        return product

    @property
    def people(self) -> list[Field]:
        """The columns that could answer "who"."""
        agents = [field for field in self.texts if re.search("(?i)(?:er|or|ee|ist|人|员|者)$", field.name)]
        agents = [
            field
            for field in agents
            if field.words not in (("gender",), ("color",), ("order",), ("quarter",))
        ]
        return self.called("name")[:1] or agents or [field for field in self.texts if field.unique][:1]

    @property
    def amounts(self) -> list[Field]:
        """The columns that are known to add up. One such as Wind is summed only on request."""
        kinds = ("money", "income", "spending", "profit", "quantity", "duration", "distance")
        named = [*self.priced, *(field for kind in kinds for field in self.meaning(kind))]
        named += [
            field for field in self.measures if any(holds(field.words, word) for word in listed("amounts"))
        ]
        return [field for field in named if field.adds_up]

    @property
    def priced(self) -> list[Field]:
        """The columns that are known to hold money."""
        named = [
            field for kind in ("money", "income", "spending", "price", "pay") for field in self.called(kind)
        ]
        return [f for f in self.measures if f in named or re.search(CURRENCY, f"{f.name} {f.column.unit}")]

    @property
    def recurring_names(self) -> list[Field]:
        """The column called Name, if each name tends to have several rows."""
        named = [field for field in self.texts if field.words in _NAMES][:1]
        return [f for f in named if f.fetch(f"count(DISTINCT {f.sql}) < 0.75 * count({f.sql})")[0]]

    @property
    def usual(self) -> list[Field]:
        """What "how much" or "the best" is about, when the question names no column."""
        return self.measures if len(self.measures) == 1 else self.meaning("money") or self.measures
