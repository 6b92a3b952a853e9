"""Words of a query that are also words of a label: Max, Will and May are first names too."""

import re

from deskhand.sdk.dates.phrase import MONTH
from deskhand.sdk.tables.asking.fields import Field, Fields
from deskhand.sdk.tables.asking.marks import Mark
from deskhand.sdk.tables.asking.words import stems

_WAGES = [stems("salary"), stems("wage")]


def is_part_of_label(fields: Fields, mark: Mark, line: str, start: int, end: int) -> bool:
    """Whether the word from `start` to `end`, which was read as `mark`, rather means some of the rows."""
    typed, before = line[start:end], line[:start]

    def holders(word: str) -> set[Field]:
        return {column for column in fields.texts if word.lower() in column.label_words}

    if mark.source == "synonym":  # On a statement, "salary" is a description.
        return stems(typed) in _WAGES and not fields.called("pay") and bool(holders(typed))
    if len(typed) < 3 or mark.kind in ("value", "column", "function"):
        return False
    if mark.kind in ("period", "rank", "verb") or typed.lower() == "will":
        if re.search(r"(?i)\b(?:did|does) $", before) or re.match("['’]s", line[end:]):
            return bool(holders(typed))
        partner = re.search(r"\b([A-Z]\w+) (?:and|or) $", before)
        if partner and not re.fullmatch(MONTH, partner[1].lower()) and holders(partner[1]) & holders(typed):
            return True
    is_capitalised = typed.istitle() and not line.istitle() and bool(re.search(r"[\w,] $", before))
    return is_capitalised and mark.kind not in ("period", "weekday", "grain") and bool(holders(typed))
