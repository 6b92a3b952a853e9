"""Taking the conditions out of a row of marks."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal

from deskhand.sdk.tables.asking import periods
from deskhand.sdk.tables.asking.comparisons import Comparisons
from deskhand.sdk.tables.asking.fields import Field
from deskhand.sdk.tables.asking.marks import RANKING, Mark, Row
from deskhand.sdk.tables.asking.query import Condition
from deskhand.sdk.tables.asking.reader import Reader
from deskhand.sdk.tables.asking.words import listed, stems


class Conditions:
    def __init__(self, reader: Reader, row: Row) -> None:
        self._reader, self._row = reader, row
        self.found: list[tuple[Mark, Condition]] = []
        self.comparisons = Comparisons(reader, row)

    def take(self) -> list[Condition]:
        steps: dict[str, Callable[[Mark], Iterator[Condition]]] = {
            "value": self._value,
            "period": self._period,
            "number": self.comparisons.take_number,
            "compare": self.comparisons.take_against_column,
            "blank": self._blank,
            "weekday": self._weekday,
            "column": self._flag,
        }
        for kind, step in steps.items():
            for mark in self._row.all:
                if mark.kind == kind and mark in self._row.left and (found := list(step(mark))):
                    self._row.take(mark)
                    self.found += [(mark, condition) for condition in found]
        return self._joined()

    def _value(self, mark: Mark) -> Iterator[Condition]:
        equals = self._row.before(mark, "compare")
        first = equals if equals.value == "=" else mark
        self._row.take(first)
        named = self._row.take_column(first, mark, mark.fields.__contains__)
        # In "from Paris or Rome", Rome is in the column that Paris is in.
        earlier = [
            found.field for _, found in self.found[-1:] if found.field in mark.fields and mark.is_joined
        ]
        lead = stems(self._reader.question.partition(mark.text)[0])[-1:]
        ends = listed(lead[0]) if lead in (("from",), ("to",)) else [lead]
        led = [column for column in mark.fields if column.words[:1] in ends]
        column = self._reader.one_of(named or earlier or led or mark.fields, mark)
        if self._row.is_range_end(mark) and column.is_sequence:
            raise self._reader.refusal("range", mark.text)
        held = mark.value[column]
        yield held if isinstance(held, Condition) else Condition.equal(column, held)

    def _period(self, mark: Mark) -> Iterator[Condition]:
        if periods.is_plain_number(self._reader, self._row, mark):
            mark.kind, mark.value = "number", Decimal(mark.text)
        else:
            yield periods.take_period(self._reader, self._row, mark)

    def _blank(self, mark: Mark) -> Iterator[Condition]:
        named = self._row.take_column(mark, mark, lambda field: True)
        if named:
            yield self._empty(self._reader.one_of(named))

    def _empty(self, column: Field) -> Condition:
        return Condition.of(column, f"{column.sql} IS NULL", [self._reader.say("empty")])

    def _weekday(self, mark: Mark) -> Iterator[Condition]:
        if not self._reader.fields.dates:
            raise self._reader.refusal("no_dates", mark.text)
        if self._row.is_range_end(mark):
            raise self._reader.refusal("range", mark.text)
        column = self._reader.date([])
        yield Condition.of(column, f"isodow({column.usable}) IN ({mark.value})", [mark.text], "weekday")

    def _flag(self, mark: Mark) -> Iterator[Condition]:
        """A column that is a condition by itself: "paid", "without an email"."""
        row, column = self._row, mark.fields[0]
        is_plain = len(mark.fields) == 1 or [field for field in mark.fields if field.is_measure] == [column]
        if not is_plain or mark.source == "synonym" or row.before(mark, "by", "which"):
            return
        is_computed = column.kind == "number" and row.before(mark, "function", *RANKING).value not in (
            None,
            "count",
        )
        if column.yes is not None and not is_computed:
            yield Condition.equal(column, [column.yes])
        elif column.kind != "number" and (negation := row.before(mark, "not")):
            # 没审批 names only a part of 审批状态, and may well mean one of its labels.
            if mark.source != "part" or column.has(f"{column.sql} IS NULL"):
                row.take(negation)
                yield self._empty(column)
        elif column.is_measure and self._is_had(mark):
            yield Condition.present(column)
        elif column.kind == "date" and mark.text.endswith("ed") and not row.before(mark, *RANKING):
            yield self._empty(column).negated()  # who closed the most tickets
        elif (
            "owning" in mark.links
            and not mark.is_record
            and not column.is_measure
            and len(row.left_before(mark)) < 3
        ):
            yield self._empty(column).negated()

    def _is_had(self, mark: Mark) -> bool:
        """Whether a column of numbers only says which rows are meant: "orders with a discount"."""
        row, after = self._row, self._row.at(mark, 1)
        if "owning" in mark.links and (not after or "of" in after.links):
            return True
        before = row.at(mark, -1)
        if mark.is_joined and before.is_measure and any(before is found for found, _ in self.found):
            return True
        earlier = [other for other in row.left_before(mark) if other.kind in ("function", "record", "column")]
        is_counted = len(earlier) > 1 and earlier[0].value == "count" and earlier[-1].is_record
        has_others = any(
            other.kind in ("function", "by", *RANKING) for other in row.left if other not in earlier[:1]
        )
        is_listed = mark.is_joined or re.search("[,，]", self._reader.question)
        return is_counted and not has_others and not is_listed and not self._is_compared(mark)

    def _is_compared(self, mark: Mark) -> bool:
        return bool(self.comparisons.having) or mark.fields[0] in self.comparisons.columns

    def _joined(self) -> list[Condition]:
        """Values of one column are alternatives. A "not" holds for the next one and its alternatives."""
        row = self._row
        groups: list[tuple[bool, list[Condition]]] = []
        joined: list[list[Condition]] = []
        position = 0
        for mark, condition in sorted(self.found, key=lambda found: row.all.index(found[0])):
            start, position = position, row.all.index(mark) + 1
            is_either = bool(groups) and any("or" in other.links for other in row.all[start:position])
            negation = [other for other in row.left_before(mark)[-1:] if other.kind == "not"]
            row.take(*negation)
            # In "Mondays in March", one narrows the other.
            alike = [
                options
                for is_negated, options in groups
                if options[0].is_alternative_to(condition)
                and (mark.is_joined or not is_negated)
                and (mark.is_joined or row.compares or options[0].grain == condition.grain)
            ]
            # "North laptops or South monitors" leaves out South laptops.
            is_second_pair = alike and alike[-1] is not groups[-1][1] and condition not in alike[-1]
            if is_second_pair and not negation and not row.compares:
                raise self._reader.refusal("beyond", self._reader.question)
            if negation and is_either:
                raise self._reader.refusal("beyond", negation[0].text)
            if negation or not (alike or is_either):
                groups.append((bool(negation), [condition]))
            else:
                (alike[-1] if alike else groups[-1][1]).append(condition)
                if not is_either and any("and" in other.links for other in row.all[start:position]):
                    joined.append(alike[-1])
        return [
            Condition.any_of(options).negated()
            if is_negated
            else replace(Condition.any_of(options), is_joined=options in joined)
            for is_negated, options in groups
        ]
