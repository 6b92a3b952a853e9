"""The recognised parts of a question."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from deskhand.sdk.tables.asking.fields import Field

RANKING = ("rank", "most", "end")
NOUNS = ("column", "grain", "who", "record")


@dataclass(eq=False)
class Mark:
    kind: str = ""
    """A key of `wording.toml`, or column, value, number, period or unknown. Empty for no mark."""

    value: Any = None
    fields: list[Field] = field(default_factory=list)
    """The columns that it may mean or, for a value, that hold it."""

    text: str = ""
    links: tuple[str, ...] = ()
    """The kinds of the small words between the mark before and this one."""

    source: str = ""
    """How it was recognised. A column goes by its name, a part of that, the thing it names, or a synonym."""

    def __bool__(self) -> bool:
        return bool(self.kind)

    @property
    def is_measure(self) -> bool:
        return self.kind == "column" and self.fields[0].is_measure

    @property
    def is_record(self) -> bool:
        """Whether it is a word for a row, such as "orders", which may be a column's too."""
        return "record" in (self.kind, self.value)

    @property
    def is_joined(self) -> bool:
        return "and" in self.links or "or" in self.links


class Row:
    """Marks in their order, which conditions take one by one. Neighbours stay those of the question."""

    def __init__(self, marks: list[Mark]) -> None:
        self.all = list(marks)
        self.left = list(marks)

    def take(self, *marks: Mark) -> None:
        self.left = [mark for mark in self.left if mark not in marks]

    def at(self, mark: Mark, step: int) -> Mark:
        index = self.all.index(mark) + step if mark else -1
        return self.all[index] if 0 <= index < len(self.all) else Mark()

    def before(self, mark: Mark, *kinds: str) -> Mark:
        return self._if_left(self.at(mark, -1), kinds)

    def after(self, mark: Mark, *kinds: str) -> Mark:
        return self._if_left(self.at(mark, 1), kinds)

    def left_before(self, mark: Mark) -> list[Mark]:
        return [other for other in self.all[: self.all.index(mark)] if other in self.left]

    def _if_left(self, mark: Mark, kinds: tuple[str, ...]) -> Mark:
        return mark if mark.kind in kinds and mark in self.left else Mark()

    @property
    def compares(self) -> bool:
        return any(mark.kind == "apart" for mark in self.all)

    def is_range_end(self, mark: Mark) -> bool:
        """As in "Monday to Friday", but not "compare Monday to Friday"."""
        before = self.at(mark, -1)
        is_between = (
            "and" in mark.links and "between" in before.links and before.kind in (mark.kind, "number")
        )
        return (mark.links[-1:] == ("range",) or is_between) and not self.compares

    def take_column(self, first: Mark, last: Mark, fits: Callable[[Field], bool]) -> list[Field]:
        """The column named beside a condition from `first` to `last`. One that an operator needs stays."""
        before = self.before(self.before(first, "not") or first, "column")
        after = self.after(last, "column")
        beside = [before, after] if after.links else [after, before]
        named = [
            mark for mark in beside if any(map(fits, mark.fields)) and not (mark is after and mark.is_joined)
        ]
        # "Orders over 500" are not those whose Order ID is.
        named = [mark for mark in named if mark.source != "thing" or first is last]
        named.sort(key=lambda mark: mark.source == "synonym")
        needing = ("by", "which") if last.kind == "value" else ("by", "which", "function", *RANKING)
        for mark in named:
            is_same = mark.source == "synonym" or mark.fields == named[0].fields
            if is_same and self.before(mark, *needing).value in (None, "count"):
                self.take(mark)
        return list(filter(fits, named[0].fields)) if named else []

    def take_comparison(self, first: Mark, last: Mark) -> tuple[str, Mark, Mark]:
        """The operator around a number or a period, and the first and last mark of the whole."""
        before, after = self.before(first, "compare"), self.after(last, "bound")
        operator = before or after or self.after(self.after(last, "column", "grain", "share"), "bound")
        negation = self.before(before, "not")
        self.take(operator, negation)
        sign = (
            {">": "<=", "<": ">=", ">=": "<", "<=": ">", "=": "<>"}[operator.value]
            if negation
            else operator.value
        )
        return sign or "", negation or before or first, after or last

    def take_range_end(self, mark: Mark) -> Mark:
        end = self.after(self.after(mark, "column") or mark, "number", "period")
        is_range = "range" in end.links or ("between" in mark.links and "and" in end.links)
        if not is_range or (end.kind != mark.kind and not end.text.isdigit()):
            return Mark()
        self.take(end)
        return end
