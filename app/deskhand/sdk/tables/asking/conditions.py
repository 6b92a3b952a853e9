"""Taking the conditions out of a row of marks."""

import re
from collections.abc import Callable, Iterator
from datetime import timedelta
from decimal import Decimal

from deskhand.sdk.numbers import plain
from deskhand.sdk.tables.asking import periods
from deskhand.sdk.tables.asking.fields import Field
from deskhand.sdk.tables.asking.marks import Mark
from deskhand.sdk.tables.asking.query import Condition
from deskhand.sdk.tables.asking.reader import Reader
from deskhand.sdk.tables.asking.words import stems
from deskhand.sdk.tables.sql import literal, literals

_OPPOSITE = {">": "<=", "<": ">=", ">=": "<", "<=": ">", "=": "<>"}
_RANKING = ("most", "rank", "end")


def equal(column: Field, labels: list[object]) -> Condition:
    test = f"= {literal(labels[0])}" if len(labels) == 1 else f"IN {literals(labels)}"
    return Condition(
        column, f"{column.sql} {test}", f"{column.name} = {' / '.join(map(str, labels))}", len(labels)
    )


class Conditions:
    """Takes each condition's marks out of `marks`, and leaves the rest."""

    def __init__(self, reader: Reader, marks: list[Mark]) -> None:
        self._reader, self._fields, self.marks = reader, reader.fields, marks
        self._position = {mark: at for at, mark in enumerate(marks)}
        self._all = list(marks)
        self._found: list[tuple[Mark, Condition]] = []
        self.compared: list[Field] = []
        self.having = ""
        self.limit: int | None = None

    def take(self) -> list[Condition]:
        steps: dict[str, Callable[[Mark], Condition | None]] = {
            "value": self._value,
            "period": self._period,
            "number": self._number,
            "compare": self._against_column,
            "blank": self._blank,
            "weekend": self._weekend,
            "column": self._flag,
        }
        for kind, step in steps.items():
            for mark in self._all:
                if mark.kind == kind and mark in self.marks and (condition := step(mark)):
                    self._drop(mark)
                    self._found.append((mark, condition))
        return list(self._joined())

    def _beside(self, mark: Mark, step: int, *kinds: str) -> Mark | None:
        """The next mark that way, if it is one of `kinds` and no other condition has taken it."""
        at = self._position[mark] + step
        other = self._all[at] if 0 <= at < len(self._all) else None
        return other if other in self.marks and other and other.kind in kinds else None

    def _drop(self, *marks: Mark | None) -> None:
        self.marks[:] = [mark for mark in self.marks if mark not in marks]

    def _column_beside(self, first: Mark, last: Mark, fits: Callable[[Field], bool]) -> list[Field]:
        """Takes the column that is named just before or after. One that an operator needs stays too."""
        before = self._beside(first, -1, "column") or (
            self._beside(first, -1, "not") and self._beside(first, -2, "column")
        )
        after = self._beside(last, 1, "column")
        options = [
            after if after and not after.links else None,
            before,
            after if after and "and" not in after.links else None,
        ]
        named = [mark for mark in dict.fromkeys(options) if mark and any(map(fits, mark.fields))]
        # "Orders over 500" are not those whose Order ID is.
        named = [
            mark
            for mark in named
            if mark.source != "thing" or (first.kind in ("value", "number", "blank") and first is last)
        ]
        named.sort(key=lambda mark: mark.source == "synonym")
        for mark in named:
            same = mark is named[0] or mark.source == "synonym" or mark.fields == named[0].fields
            if (same and not self._beside(mark, -1, "function", "by", "which", *_RANKING)) or (
                same and first.kind == "value" and not self._beside(mark, -1, "by", "which")
            ):
                self._drop(mark)
        return list(filter(fits, named[0].fields)) if named else []

    def _operator(self, first: Mark, last: Mark) -> tuple[str, Mark, Mark]:
        """The comparison around a number or a period, and the first and last mark of the whole."""
        before = self._beside(first, -1, "compare")
        after = self._beside(last, 1, "bound") or (
            self._beside(last, 1, "column", "grain") and self._beside(last, 2, "bound")
        )
        found = before or after
        if not found:
            return "", first, last
        self._drop(found)
        operator, first = found.value, before or first
        last = after if after and after is self._all[self._position[last] + 1] else last
        if negation := self._beside(first, -1, "not"):
            self._drop(negation)
            return _OPPOSITE[operator], negation, last
        return operator, first, last

    def _range_end(self, mark: Mark) -> Mark | None:
        end = self._beside(mark, 1, "number", "period") or (
            self._beside(mark, 1, "column") and self._beside(mark, 2, "number")
        )
        alike = end and (end.kind == mark.kind or end.text.isdigit())
        if alike and end and ("range" in end.links or ("between" in mark.links and "and" in end.links)):
            self._drop(end)
            return end
        return None

    def _value(self, mark: Mark) -> Condition:
        equals = self._beside(mark, -1, "compare")
        first = equals if equals and equals.value == "=" else mark
        self._drop(first)
        named = self._column_beside(first, mark, mark.fields.__contains__)
        # In "from Paris or Rome", Rome is in the column that Paris is in.
        earlier = [
            c.field for _, c in self._found[-1:] if c.field in mark.fields and {"and", "or"} & set(mark.links)
        ]
        column = self._reader.one_of(named or earlier or self._named_elsewhere(mark), mark)
        held = mark.value[column]
        return held if isinstance(held, Condition) else equal(column, held)

    def _named_elsewhere(self, mark: Mark) -> list[Field]:
        """Of several columns that hold a value, those that the question names, if only as "from"."""
        said = set(stems(self._reader.question))
        return [column for column in mark.fields if said >= set(column.words)] or mark.fields

    def _measure_elsewhere(self) -> list[Field]:
        named = [
            field for mark in self.marks if mark.kind == "column" for field in mark.fields if field.is_measure
        ]
        return list(dict.fromkeys(named)) or self._fields.usual

    def _period(self, mark: Mark) -> Condition | None:
        if re.fullmatch(r"\d{4}", mark.text) and self._is_plain_number(mark):
            mark.kind, mark.value = "number", Decimal(mark.text)
            return None
        end = self._range_end(mark)
        operator, first, last = self._operator(mark, end or mark)
        phrase = f"{mark.text} to {end.text}" if end else mark.text
        if not self._fields.dates:
            return self._in_calendar_columns(phrase, operator, mark)
        column = self._reader.date(self._column_beside(first, last, lambda field: field.kind == "date"))
        found = periods.days_of(phrase, column, self._reader.now)
        if operator in ("", "="):
            tests = [periods.within(column, days) for days in found]
            sql = tests[0] if len(tests) == 1 else f"({' OR '.join(tests)})"
            return Condition(
                column, sql, f"{column.name} = {' / '.join(map(periods.describe, found))}", len(found)
            )
        start, after = found[-1]
        day = after if operator in (">", "<=") else start
        sign = ">=" if operator[0] == ">" else "<"
        return Condition(column, f"{column.usable} {sign} '{day}'", f"{column.name} {sign} {day}")

    def _is_plain_number(self, mark: Mark) -> bool:
        """2000 is a year after "in" or "before", and an amount after "over"."""
        operator = self._beside(mark, -1, "compare") or self._beside(mark, 1, "bound")
        if operator and not re.search(
            "(?i)after|before|since|until|later|earlier|prior|onward|[前后来早晚自截]", operator.text
        ):
            return True
        if self._beside(mark, -1, "number") and {"range", "and"} & set(mark.links):
            return True
        column = self._beside(mark, -1, "column") or (operator and self._beside(mark, -2, "column"))
        numeric = column and column.fields[0].kind == "number" and column.source != "synonym"
        if (
            numeric
            and column
            and not operator
            and ("between" in mark.links or not column.fields[0].is_measure)
        ):
            return "between" not in mark.links or not self._fields.dates or self._all[0] is not column
        return not self._fields.dates and any(field.is_year for field in self._fields)

    def _in_calendar_columns(self, phrase: str, operator: str, mark: Mark) -> Condition:
        """A table may have the year, or the month, as a number in a column of its own."""
        [(start, after)] = periods.days_of(phrase, None, self._reader.now)
        last = after - timedelta(1)
        if (start.month, start.day, last.month, last.day) == (1, 1, 12, 31):
            columns, low, high = [field for field in self._fields if field.is_year], start.year, last.year
        else:
            named = [field for field in self._fields if field.words in map(stems, ("month", "月份", "月"))]
            whole = start.day == after.day == 1 and not re.search(r"\d{4}|year|年", phrase)
            columns, low, high = (
                [field for field in named if field.kind == "number" and whole],
                start.month,
                last.month,
            )
        if not columns:
            raise self._reader.refusal("no_dates", mark.text)
        test = f"{operator or '='} {low}" if low == high else f"BETWEEN {low} AND {high}"
        return Condition(columns[0], f"{columns[0].usable} {test}", f"{columns[0].name} {test}")

    def _number(self, mark: Mark) -> Condition | None:
        end = self._range_end(mark)
        operator, first, last = self._operator(mark, end or mark)
        if not operator and not end and self._is_limit(mark):
            self.limit = int(mark.value)
            self._drop(mark)
            return None
        low = plain(mark.value)
        test = (
            f"BETWEEN {low} AND {plain(end.value if end.kind == 'number' else Decimal(end.text))}"
            if end
            else f"{operator or '='} {low}"
        )
        if operator and self._is_about_groups(first, last):
            self.having = test
            self._drop(mark)
            return None
        percent = self._beside(last, 1, "share")
        unit = percent or self._beside(last, 1, "grain")
        named = self._column_beside(first, unit or last, lambda field: field.kind == "number")
        years = [field for field in self._fields if field.is_year and 1900 <= mark.value <= 2100]
        if not operator and not end and years and not any(not field.is_measure for field in named):
            named = years
        # "Over 20 and under 30" names its column once.
        named = named or years or (self.compared[-1:] if {"and", "or"} & set(first.links) else [])
        if not named and not (operator or end):
            mark.kind = "unknown"
            return None
        column = self._reader.one_of(named or self._measure_elsewhere())
        if (percent and column.fetch(f"max({column.usable}) <= 1")[0]) or (
            unit and not percent and not named
        ):
            raise self._reader.refusal("beyond", f"{mark.text} {unit.text if unit else ''}")
        self._drop(unit)
        self.compared.append(column)
        self._found += [
            (mark, Condition(c, f"{c.usable} {test}", f"{c.name} {test}")) for c in self._chained(first)
        ]
        spent = column.is_measure and mark.value > 0 and self._reader.is_spending(column)
        sql, name = (f"abs({column.usable})", f"|{column.name}|") if spent else (column.usable, column.name)
        return Condition(column, f"{sql} {test}", f"{name} {test}")

    def _chained(self, first: Mark) -> Iterator[Field]:
        """The other columns in "maths and physics both over 80"."""
        at = self._position[first] - 1
        while at > 0 and "and" in self._all[at].links and self._all[at] not in self.marks:
            at -= 1
            other = self._all[at]
            if other.kind != "column" or other not in self.marks or not other.fields[0].is_measure:
                return
            if not self._beside(other, -1, "function"):
                self._drop(other)
                yield other.fields[0]

    def _is_limit(self, mark: Mark) -> bool:
        if mark.value < 1 or mark.value % 1 or not any(other.kind in _RANKING for other in self._all):
            return False
        column = self._beside(mark, -1, "column")
        ranking = self._beside(mark, -1, *_RANKING, "which", "list") or self._beside(mark, 1, *_RANKING)
        return bool(ranking) or not column or "of" in mark.links

    def _is_about_groups(self, first: Mark, last: Mark) -> bool:
        """Whether it is "more than 3 orders", or "whose total is over 500"."""
        groups = [
            mark
            for mark in self._all[: self._position[first]]
            if mark in self.marks
            and (
                mark.kind == "who"
                or (mark.kind == "column" and mark.fields[0].kind == "text" and not mark.fields[0].unique)
            )
        ]
        counted = self._beside(last, 1, "record", "column")
        if groups and counted and not counted.links and "record" in (counted.kind, counted.value):
            counted.kind, counted.value = "function", "count"
            return True
        column = self._beside(first, -1, "column")
        function = self._beside(first, -1, "function") or (column and self._beside(column, -1, "function"))
        in_total = column and column.value in ("spending", "sold") and column.source == "synonym"
        return bool(
            groups and (in_total or (function and self._position[function] > self._position[groups[0]]))
        )

    def _against_column(self, mark: Mark) -> Condition | None:
        """ "Stock below the reorder level", or "salary above the average"."""
        function = self._beside(mark, 1, "function")
        other = self._beside(function or mark, 1, "column")
        if not (function and function.value in ("avg", "median")) and not (other and not function):
            return None
        right = other.fields[0] if other else None
        self._drop(function, other)
        named = self._column_beside(mark, mark, lambda field: field.kind in ("number", "date"))
        others = [field for field in self._fields.measures if field is not right]
        options = named or ([right] if function and right else self._fields.usual if function else others)
        column = self._reader.one_of(options)
        right = right or column
        sql = f"(SELECT {function.value}({right.usable}) FROM data)" if function else right.usable
        words = self._reader.say(function.value, right.name) if function else right.name
        return Condition(column, f"{column.usable} {mark.value} {sql}", f"{column.name} {mark.value} {words}")

    def _blank(self, mark: Mark) -> Condition | None:
        named = self._column_beside(mark, mark, lambda field: True)
        return self._empty(named[0]) if len(named) == 1 else None

    def _empty(self, column: Field) -> Condition:
        return Condition(column, f"{column.sql} IS NULL", f"{column.name} = {self._reader.say('empty')}")

    def _weekend(self, mark: Mark) -> Condition:
        if not self._fields.dates:
            raise self._reader.refusal("no_dates", mark.text)
        column = self._reader.date([])
        return Condition(column, f"isodow({column.usable}) > 5", f"{column.name} = {mark.text}")

    def _flag(self, mark: Mark) -> Condition | None:
        """A column that is a condition by itself: "paid", "without an email", "with a phone"."""
        column = mark.fields[0]
        if len(mark.fields) > 1 or mark.source == "synonym" or self._beside(mark, -1, "by", "which"):
            return None
        operator = self._beside(mark, -1, "function", *_RANKING)
        if column.yes is not None and not (
            column.kind == "number" and operator and operator.value != "count"
        ):
            return equal(column, [column.yes])
        if column.kind != "number" and (negation := self._beside(mark, -1, "not")):
            self._drop(negation)
            return self._empty(column)
        return None

    def _joined(self) -> Iterator[Condition]:
        """Values of one column are alternatives. A "not" holds for the next condition and its alternatives."""
        groups: list[tuple[bool, list[Condition]]] = []
        self._found.sort(key=lambda pair: self._position[pair[0]])
        for mark, condition in self._found:
            taken = self._all[: self._position[mark]]
            before = next((other for other in reversed(taken) if other in self.marks), None)
            negated = bool(before and before.kind == "not")
            self._drop(before if negated else None)
            since = (
                self._all[self._position[self._previous(mark)] + 1 : self._position[mark] + 1]
                if groups
                else []
            )
            either = any("or" in other.links for other in since)
            same = [
                group
                for group in groups
                if group[1][0].field is condition.field and " = " in group[1][0].words
            ]
            if (
                not negated
                and same
                and " = " in condition.words
                and (not same[-1][0] or either or "and" in mark.links)
            ):
                same[-1][1].append(condition)
            elif either and not negated:
                groups[-1][1].append(condition)
            else:
                groups.append((negated, [condition]))
        for negated, options in groups:
            joined = _any_of(options)
            yield joined.negated() if negated else joined

    def _previous(self, mark: Mark) -> Mark:
        marks = [found for found, _ in self._found]
        return marks[marks.index(mark) - 1]


def _any_of(options: list[Condition]) -> Condition:
    options = list(dict.fromkeys(options))
    if len(options) == 1:
        return options[0]
    column = options[0].field
    same = all(option.words.startswith(f"{column.name} = ") for option in options)
    words = [options[0].words, *(option.words.removeprefix(f"{column.name} = ") for option in options[1:])]
    sql = f"({' OR '.join(option.sql for option in options)})"
    return Condition(column, sql, " / ".join(words), sum(option.options for option in options) if same else 1)
