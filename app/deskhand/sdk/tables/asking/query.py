"""A typed query, as SQL and in words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from deskhand.sdk.tables.asking.fields import Field
from deskhand.sdk.tables.asking.words import Labels
from deskhand.sdk.tables.sql import identifier, literal, literals

_GRAINS = {
    "hour": "hour({0}::TIMESTAMP)",
    "day": "{0}::DATE",
    "weekday": "dayname({0})",
    "week": "strftime({0}, '%G-W%V')",
    "month": "strftime({0}, '%Y-%m')",
    "quarter": "year({0}) || '-Q' || quarter({0})",
    "year": "year({0})",
}
# DuckDB would cut the median of decimals off at their own number of places.
_FUNCTIONS = {"distinct": "count(DISTINCT {0})", "median": "median({0}::DOUBLE)"}


@dataclass(frozen=True)
class Condition:
    field: Field
    sql: str
    words: str
    values: tuple[str, ...] = ()
    """The values or periods that it lets through, if it is that kind of condition."""

    grain: str = ""
    """What tells its periods apart."""

    is_joined: bool = False
    """Whether its values were joined by "and", which may mean all of them rather than any."""

    @classmethod
    def of(cls, column: Field, sql: str, values: Sequence[object], grain: str = "") -> "Condition":
        named = tuple(map(str, values))
        return cls(column, sql, f"{column.name} = {' / '.join(named)}", named, grain)

    @classmethod
    def equal(cls, column: Field, labels: Sequence[object]) -> "Condition":
        test = f"= {literal(labels[0])}" if len(labels) == 1 else f"IN {literals(labels)}"
        return cls.of(column, f"{column.sql} {test}", labels)

    @classmethod
    def comparing(cls, column: Field, test: str) -> "Condition":
        values = (test[2:],) if test.startswith("= ") else ()
        return cls(column, f"{column.usable} {test}", f"{column.name} {test}", values)

    @classmethod
    def present(cls, column: Field) -> "Condition":
        """A bonus of 0 is no bonus, but a score of 0 is a score."""
        return cls.comparing(column, "<> 0" if column.adds_up else "IS NOT NULL")

    @classmethod
    def any_of(cls, options: list["Condition"]) -> "Condition":
        first, *others = options = list(dict.fromkeys(options))
        if not others:
            return first
        sql = f"({' OR '.join(option.sql for option in options)})"
        if all(map(first.is_alternative_to, others)):
            return cls.of(
                first.field, sql, [value for option in options for value in option.values], first.grain
            )
        return cls(first.field, sql, " / ".join(option.words for option in options))

    def is_alternative_to(self, other: "Condition") -> bool:
        return self.field is other.field and bool(self.values and other.values)

    def negated(self) -> "Condition":
        """An empty cell is not the value either."""
        words = self.words.replace(" = ", " ≠ ", 1) if self.values else f"NOT {self.words}"
        return Condition(self.field, f"({self.sql}) IS NOT TRUE", words)


@dataclass(frozen=True)
class Measure:
    function: str = "count"
    field: Field | None = None

    @property
    def sql(self) -> str:
        if self.field is None:
            return "count(*)"
        column = self.field.sql if self.function == "distinct" else self.field.usable
        return _FUNCTIONS.get(self.function, self.function + "({0})").format(column)

    @property
    def unit(self) -> str:
        return self.field.column.unit if self.field and self.function != "distinct" else ""

    def label(self, say: Labels) -> str:
        name = self.field.name if self.field else ""
        if self.function in ("max", "min") and self.field and self.field.kind == "date":
            return say(f"{self.function} date", name)
        return (
            name
            if self.function == "sum" and re.match("(?i)total|总|合计", name)
            else say(self.function, name)
        )


@dataclass(frozen=True)
class Group:
    field: Field
    grain: str = ""

    @property
    def sql(self) -> str:
        return _GRAINS[self.grain].format(self.field.usable) if self.grain else self.field.sql

    @property
    def order(self) -> str:
        """Its own order, for what has one."""
        if self.grain == "weekday":
            return f"min(isodow({self.field.sql}))"
        if self.field.is_sequence:
            return "min(rowid)"
        return self.sql if self.field.kind in ("date", "number") else ""

    def label(self, say: Labels) -> str:
        return say(self.grain) if self.grain else self.field.name


@dataclass
class Query:
    """Without measures, it lists rows."""

    conditions: list[Condition] = field(default_factory=list)
    measures: list[Measure] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    shown: list[Field] = field(default_factory=list)
    """The columns of listed rows; all of them if empty."""

    having: str = ""
    """A comparison that the first measure of each group must pass."""

    direction: str = ""
    sort: Field | None = None
    """What listed rows are in the order of. Groups are in that of their first measure."""

    limit: int | None = None
    within: list[Group] = field(default_factory=list)
    """The limit holds for each of these."""

    share: bool = False
    part: Condition | None = None
    """With `share`: the rows whose share is wanted. Without a part, each group's is."""

    over: str = ""
    """count or avg, taken over the groups."""

    def sql(self, say: Labels) -> str:
        selected = [
            f"{group.sql} AS {identifier(say(group.grain))}" if group.grain else group.sql
            for group in self.groups
        ]
        selected += [f"{sql} AS {identifier(label)}" for sql, label in self._figures(say)]
        selected = selected or [column.sql for column in self.shown] or ["*"]
        ranked = self.measures[0].sql if self.measures else self.sort.usable if self.sort else ""
        order = [f"{ranked} {self.direction}"] if self.direction and ranked else []
        if self.groups and not order and not self.groups[0].order and len(self.groups) == 1:
            order = [f"{ranked} DESC"]
        order += [group.order or group.sql for group in self.groups]
        # Whatever ties for first place is first too.
        by_rank = bool(self.direction and ranked) and (self.limit == 1 or bool(self.limit and self.within))
        partition = f"PARTITION BY {', '.join(group.sql for group in self.within)} " if self.within else ""
        clauses = {
            "SELECT": ", ".join(selected),
            "FROM": "data",
            "WHERE": " AND ".join(condition.sql for condition in self.conditions),
            "GROUP BY": ", ".join(group.sql for group in self.groups),
            "HAVING": self.having and f"{ranked} {self.having}",
            "QUALIFY": by_rank and f"rank() OVER ({partition}ORDER BY {order[0]}) <= {self.limit}",
            "ORDER BY": ", ".join(order),
            "LIMIT": not by_rank and self.limit,
        }
        sql = "\n".join(f"{clause} {text}" for clause, text in clauses.items() if text)
        if not self.over:
            return sql
        inner = identifier(self.measures[0].label(say))
        return f"SELECT {self.over}({inner}) AS {identifier(self._subject(say))}\nFROM ({sql})"

    def _figures(self, say: Labels) -> list[tuple[str, str]]:
        figures = [(measure.sql, measure.label(say)) for measure in self.measures]
        if not self.share:
            return figures
        sql, label = figures[0]
        if self.part:
            part = f"coalesce({sql} FILTER ({self.part.sql}), 0)"
            return [(f"round(100 * {part} / {sql}, 2)", say("part", label, self.part.words))]
        return [figures[0], (f"round(100 * {sql} / sum({sql}) OVER (), 2)", say("share", label))]

    def _subject(self, say: Labels) -> str:
        figures = say.listed(label for _, label in self._figures(say)[: len(self.measures)])
        groups = say.listed(group.label(say) for group in self.groups)
        if self.over:
            return say(f"over {self.over}", groups, figures)
        return say("by", figures, groups) if groups else figures

    def title(self, say: Labels, subject: str = "") -> str:
        """What was worked out, for the user to check against what they meant."""
        title = subject or self._subject(say) or self._listed(say)
        limits = [condition.words for condition in self.conditions if condition.words]
        limits += [f"{self.measures[0].label(say)} {self.having}"] if self.having else []
        title = say("where", title, "; ".join(limits)) if limits else title
        return say(self.direction, title) if self.direction and self.measures else title

    def _listed(self, say: Labels) -> str:
        is_down = self.direction == "DESC"
        if self.sort is None:
            return say.listed(column.name for column in self.shown) or say("rows")
        if self.sort.sql == "rowid":
            return say("last" if is_down else "first")
        if self.limit == 1:
            return Measure("max" if is_down else "min", self.sort).label(say)
        return say(self.direction, self.sort.name)
