"""A receipt is written for a terminal too, so it repeats some of what the window shows as cards."""

import operator
import re
from collections.abc import Sequence
from itertools import takewhile

from deskhand.assistant.results import records, string, tables_of
from deskhand.calls import Call
from deskhand.sdk import Json

_ITEM = re.compile(r"(?:-|\d+\.) .*")
_TABLE = re.compile(r"^\|.*\|$\n?", re.MULTILINE)
_DIFF = re.compile(r"^(`{3,})diff\n.*?^\1$", re.MULTILINE | re.DOTALL)
_TELLING_CHARS = 20


def card_text(data: Json, receipt: str) -> str:
    """The text that gets a card: a document's pages, or prose that the receipt does not hold in full."""
    if pages := records(data, "pages", "text"):
        return "\n\n".join(page["text"] for page in pages)
    text = string(data, "text")
    return "" if len(text.strip()) <= len(receipt) and text.strip()[-200:] in receipt else text


def _without_opening(receipt: str, text: str) -> str:
    opening = text[:2000].strip()
    first_words = opening[:_TELLING_CHARS].split("\n")[0]
    start = receipt.rfind(f"\n{first_words}") if opening else -1
    if start < 0:
        return receipt
    rest = receipt[start + 1 :]
    same = sum(1 for _ in takewhile(bool, map(operator.eq, rest, opening)))
    return receipt[:start].rstrip() + rest[same:].lstrip(".… ")


def without_repeats(receipt: str, calls: Sequence[Call]) -> str:
    for data in (call.data for call in calls):
        receipt = _without_opening(receipt, card_text(data, receipt))
        if tables_of(data):
            receipt = _TABLE.sub("", receipt)
        if string(data, "diff"):
            receipt = _DIFF.sub("", receipt)
        listed = [
            item[field]
            for key, field in (("files", "path"), ("results", "url"))
            for item in records(data, key, field)
        ]
        if listed:
            endings = (*listed[:100], "…")
            lines = receipt.split("\n")
            receipt = "\n".join(
                line for line in lines if not (_ITEM.fullmatch(line) and line.endswith(endings))
            )
    return receipt.strip()
