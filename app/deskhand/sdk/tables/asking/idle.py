"""Words that change nothing in a query: the rows' own name, and the verb that links them to a condition.

That the model adds no condition for a word is not enough to drop it. It must also stand where those do.
"""

import re

from deskhand.sdk.tables.asking.marks import RANKING, Mark, Row


def idle_word(question: str, row: Row, mark: Mark) -> list[Mark] | None:
    """What stands in for the word, if it is one of those."""
    before, after = row.at(mark, -1), row.at(mark, 1)
    words = re.sub(" (?:up|out)$", "", mark.text).split()
    is_name = mark.text[0].isupper() and bool(before)
    if len(words) > 2 or is_name or mark.source == "record" or "place" in mark.links:
        return None
    if before.kind == "number" and before.text + mark.text in question and mark.text.isascii():  # over 1m
        return None
    # As in "population density" and "urgent orders". In "how many passengers flew", the verb is no such part.
    ends_compound = before.is_measure and not mark.links and row.at(before, -1).value != "count"
    begins_compound = after.kind in ("record", "column", "value") and not after.links
    if begins_compound or (ends_compound and not mark.text.endswith("ed")):
        return None
    leads_on = after.kind in ("value", "period", "number", "compare", "most") and "of" not in after.links
    is_head = before.value == "count" or before.kind in ("which", "list", "number", "share", "much", *RANKING)
    is_plural = words[0].endswith("s")
    if len(words) == 2:  # how many visitors arrived in May
        return [Mark("record", text=words[0])] if is_plural and leads_on else None
    if is_head or is_plural:
        return [Mark("record", text=mark.text)]
    # How much did the campaign raise? What did we charge?
    has_subject = not mark.links and before.kind in ("value", "column")
    has_subject |= bool(re.search(rf"(?i)\b(?:i|we|you|they|he|she) {re.escape(mark.text)}", question))
    return [] if leads_on or (has_subject and re.search(r"(?i)\b(?:did|does|do)\b", question)) else None
