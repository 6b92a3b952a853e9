"""Where paragraphs and sentences begin and end, in text that may be wrapped to a page's width."""

import re
from collections.abc import Iterator
from itertools import pairwise

from deskhand.sdk.terms import UNSPACED

Span = tuple[int, int]

_LONGEST = 600
_HAN = re.compile(f"[{UNSPACED}]")
_WRAP_IN_UNSPACED = re.compile(rf"(?<=[{UNSPACED}，。；：、])\s*\n\s*(?=[{UNSPACED}])")
_SPELLED = re.compile(r"[A-Za-z\s]")
_ITEM = re.compile(r"\s*(?:[-*•·▪◦#]+|\d{1,2}[.)]|(?:[A-Z][\w.]* ){0,2}[A-Z]\w*:)\s")
"""A list's mark, a label or a speaker's name."""

_END = re.compile(r"(?<!\. )[.!?][\"'”’)\]]*(?=\s+[^\sa-z.,])|[。！？][”’」』）]*")
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|No|Fig|Art|Sec|Vol|Rev|Gen|Inc|Ltd|Co"
    r"|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|vs?|cf|ca?|pp?|al|approx|e\.g|i\.e)"
    r"|^\d{1,2})\.$"
)


def flat(text: str) -> str:
    """On one line."""
    return " ".join(_WRAP_IN_UNSPACED.sub("", text).split())


def length_of(text: str) -> int:
    """In words; three Chinese characters say about as much as two of them."""
    spaced, characters = _HAN.subn(" ", text)
    return len(spaced.split()) + round(characters * 2 / 3)


def tokens_a_word(text: str) -> float:
    """At worst: a tokenizer made for English spends a token on each digit, and nearly each other byte."""
    sample = text[:: len(text) // 20_000 + 1]
    spelled = len(_SPELLED.findall(sample))
    tokens = (spelled / 4.4 + 0.75 * (len(sample.encode(errors="replace")) - spelled)) / (len(sample) or 1)
    return max(1.45, tokens * len(text) / (length_of(text) or 1))


def tokens_for(words: int, like: str) -> int:
    """Room for about so many words, in the script that `like` is written in."""
    return 16 + round(words * min(tokens_a_word(like), 6))


def paragraph_spans(text: str) -> Iterator[Span]:
    """A line goes on in the next only if it is about as long as the page is wide."""
    lines = text.split("\n")
    widths = sorted(len(line) for line in lines if line.strip())
    full = 0.7 * widths[len(widths) * 3 // 4] if widths else 0
    start = end = 0
    for line, following in pairwise([*lines, ""]):
        end += len(line) + 1
        wrapped = following.lstrip()[:1].islower() or (max(full, 15) <= len(line) <= 200)
        if not (wrapped and line.strip() and following.strip()) or " | " in line or _ITEM.match(following):
            yield from _trimmed(text, start, end - 1)
            start = end


def sentence_spans(text: str, paragraph: Span) -> Iterator[Span]:
    start, end = paragraph
    for stop in _END.finditer(text, start, end):
        if not _ABBREVIATION.search(text[max(start, stop.end() - 9) : stop.end()].lstrip()):
            yield from _bounded(text, start, stop.end())
            start = stop.end()
    yield from _bounded(text, start, end)


def sentences(text: str) -> list[str]:
    """Each is an exact slice of `text`."""
    return [
        text[start:end]
        for paragraph in paragraph_spans(text)
        for start, end in sentence_spans(text, paragraph)
    ]


def grouped(text: str, words: int) -> Iterator[Span]:
    """Each paragraph as runs of whole sentences, of about `words` at most."""
    for paragraph in paragraph_spans(text):
        if length_of(text[slice(*paragraph)]) <= words:
            yield paragraph
        else:
            yield from packed(text, list(sentence_spans(text, paragraph)), words)


def packed(text: str, spans: list[Span], words: int) -> Iterator[Span]:
    """Neighbouring spans, joined while they stay within `words`."""
    first, length = 0, 0
    for at, span in enumerate(spans):
        more = length_of(text[slice(*span)])
        if at > first and length + more > words:
            yield spans[first][0], spans[at - 1][1]
            first, length = at, 0
        length += more
    if spans:
        yield spans[first][0], spans[-1][1]


def _bounded(text: str, start: int, end: int) -> Iterator[Span]:
    """Tables and transcripts can run on without a full stop."""
    longest = _LONGEST // 3 if _HAN.search(text, start, end) else _LONGEST
    while end - start > longest:
        cuts = (text.rfind(mark, start + longest // 3, start + longest) + 1 for mark in "\n;；，, ")
        cut = next(filter(None, cuts), start + longest)
        yield from _trimmed(text, start, cut)
        start = cut
    yield from _trimmed(text, start, end)


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    piece = text[start:end]
    if core := piece.strip():
        start += len(piece) - len(piece.lstrip())
        yield start, start + len(core)
