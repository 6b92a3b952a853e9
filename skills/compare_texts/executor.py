"""Compares words, not lines, so that text which was only wrapped anew shows no change."""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass

from deskhand.sdk import Context, Json
from deskhand.sdk.prose.sentences import flat
from deskhand.sdk.terms import UNSPACED

from .alignment import Change, differences

_TOKEN = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+(?:['’.,][^\W{UNSPACED}]+)*|\S")
_CONTEXT = 8
_SHOWN = 200_000
_IN_REPLY = 5


@dataclass(frozen=True)
class _Text:
    text: str
    starts: list[int]
    tokens: list[str]

    @classmethod
    def of(cls, text: str) -> "_Text":
        text = unicodedata.normalize("NFC", text)
        found = list(_TOKEN.finditer(text))
        return cls(text, [token.start() for token in found] + [len(text)], [token[0] for token in found])

    def passage(self, start: int, end: int) -> str:
        return flat(self.text[self.starts[max(start, 0)] : self.starts[min(end, len(self.tokens))]])

    def words(self, start: int, end: int) -> int:
        return sum(token[0].isalnum() for token in self.tokens[start:end])


def run(args: Json, ctx: Context) -> Json:
    old, new = _Text.of(args["old"]), _Text.of(args["new"])
    changes = differences(old.tokens, new.tokens)
    return {
        "diff": _diff(old, new, changes),
        "changes": len(changes),
        "added": sum(new.words(start, end) for _, _, start, end in changes),
        "removed": sum(old.words(start, end) for start, end, _, _ in changes),
        "identical": old.text == new.text,
        "first": [[old.passage(a, b)[:120], new.passage(c, d)[:120]] for a, b, c, d in changes[:_IN_REPLY]],
    }


def _diff(old: _Text, new: _Text, changes: list[Change]) -> str:
    """Each group of nearby changes, before and after, with a few words around it."""
    groups: list[Change] = []
    for change in changes:
        if groups and change[0] - groups[-1][1] <= _CONTEXT:
            groups[-1] = (groups[-1][0], change[1], groups[-1][2], change[3])
        else:
            groups.append(change)
    mark, unit = ("\f", "page") if "\f" in new.text else ("\n", "line")
    breaks = [found.start() for found in re.finditer(mark, new.text)]
    hunks, size = [], 0
    for shown, (a, b, c, d) in enumerate(groups):
        if size > _SHOWN:
            hunks.append(f"@@ and {len(groups) - shown:,} more places @@")
            break
        before, after = old.passage(a - _CONTEXT, b + _CONTEXT), new.passage(c - _CONTEXT, d + _CONTEXT)
        hunks.append(f"@@ {unit} {bisect_right(breaks, new.starts[c]) + 1} @@\n- {before}\n+ {after}")
        size += len(hunks[-1])
    return "\n".join(hunks)
