"""What the numbers and comparisons in a question do: filter rows, filter groups, or set a limit."""

from collections.abc import Iterator
from decimal import Decimal

from deskhand.sdk.numbers import plain
from deskhand.sdk.tables.asking.fields import Field
from deskhand.sdk.tables.asking.marks import RANKING, Mark, Row
from deskhand.sdk.tables.asking.query import Condition
from deskhand.sdk.tables.asking.reader import Reader
from deskhand.sdk.tables.asking.words import stems


class Comparisons:
    def __init__(self, reader: Reader, row: Row) -> None:
        self._reader, self._fields, self._row = reader, reader.fields, row
        self.columns: list[Field] = []
        """Those that were compared with a number."""

        self.having = ""
        self.limit: int | None = None

    def take_number(self, mark: Mark) -> Iterator[Condition]:
        row = self._row
        end = row.take_range_end(mark)
        operator, first, last = row.take_comparison(mark, end or mark)
        test = f"{operator or '='} {plain(mark.value)}"
        if end:
            test = f"BETWEEN {plain(mark.value)} AND {plain(end.value or Decimal(end.text))}"
        if not operator and not end and self._is_limit(mark):
            self.limit = int(mark.value)
        elif operator and self._is_about_groups(first, last):
            self.having = test
        else:
            unit = row.after(last, "share", "grain")
            column = self._column(mark, first, unit or last, is_bare=not operator and not end)
            self._take_unit(mark, unit, column)
            self.columns.append(column)
            if column.is_measure and mark.value > 0 and self._reader.is_spending(column):
                column = self._fields.derived(column, f"-{column.sql}")
            yield from (Condition.comparing(each, test) for each in (*self._chained(first), column))
        row.take(mark)

    def _column(self, mark: Mark, first: Mark, last: Mark, *, is_bare: bool) -> Field:
        before = self._row.before(mark, "column")
        if before.source == "thing" and not mark.links and _spans(before.fields[0], mark.value):
            self._row.take(before)  # orders 1001 to 1010
            return before.fields[0]
        after = self._row.after(last, "column")

        def fits(field: Field) -> bool:
            # "Orders with 3 units" are not order 3, and "sales in 3" are not sales of 3.
            is_set_off = is_bare and "place" in mark.links and field not in after.fields
            return field.kind == "number" and not (
                is_set_off and (field.is_measure or field.thing is not None)
            )

        named = self._row.take_column(first, last, fits)
        years = [field for field in self._fields if field.is_year and 1900 <= mark.value <= 2100]
        # "Over 20 and under 30" names its column once.
        named = named or years or self.columns[-1:] * first.is_joined
        if not named and is_bare:
            raise self._reader.refusal("beyond", mark.text)
        elsewhere = [column for other in self._row.left if other.is_measure for column in other.fields]
        options = named or list(dict.fromkeys(elsewhere)) or self._fields.usual
        # In "the total salary of those over 40", no salary is anywhere near the number.
        is_loose = not named or first.links[:2] == ("of", "filler")
        if is_loose and not any(_spans(column, mark.value) for column in options):
            options = options + [column for column in self._fields.measures if _spans(column, mark.value)]
        return self._reader.one_of(options)

    def _take_unit(self, mark: Mark, unit: Mark, column: Field) -> None:
        """Nothing is converted, so the unit has to be the column's own."""
        if unit.kind == "share":
            fits = column.has(f"{column.usable} > 1")
        else:
            is_age = unit.value == "year" and column in self._fields.called("age")
            fits = not unit or is_age or set(stems(unit.text)) <= set(stems(column.name))
        if not fits:
            raise self._reader.refusal("beyond", f"{mark.text} {unit.text}")
        self._row.take(unit)

    def _chained(self, first: Mark) -> Iterator[Field]:
        """The other columns in "maths and physics both over 80"."""
        row, column = self._row, self._row.at(first, -1)
        while "and" in column.links and column not in row.left:
            column = row.before(column, "column")
            if column.is_measure and not row.before(column, "function"):
                row.take(column)
                yield column.fields[0]

    def _is_limit(self, mark: Mark) -> bool:
        row = self._row
        if mark.value < 1 or mark.value % 1 or not any(other.kind in RANKING for other in row.all):
            return False
        if row.before(mark, *RANKING, "which", "list") or row.after(mark, *RANKING):
            return "place" not in mark.links
        return (not row.before(mark, "column") or "of" in mark.links) and "place" not in mark.links

    def _is_about_groups(self, first: Mark, last: Mark) -> bool:
        """Whether it is "customers with more than 3 orders", or "whose total is over 500"."""
        row = self._row
        subjects = [mark for mark in row.left_before(first) if mark.kind == "who" or _names_groups(mark)]
        if not subjects:
            return False
        counted = row.after(last, "record", "column")
        if counted.is_record and not counted.links:
            counted.kind, counted.value = "function", "count"
            return True
        column = row.before(first, "column")
        function = row.before(column or first, "function")
        is_total = column.source == "synonym" and column.value in ("spending", "sold")
        return is_total or (bool(function) and subjects[0] in row.left_before(function))

    def take_against_column(self, mark: Mark) -> Iterator[Condition]:
        """As in "stock below the reorder level", or "salary above the average"."""
        row = self._row
        function = row.after(mark, "function")
        other = row.after(function or mark, "column")
        if function.value not in ("avg", "median") and (function or not other):
            return
        row.take(function, other)
        named = row.take_column(mark, mark, lambda field: field.is_measure or field.kind == "date")
        if function:
            column = self._reader.one_of(named or other.fields or self._fields.usual)
            right = other.fields[0] if other else column
            sql = f"(SELECT {function.value}({right.usable}) FROM data)"
            words = self._reader.say(function.value, right.name)
        else:
            right = other.fields[0]
            column = self._reader.one_of(
                named or [field for field in self._fields.measures if field is not right]
            )
            sql, words = right.usable, right.name
        if column.kind != right.kind or column.kind == "text":
            raise self._reader.refusal("beyond", mark.text)
        row.take(mark)
        yield Condition(column, f"{column.usable} {mark.value} {sql}", f"{column.name} {mark.value} {words}")


def _spans(column: Field, number: Decimal) -> bool:
    """Whether the number, of either sign, lies between the column's lowest and highest."""
    if column.kind != "number" or column.column.problem:
        return False
    extent = f"BETWEEN min({column.sql}) AND max({column.sql})"
    return bool(column.fetch(f"{plain(number)} {extent} OR {plain(-number)} {extent}")[0])


def _names_groups(mark: Mark) -> bool:
    return mark.kind == "column" and mark.fields[0].kind == "text" and not mark.fields[0].unique
