"""Unknown words that code can place by their letters or their neighbours."""

import re
from difflib import get_close_matches

from deskhand.sdk.tables.asking.marks import Mark, Row
from deskhand.sdk.tables.asking.query import Condition
from deskhand.sdk.tables.asking.reader import Reader
from deskhand.sdk.tables.asking.words import tokens
from deskhand.sdk.tables.sql import literal

_OFTEN_MISTYPED = {"total": "sum", "average": "avg"}


def by_spelling(reader: Reader, row: Row, mark: Mark) -> list[Mark] | None:
    """What stands in for the mark, if anything does."""
    if mark.source == "synonym":
        return [] if _only_describes(row, mark) else None
    found = _shortened_column(reader, row, mark) or _part_of_values(reader, mark) or _mistyped(reader, mark)
    return [found] if found else None


def _only_describes(row: Row, mark: Mark) -> bool:
    """Whether it is the score in "maths score", where the column is Maths."""
    if mark.is_joined:
        return False
    after = row.at(mark, 1)
    beside = (
        row.all if mark.value in ("score", "sold") else [row.at(mark, -1), *[after] * (not after.is_joined)]
    )
    return any(other.is_measure for other in beside)


def _shortened_column(reader: Reader, row: Row, mark: Mark) -> Mark:
    """班 for 班级, "rainfall" for rain_mm; after a number, "minutes" for runtime_min."""
    if len(mark.text) == 1 and row.before(mark, "by", "which"):
        found = [column for column in reader.fields if column.name.startswith(mark.text)]
    elif row.before(mark, "number"):
        unit = mark.text.lower()[:3]
        found = [
            c
            for c in reader.fields.measures
            if unit in (word[:3] for word in tokens(f"{c.name} {c.column.unit}"))
        ]
    else:
        word = mark.text.lower()
        found = [
            column
            for column in reader.fields
            if " " not in word
            and any(len(part) > 3 and word.startswith(part) for part in tokens(column.name)[:1])
        ]
        found = [column for column in found if column.is_measure]
    return Mark("column", None, found, mark.text, source="part") if len(found) == 1 else Mark()


def _part_of_values(reader: Reader, mark: Mark) -> Mark:
    """Patel in Ana Patel, or uber in UBER TRIP 4471."""
    is_spaced = mark.text.isascii()
    if len(mark.text) < 2 + is_spaced:
        return Mark()
    root = re.sub("(?<=[^s]{3})s$", "", mark.text) if is_spaced else mark.text
    words = r"\W+".join(map(re.escape, root.split()))
    pattern = literal(rf"(?i)\b{words}(?:e?s)?\b" if is_spaced else f"(?i){words}")
    tests = {column: f"regexp_matches({column.sql}, {pattern})" for column in reader.fields.texts}
    found = [Condition.of(column, test, [f"…{root}…"]) for column, test in tests.items() if column.has(test)]
    return (
        Mark("value", {found[0].field: Condition.any_of(found)}, [found[0].field], mark.text)
        if found
        else Mark()
    )


def _mistyped(reader: Reader, mark: Mark) -> Mark:
    """Never a value: Austria is not a mistyped Australia."""
    typed = " ".join(tokens(mark.text))
    options = {word: Mark("function", function, text=word) for word, function in _OFTEN_MISTYPED.items()}
    for column in reader.fields:
        options[" ".join(tokens(column.name))] = Mark("column", None, [column], column.name, source="name")
    begun = [name for name in options if len(typed) > 3 and typed.isascii() and name[:1] == typed[0]]
    close = get_close_matches(typed, begun, 2, 0.8)
    if len(close) != 1:
        return Mark()
    reader.notes.append(reader.say("took", mark.text, options[close[0]].text))
    return options[close[0]]
