"""Telling the user's own words from the passages that they pasted or quoted."""

import re
from collections.abc import Sequence

from deskhand.routing.query import Handle
from deskhand.sdk.language import language_of

LONG_PASSAGE = 200
"""From this many characters on, what follows an instruction is material, and routing does not read it."""

_LONGEST_REQUEST = 700
_QUOTED = re.compile(
    r"```\w*\n(.+?)```|\"([^\"]+)\"|“([^”]+)”|「([^」]+)」|‘([^’]+)’|(?<!\w)'(.+?)'(?!\w)", re.DOTALL
)
_SLASHED = re.compile(r"(?<![!-~])[!-~]*[/\\][!-~]*")
_LEAD_IN = re.compile(r":\s+|：\s*|\n\s*")
_SENTENCE_END = re.compile(r"[.?!]\s+|[。？！]")


def split_passage(text: str, *, instruction_last: bool = False) -> tuple[str, str]:
    """The user's own words, and the long passage that they pasted, if any."""
    if instruction_last:
        passage, _, words = text.rpartition("\n")
        if len(passage) >= LONG_PASSAGE and len(words) < LONG_PASSAGE:
            return words.strip(), passage.strip()
        return split_passage(text)
    breaks = [_LEAD_IN, _SENTENCE_END] if len(text) > _LONGEST_REQUEST else [_LEAD_IN]
    for pattern in breaks:
        found = pattern.search(text, 1, LONG_PASSAGE)
        if found and len(text) - found.end() >= LONG_PASSAGE and not _only_references(text[found.end() :]):
            return text[: found.end()].strip(), text[found.end() :].strip()
    if len(text) > _LONGEST_REQUEST and not _only_references(text):
        return text[:LONG_PASSAGE], text
    return text, ""


def own_words(text: str) -> str:
    """The part of a message that is surely the user's own, and so can grant a path or an address."""
    words, passage = split_passage(text)
    return "" if passage == text else words


def spoken_language(text: str) -> str | None:
    """The language of the user's own words. Paths, addresses and `/commands` have none."""
    return language_of(_SLASHED.sub(" ", split_passage(text)[0]))


def _only_references(text: str) -> bool:
    """A list of paths or addresses is long, yet it is no passage."""
    words = text[:20_000].split()
    return sum(len(word) for word in words if "/" in word or "\\" in word) > 0.7 * sum(map(len, words))


def short_passages(text: str, references: Sequence[Handle]) -> list[Handle]:
    passages = [found[found.lastindex or 0] for found in _QUOTED.finditer(text)]
    lead_in = _LEAD_IN.search(text)
    if lead_in and (rest := text[lead_in.end() :]):
        outside = _QUOTED.sub("", rest)
        quoted_before = any(found.start() < lead_in.start() for found in _QUOTED.finditer(text))
        if not quoted_before and len(outside) > len(rest) / 2 and not _only_references(rest):
            passages = [rest]
    typed = {handle.typed for handle in references}
    return [Handle("text", passage, typed=passage) for passage in passages if passage.strip() not in typed]
