"""What the numbers and comparisons in a question do: filter rows, filter groups, or set a limit."""

import re
from collections.abc import Iterator
from decimal import Decimal

from deskhand.sdk.numbers import SCALES, plain
from deskhand.sdk.tables.asking.fields import Field
from deskhand.sdk.tables.asking.marks import NOUNS, RANKING, Mark, Row
from deskhand.sdk.tables.asking.query import Condition
from deskhand.sdk.tables.asking.reader import Reader
from deskhand.sdk.tables.asking.words import listed, stems

_FIGURE = re.compile(r"-?[\d,.]+")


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
        numbers = _range(mark, end) if end else [mark.value]
        is_worded = not _FIGURE.fullmatch((end or mark).text)
        if not operator and not end and self._is_limit(mark):
            self.limit = int(mark.value)
        elif operator and self._is_about_groups(first, last):
            for named in [other for other in row.left if other.is_measure][:1]:
                numbers = _in_scale(named.fields[0], numbers, is_worded=is_worded)
            self.having = _test(operator, numbers)
        else:
            unit = row.after(last, "share", "grain")
            is_named = bool(row.before(first, "column").is_measure or row.after(last, "column").is_measure)
            column = self._column(mark, first, unit or last, is_bare=not operator and not end)
            self._take_unit(mark, unit, column)
            self.columns.append(column)
            numbers = _in_scale(column, numbers, is_worded=is_worded)
            test = _test(operator, numbers)
            if operator and self._is_about_totals(first, column, numbers[0]):
                self.having = test
            else:
                yield from self._tests(first, self._unsigned(column, mark.value, is_named), test)
        row.take(mark)

    def _unsigned(self, column: Field, number: Decimal, is_named: bool) -> Field:
        """On a statement, "payments over 100" are below -100, and "transactions over 100" go either way."""
        if not column.is_measure or number <= 0:
            return column
        if self._reader.is_spending(column):
            return self._fields.derived(column, f"-{column.sql}")
        if not is_named and column in self._fields.called("money") and column.is_ledger:
            return self._fields.derived(column, f"abs({column.sql})")
        return column

    def _tests(self, first: Mark, column: Field, test: str) -> list[Condition]:
        """With the other columns in "maths and physics both over 80" or "maths or physics under 60"."""
        row, mark = self._row, self._row.at(first, -1)
        tests, is_either = [Condition.comparing(column, test)], "or" in mark.links
        while mark.is_joined and mark not in row.left:
            mark = row.before(mark, "column")
            if mark.is_measure and not row.before(mark, "function"):
                row.take(mark)
                tests.insert(0, Condition.comparing(mark.fields[0], test))
        return [Condition.any_of(tests)] if is_either else tests

    def _column(self, mark: Mark, first: Mark, last: Mark, *, is_bare: bool) -> Field:
        before = self._row.before(mark, "column")
        if before.source == "thing" and not mark.links and _spans(before.fields[0], mark.value):
            self._row.take(before)  # orders 1001 to 1010
            return before.fields[0]
        after = self._row.after(last, "column")
        other = self._row.after(last, "number")
        if is_bare and other.is_joined and (shared := self._row.after(other, "column")).is_measure:
            return self._reader.one_of(shared.fields)  # 2 or 3 bedrooms

        def fits(field: Field) -> bool:
            # "Orders with 3 units" are not order 3, and "sales in 3" are not sales of 3.
            is_set_off = is_bare and "place" in mark.links and field not in after.fields
            return field.kind == "number" and not (
                is_set_off and (field.is_measure or field.thing is not None)
            )

        named = self._row.take_column(first, last, fits)
        years = [field for field in self._fields if field.is_year and 1900 <= mark.value <= 2100]
        priced = self._fields.priced if "currency" in mark.links else []

        def likely(columns: list[Field]) -> list[Field]:
            return [column for column in columns if column in priced or not priced]

        # "Over 20 and under 30" names its column once.
        named = named or likely(years) or likely(self.columns[-1:] * first.is_joined)
        if not named and is_bare:
            raise self._reader.refusal("beyond", mark.text)
        elsewhere = [column for other in self._row.left if other.is_measure for column in other.fields]
        elsewhere = [column for column in dict.fromkeys(elsewhere) if column.is_measure]
        options = named or likely(elsewhere) or likely(self._fields.usual) or priced
        # In "the total salary of those over 40", no salary is anywhere near the number.
        is_loose = not named or first.links[:2] == ("of", "filler")
        if is_loose and not any(_spans(column, mark.value) for column in options):
            options = options + likely([c for c in self._fields.measures if _spans(c, mark.value)])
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

    def _is_limit(self, mark: Mark) -> bool:
        row = self._row
        if mark.value < 1 or mark.value % 1 or not any(other.kind in RANKING for other in row.all):
            return False
        ranking = row.before(mark, *RANKING)
        is_ranked = any(
            other.is_measure or other.kind in RANKING for other in row.left_before(ranking or mark)
        )
        # "The first 3 months" and 前三个月 are a stretch of time.
        if row.after(mark, "grain") and (ranking.kind == "end" or (ranking.text == "前" and not is_ranked)):
            return False
        if row.before(mark, *RANKING, "which", "list") or row.after(mark, *RANKING):
            return "place" not in mark.links
        return (not row.before(mark, "column") or "of" in mark.links) and "place" not in mark.links

    def _is_about_groups(self, first: Mark, last: Mark) -> bool:
        """Whether it is "customers with more than 3 orders", or "whose total is over 500"."""
        row = self._row
        subjects = [mark for mark in self._subjects(first) if mark.kind == "who" or _names_groups(mark)]
        if not subjects:
            return False
        counted = row.after(last, "record", "column")
        if counted.is_record and not counted.links:
            counted.kind, counted.value = "function", "count"
            return True
        column = row.before(first, "column")
        function = row.before(column or first, "function")
        is_total = column.source == "synonym" and column.value in ("spending", "sold")
        # In "the total of the customers over 40", the function is not the one that is compared.
        is_own = subjects[0] in row.left_before(function or first) or not subjects[0].text.isascii()
        return is_total or (bool(function) and is_own)

    def _subjects(self, first: Mark) -> list[Mark]:
        """What a comparison may be said of: the nouns before it or, in Chinese, after it too."""
        before = self._row.left_before(first)
        nouns = (mark for mark in self._row.left if mark.kind in NOUNS and not mark.is_measure)
        return [n for n in nouns if n in before or not (n.text.isascii() or self._row.before(n, "by"))]

    def _is_about_totals(self, first: Mark, column: Field, number: Decimal) -> bool:
        """Whether it is "days with over 8 hours", or "who worked over 200 hours", which no one row holds."""
        row = self._row
        subjects = self._subjects(first)
        asks_more = any(
            mark.kind in ("by", "share", *RANKING)
            or (mark.kind == "function" and mark.value != "count")
            or (mark.is_measure and column not in mark.fields)
            for mark in row.left
        )
        if len(subjects) != 1 or asks_more or column not in self._fields.amounts:
            return False
        [subject] = subjects
        if subject.kind == "grain":
            return bool(self._fields.dates) and not (subject.value == "day" and self._reader.date([]).unique)
        groups = self._fields.people if subject.kind == "who" else subject.fields
        if not groups or groups[0].unique or groups[0].kind == "date":
            return False
        is_past_all = not column.has(f"abs({column.usable}) >= {plain(number)}")
        return is_past_all or stems(subject.text) in listed("bills")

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


def _test(operator: str, numbers: list[Decimal]) -> str:
    written = " AND ".join(map(plain, numbers))
    return f"{'BETWEEN' if numbers[1:] else operator or '='} {written}"


def _range(start: Mark, end: Mark) -> list[Decimal]:
    """In "5 to 8k" and 一到两万, the multiplier holds for both ends."""
    low, high = start.value, end.value or Decimal(end.text)
    size = next((size for word, size in {**SCALES, "k": 1000}.items() if end.text.lower().endswith(word)), 1)
    return [low * size if low * size < high else low, high]


def _in_scale(column: Field, numbers: list[Decimal], *, is_worded: bool) -> list[Decimal]:
    """Under the heading "Revenue ($m)", "100 million" is 100, as is a 100,000,000 that no row is near."""
    if column.scale == 1 or max(map(abs, numbers)) < column.scale:
        return numbers
    is_scaled = is_worded or not column.has(f"abs({column.usable}) * 100 >= {plain(max(numbers))}")
    return [number / column.scale for number in numbers] if is_scaled else numbers


def _spans(column: Field, number: Decimal) -> bool:
    """Whether the number lies between the column's lowest and highest. In a bank's, either sign will do."""
    if column.kind != "number" or column.column.problem:
        return False
    extent = f"BETWEEN min({column.sql}) AND max({column.sql})"
    numbers = [number, -number] if column.is_ledger else [number]
    return bool(column.fetch(" OR ".join(f"{plain(each)} {extent}" for each in numbers))[0])


def _names_groups(mark: Mark) -> bool:
    return mark.kind == "column" and mark.fields[0].kind == "text" and not mark.fields[0].unique
