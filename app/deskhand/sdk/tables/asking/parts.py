"""What a line of a question asks for, gathered from its marks."""

from dataclasses import dataclass, field, fields, replace
from itertools import pairwise

from deskhand.sdk.tables.asking.conditions import Conditions
from deskhand.sdk.tables.asking.fields import SYNONYMS, Field
from deskhand.sdk.tables.asking.marks import NOUNS, RANKING, Mark, Row
from deskhand.sdk.tables.asking.query import Condition, Group
from deskhand.sdk.tables.asking.reader import Reader
from deskhand.sdk.tables.asking.words import listed, stems

_FLAGS = (
    "which",
    "list",
    "distinct",
    "duplicate",
    "share",
    "apart",
    "spread",
    "sort",
    "much",
    "trend",
    "columns",
)
_QUALITIES = ("temperature", "age", "price", "pay", "duration", "distance", "height", "weight")
_NUMEROUS = ("most", "fewest", "least", "最多", "最少")


@dataclass
class Parts:
    conditions: list[Condition] = field(default_factory=list)
    functions: list[str] = field(default_factory=list)
    numbers: list[Mark] = field(default_factory=list)
    """Columns to compute with."""

    subjects: list[Group] = field(default_factory=list)
    """Other columns, named without "by". The one that is asked for comes first."""

    groups: list[Group] = field(default_factory=list)
    ranks: list[Mark] = field(default_factory=list)
    compared: list[Field] = field(default_factory=list)
    flags: set[str] = field(default_factory=set)
    """Those of `_FLAGS` that were said, and:

    - record: the rows were named, as in "orders".
    - most records: "the most orders".
    - several: "the top customers".
    - units: a column of numbers is what is counted, as in "how many hours".
    - by date: "the latest", which is the highest date whatever else is named.
    - mean of totals: "average monthly spending".
    """

    direction: str = ""
    having: str = ""
    limit: int | None = None
    chart: str = ""

    @property
    def columns(self) -> list[Field]:
        return list(dict.fromkeys(column for mark in self.numbers for column in mark.fields))

    def has(self, *flags: str) -> bool:
        """Any of them."""
        return not self.flags.isdisjoint(flags)

    def amended(self, later: "Parts") -> "Parts":
        """With whatever a later line says anew: "and for travel?" replaces the condition on that column."""
        changed = {part.name: value for part in fields(self) if (value := getattr(later, part.name))}
        anew = {condition.field for condition in later.conditions}
        changed["conditions"] = [c for c in self.conditions if c.field not in anew] + later.conditions
        changed["flags"] = self.flags | later.flags
        if later.functions and not later.ranks and not self.subjects and not self.limit:
            changed["ranks"] = []
        if later.ranks and not later.functions and not self.ranks and not self.groups:
            changed["functions"] = []
        return replace(self, **changed)


def gather(reader: Reader, marks: list[Mark]) -> Parts:
    row = Row([replace(mark) for mark in marks])
    _name_people(reader, row)
    taking = Conditions(reader, row)
    parts = Parts(taking.take())
    parts.compared, parts.having = taking.comparisons.columns, taking.comparisons.having
    parts.limit = taking.comparisons.limit
    _Gathering(reader, Row(row.left), parts).run()
    if any(_spans_rows(row, mark) for mark in row.all) and not all(s.field.unique for s in parts.subjects):
        raise reader.refusal("beyond", reader.question)
    if parts.limit and _sums_up_ranked(row):
        raise reader.refusal("beyond", reader.question)
    _separate_clauses(reader, row, {mark: condition.field for mark, condition in taking.found}, parts)
    return parts


def _name_people(reader: Reader, row: Row) -> None:
    """In "the top 3 people", a person with several rows counts once."""
    people = reader.fields.people
    if (
        any(mark.kind in (*RANKING, "duplicate", "which") for mark in row.all)
        and len(people) == 1
        and not people[0].unique
    ):
        for mark in row.all:
            if mark.kind == "record" and mark.text.lower() in ("people", "person", "人"):
                mark.kind, mark.value, mark.fields, mark.source = "column", "record", people, "name"


def _separate_clauses(reader: Reader, row: Row, tested: dict[Mark, Field], parts: Parts) -> None:
    """In "the total of North and the average of South", each function has conditions of its own."""
    functions = [mark for mark in row.left if mark.kind in ("function", "rank")]
    marks = [mark for mark in row.all if mark in tested or mark in functions]
    for cut, (last, first) in enumerate(pairwise(marks), 1):
        clauses = marks[:cut], marks[cut:]
        left, right = ({tested[mark] for mark in clause if mark in tested} for clause in clauses)
        is_whole = left and right and all(set(clause) & set(functions) for clause in clauses)
        between = row.all[row.all.index(last) + 1 : row.all.index(first) + 1]
        is_break = left & right or any("and" in mark.links for mark in between)
        if not (is_whole and is_break and (last in tested) != (first in tested)):
            continue
        if len({mark.value for mark in functions}) > 1 or not right <= left or len(parts.columns) > 1:
            raise reader.refusal("clauses")
        parts.flags.add("apart")


def _sums_up_ranked(row: Row) -> bool:
    """As in "the sum of the 5 largest". "The total sales of the top 3 customers" lists each of them."""
    for first, second in pairwise(row.all):
        is_few = "number" in (first.kind, second.kind) and (first.kind in RANKING or second.kind in RANKING)
        if is_few and first.text.isascii() and "of" in first.links:
            functions = {mark.value for mark in row.left_before(first) if mark.kind == "function"}
            return row.at(first, -1).value == "sum" or not functions <= {"sum", "count"}
    return False


def _spans_rows(row: Row, mark: Mark) -> bool:
    """Who bought both A and B, only A, or no A cannot be told from single rows."""
    is_none = row.at(mark, -1).text.lower() in ("no", "never", "没有")
    return (mark.kind == "value" and "across" in mark.links) or (
        is_none and (mark.kind == "value" or mark.is_measure)
    )


class _Gathering:
    def __init__(self, reader: Reader, row: Row, parts: Parts) -> None:
        self._reader, self._row, self._parts = reader, row, parts
        self._kinds = {mark.kind for mark in row.all}
        self._grouped: list[Mark] = []
        self._counted: list[Group] = []

    def run(self) -> None:
        parts, row = self._parts, self._row
        for mark in row.all:
            if mark.kind in NOUNS:
                self._place(mark)
            elif mark.kind == "function":
                parts.functions.append(mark.value)
            elif mark.kind in RANKING:
                parts.ranks += [] if row.before(mark, "most").value == mark.value else [mark]
                if (after := row.after(mark, "column")).text == mark.text and after.fields[0].kind == "date":
                    parts.flags.add("by date")
                if mark.text.lower() in ("top", "bottom") and row.at(mark, 1).text.endswith("s"):
                    parts.flags.add("several")
            elif mark.kind in ("direction", "chart"):
                setattr(parts, mark.kind, mark.value)
            elif mark.kind in _FLAGS:
                parts.flags.add(mark.kind)
            elif mark.kind != "by":
                raise self._reader.refusal("beyond", mark.text)
            elif row.at(mark, 1).kind not in NOUNS and any(c.values[1:] for c in parts.conditions):
                parts.flags.add("apart")  # how much did Ana and Tom each spend
        parts.subjects += self._counted
        if parts.functions.count("count") > 1 and not parts.having:  # how many in May, and how many in June
            parts.flags.add("apart")
        self._choose_numbers()
        for mark in row.all:
            self._check_operand(row.at(mark, -1), mark)

    def _choose_numbers(self) -> None:
        parts, row = self._parts, self._row
        if any(mark.is_joined for mark in parts.numbers):
            return
        named = [mark for mark in parts.numbers if mark.source != "synonym"]
        ranked = [mark for mark in row.all if len(parts.ranks) == 1 and self._is_ranked(mark)]
        is_told = any(mark.kind == "by" for mark in row.all)
        if ranked and not is_told and any(set(mark.fields).isdisjoint(ranked[0].fields) for mark in named):
            # "The salary of the oldest" is read off that row.
            if parts.functions or not all(s.field.unique and not s.grain for s in parts.subjects):
                raise self._reader.refusal("beyond", ranked[0].text)
            parts.numbers = [mark for mark in parts.numbers if mark.text == ranked[0].text]
            parts.flags.add("which")
        else:
            # In "how much did she spend on wages", one word is the column and the other only a verb.
            parts.numbers = named or parts.numbers

    def _is_ranked(self, mark: Mark) -> bool:
        """Whether it is the age in "the highest age" or 年龄最大."""
        is_noun = mark.is_measure and (mark.source != "synonym" or mark.value in _QUALITIES)
        rank = self._row.before(mark, "rank") if not mark.links else Mark()
        return is_noun and bool(rank or (not mark.text.isascii() and self._row.after(mark, "rank")))

    def _check_operand(self, operator: Mark, mark: Mark) -> None:
        """What follows "total", "average" or "highest" has to be a number, or something to count."""
        parts = self._parts
        is_summed = operator.kind == "function" and operator.value != "count"
        if mark.links or parts.numbers or mark.kind not in ("column", "record"):
            return
        is_text = mark.kind == "column" and mark.fields[0].kind == "text"
        is_thing = mark.is_record and mark.text.lower() != "time"
        if is_summed and mark.text.endswith("s") and (mark.is_record or is_text):
            self._count_instead(operator, mark)
        elif is_text and not is_thing and (is_summed or operator.text.lower() in ("highest", "lowest")):
            raise self._reader.refusal("not_numbers", mark.fields[0].name)

    def _count_instead(self, function: Mark, things: Mark) -> None:
        """As in "total tickets" and "average orders per day". "Total orders" may be their worth too."""
        parts, table = self._parts, self._reader.fields
        money = table.meaning("money") or table.priced or table.measures * (things.source == "verb")
        if things.text.lower() in ("payments", "purchases") or parts.ranks or parts.having:
            return
        if function.value == "sum":
            parts.functions.insert(0, "count")
            parts.numbers = [Mark("column", fields=money, source="name")] if money else []
        elif function.value == "avg" and parts.groups:
            parts.functions.append("count")

    def _place(self, mark: Mark) -> None:
        """Make a column a number to compute with, a group or a subject."""
        parts, before = self._parts, self._row.at(mark, -1)
        is_grouped = before.kind == "by" or (before in self._grouped and "and" in mark.links)
        if mark.is_measure and not self._is_key(mark, before, is_grouped):
            if before.is_measure and self._row.is_range_end(mark):  # columns Jan to Mar
                raise self._reader.refusal("range", mark.text)
            # A ratio, unless it is "the price per unit".
            is_unit = mark.fields[0] in self._reader.fields.called("quantity")
            if before.text.lower() == "per" and any(c.adds_up or not is_unit for c in parts.columns):
                raise self._reader.refusal("beyond", f"{before.text} {mark.text}")
            parts.numbers.append(
                replace(mark, fields=[column for column in mark.fields if column.is_measure])
            )
            if before.value == "count" and not mark.links and mark.source != "synonym":
                parts.flags.add("units")
            return
        is_numerous = self._is_numerous(mark)
        if mark.is_record and not is_grouped:
            parts.flags |= {"record", "most records"} if is_numerous else {"record"}
        group = self._group(mark, is_grouped)
        if group is None or group in (*parts.groups, *parts.subjects):
            return
        if is_grouped and ("sort" not in self._kinds or parts.functions):
            self._grouped.append(mark)
            parts.groups.append(group)
            if self._is_mean_of_totals(mark):
                parts.flags.add("mean of totals")
        elif is_grouped or before.kind == "which" or mark.kind == "who":
            parts.subjects.insert(0, group)
            parts.flags.add("which")
        else:
            (self._counted if is_numerous else parts.subjects).append(group)

    def _is_mean_of_totals(self, group: Mark) -> bool:
        """As in "average monthly sales" or "hours per week", but not "the average order per month"."""
        row = self._row
        is_rate = group.kind == "grain" and row.at(group, -1).text.lower() not in ("by", "each", "按", "各")
        is_of_rows = any(mark.is_record for mark in row.all)
        if stems(group.text) in listed("bills") and row.at(group, -1).text.lower() == "per":
            return True
        columns = {
            column for mark in row.all if mark.is_measure for column in mark.fields if column.is_measure
        }
        is_rate = is_rate and not is_of_rows and columns <= set(self._reader.fields.amounts)
        return is_rate or (row.at(group, -2).value == "avg" and not group.links)

    def _is_key(self, mark: Mark, before: Mark, is_grouped: bool) -> bool:
        """Whether a column of numbers tells groups apart, as in "salary by age" but not "top 5 by salary"."""
        if before.kind in ("which", "distinct"):
            return mark.value not in ("sold", "spending")
        if before.text.lower() == "per" and mark.fields[0].adds_up and self._parts.numbers:
            return False
        computed = any(
            other.value == "count" or (other.is_measure and other is not mark) for other in self._row.all
        )
        return (
            is_grouped
            and computed
            and mark.source != "synonym"
            and self._kinds.isdisjoint((*RANKING, "sort"))
        )

    def _is_numerous(self, mark: Mark) -> bool:
        """Whether it is the orders in "the most orders" or 订单最多."""
        most = self._row.at(mark, -1 if mark.text.isascii() else 1)
        return most.text.lower() in _NUMEROUS and not (mark if mark.text.isascii() else most).links

    def _group(self, mark: Mark, is_grouped: bool) -> Group | None:
        reader, table = self._reader, self._reader.fields
        is_each_row = mark.kind == "record" or (mark.is_record and mark.fields[0].unique)
        if is_each_row and is_grouped and "avg" in self._parts.functions:  # the average per order
            return None
        if mark.kind == "record":
            if not is_grouped:
                return None
            if stems(mark.text) not in SYNONYMS["name"] or not table.called("name"):
                raise reader.doubt("unknown", table.names, mark.text)
        if mark.kind in ("who", "record"):
            names = table.people or table.texts
            return Group(reader.one_of(names)) if names else None
        if mark.kind == "grain":
            if not table.dates:
                raise reader.refusal("no_dates", mark.text)
            return Group(reader.date([]), mark.value)
        if mark.fields[0].kind == "date":
            return Group(reader.date([column for column in mark.fields if column.kind == "date"]))
        # "Customer" is the customer's name rather than their number.
        options = [column for column in mark.fields if column.kind == "text"] or mark.fields
        named = [column for column in options if column.words[-1] in ("name", "名", "称")]
        is_loose = mark.source == "thing" or mark.value == "name"
        return Group(options[0] if is_loose and not named else reader.one_of(named or options, mark))
