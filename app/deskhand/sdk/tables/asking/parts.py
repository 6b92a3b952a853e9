"""What a line of a question asks for, gathered from its marks."""

from dataclasses import dataclass, field, fields, replace

from deskhand.sdk.tables.asking.conditions import Conditions
from deskhand.sdk.tables.asking.fields import Field
from deskhand.sdk.tables.asking.marks import Mark
from deskhand.sdk.tables.asking.query import Condition, Group
from deskhand.sdk.tables.asking.reader import Reader

_RANKING = ("rank", "most", "end")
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
    "record",
    "columns",
)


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
    direction: str = ""
    having: str = ""
    limit: int | None = None
    chart: str = ""

    @property
    def columns(self) -> list[Field]:
        return list(dict.fromkeys(column for mark in self.numbers for column in mark.fields))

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
    taking = Conditions(reader, [replace(mark) for mark in marks])
    parts = Parts(taking.take(), compared=taking.compared, having=taking.having, limit=taking.limit)
    rest = taking.marks
    for at, mark in enumerate(rest):
        before = rest[at - 1] if at else Mark("")
        if _is_most_records(before, mark):
            parts.flags.add("most records")
        if mark.kind in ("column", "grain", "who"):
            _place(reader, parts, mark, rest[:at], rest[at + 1 :])
        elif mark.kind == "function":
            parts.functions.append(mark.value)
        elif mark.kind in _RANKING:
            parts.ranks += [] if before.kind == "most" and before.value == mark.value else [mark]
            if (
                mark.text.lower() in ("top", "bottom")
                and at + 1 < len(rest)
                and rest[at + 1].text.lower().endswith("s")
            ):
                parts.flags.add("several")
        elif mark.kind in ("direction", "chart"):
            setattr(parts, mark.kind, mark.value)
        elif mark.kind in _FLAGS:
            parts.flags.add(mark.kind)
        elif mark.kind != "by":
            raise reader.refusal("beyond", mark.text)
    # In "how much did she spend on wages", one word is the column and the other only a verb.
    if any(mark.source != "synonym" for mark in parts.numbers):
        parts.numbers = [
            mark
            for mark in parts.numbers
            if mark.source != "synonym"
            or "and" in mark.links
            or (mark is parts.numbers[0] and "and" in parts.numbers[1].links)
        ]
    return parts


def _is_most_records(first: Mark, second: Mark) -> bool:
    """ "The most orders", or 订单最多; but not "the best orders"."""
    most, counted = (first, second) if first.text.isascii() else (second, first)
    is_number = most.kind == "most" and most.text.lower() in ("most", "fewest", "least", "最多", "最少")
    return is_number and not second.links and "record" in (counted.kind, counted.value)


def _place(reader: Reader, parts: Parts, mark: Mark, earlier: list[Mark], later: list[Mark]) -> None:
    """Make a column a group, a subject or a number to compute with."""
    before = earlier[-1] if earlier else Mark("")
    chained = (
        bool(parts.groups)
        and before.kind in ("column", "grain")
        and "and" in mark.links
        and before.value == "grouped"
    )
    is_grouped = before.kind == "by" or chained
    counts = "count" in parts.functions or any(other.value == "count" for other in later)
    column = mark.fields[0] if mark.fields else None
    if column and column.is_measure and (numbers := [field for field in mark.fields if field.is_measure]):
        others = [
            other for other in (*earlier, *later) if other.kind == "column" and other.fields[0].is_measure
        ]
        ordered = any(other.kind in (*_RANKING, "sort") for other in (*earlier, *later))
        is_key = is_grouped and not ordered and (others or counts) and mark.source != "synonym"
        if not is_key and not (
            before.kind in ("which", "distinct") and mark.value not in ("sold", "spending")
        ):
            parts.numbers.append(replace(mark, fields=numbers))
            if before.value == "count" and not mark.links and mark.source != "synonym":
                parts.flags.add("counted")
            return
    group = _group(reader, mark)
    if group is None:
        parts.flags.add("record")
    elif is_grouped and not any(other.kind == "sort" for other in (*earlier, *later) if not parts.functions):
        mark.value = "grouped"
        parts.groups += [group] * (group not in parts.groups)
        if len(earlier) > 1 and earlier[-2].value == "avg" and not mark.links:
            parts.flags.add("average of groups")
    elif group not in parts.subjects:
        beside_most = before.kind == "most" or (
            later and later[0].kind == "most" and not later[0].links and not mark.text.isascii()
        )
        asked = before.kind == "which" or mark.kind == "who" or is_grouped
        first = asked or ("counted last" in parts.flags and not beside_most)
        parts.subjects.insert(0 if first else len(parts.subjects), group)
        parts.flags |= (
            {"which"} if mark.kind == "who" else {"counted last"} if beside_most and not asked else set()
        )
        parts.flags |= {"record"} if mark.value == "record" else set()


def _group(reader: Reader, mark: Mark) -> Group | None:
    table = reader.fields
    if mark.kind == "who":
        names = table.called("name") or sorted(
            table.texts, key=lambda column: -len(column.labels) if column.labels else -9999
        )
        return Group(names[0]) if names else None
    if mark.kind == "grain":
        if not table.dates:
            raise reader.refusal("no_dates", mark.text)
        return Group(reader.date([]), mark.value)
    if mark.fields[0].kind == "date":
        return Group(reader.date([column for column in mark.fields if column.kind == "date"]))
    # "Customer" is the customer's name rather than their number.
    texts = [column for column in mark.fields if column.kind == "text"] or mark.fields
    named = [column for column in texts if column.words[-1] in ("name", "名", "称")]
    return Group(
        reader.one_of(named or (texts[:1] if mark.source == "thing" or mark.value == "name" else texts), mark)
    )
