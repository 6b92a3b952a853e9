"""The sentences that say most about a whole document."""

import heapq
import math
from collections import Counter
from dataclasses import dataclass

from deskhand.sdk.prose.keywords import keywords
from deskhand.sdk.prose.sentences import flat, length_of, sentences

_SECTIONS = 10
_SAID_ONCE = 0.35
"""What a keyword is still worth, each time that a chosen sentence has used it."""


@dataclass(frozen=True)
class Sentence:
    position: int
    page: int
    text: str
    words: int
    keywords: frozenset[str]


def choose(pages: list[str], words: int, signals: list[str]) -> list[Sentence]:
    """Best first: each adds the most of the document's keywords that those before it left out."""
    found = _usable(pages)
    counts = Counter(keyword for sentence in found for keyword in sentence.keywords)
    worth = {keyword: math.log(0.5 + count) for keyword, count in counts.items()}
    taken: Counter[int] = Counter()

    def section(sentence: Sentence) -> int:
        return sentence.position * _SECTIONS // len(found)

    def cost(sentence: Sentence) -> float:
        gain = math.fsum(worth[keyword] for keyword in sentence.keywords) / (sentence.words + 8) ** 0.8
        return -gain * emphasis[sentence.position] * 0.85 ** taken[section(sentence)]

    signalled = [any(signal in sentence.text.lower() for signal in signals) for sentence in found]
    # Such wording marks a sentence out only as far as it is rare in this document.
    boost = 1 + min(4.0, 8 / max(1, sum(signalled)))
    emphasis = [(boost if flag else 1) * (1 + 1 / (1 + at / 3)) for at, flag in enumerate(signalled)]
    # A cost only ever rises, so a sentence that is still the cheapest once recomputed is the best.
    queue = sorted((cost(sentence), sentence.position) for sentence in found)
    chosen: dict[str, Sentence] = {}
    while queue and words > 0:
        sentence = found[heapq.heappop(queue)[1]]
        if queue and (now := cost(sentence)) > queue[0][0]:
            heapq.heappush(queue, (now, sentence.position))
            continue
        chosen[sentence.text] = sentence
        words -= sentence.words
        taken[section(sentence)] += 1
        for keyword in sentence.keywords:
            worth[keyword] *= _SAID_ONCE
    return list(chosen.values())


def in_order(chosen: list[Sentence]) -> list[Sentence]:
    return sorted(chosen, key=lambda sentence: sentence.position)


def _usable(pages: list[str]) -> list[Sentence]:
    """Whole sentences of prose, each once; any line at all in a document that has little prose."""
    first_page: dict[str, int] = {}
    for number, page in enumerate(pages, 1):
        for text in sentences(page):
            first_page.setdefault(flat(text), number)
    prose = [text for text in first_page if _is_prose(text)]
    texts = prose if sum(map(len, prose)) > 0.25 * sum(map(len, first_page)) else list(first_page)
    return [
        Sentence(
            at,
            first_page[text],
            text,
            length_of(text),
            frozenset(k for k in keywords(text) if not k.isdigit()),
        )
        for at, text in enumerate(texts)
    ]


def _is_prose(text: str) -> bool:
    letters = sum(map(str.isalpha, text))
    return (
        length_of(text) >= 6
        and letters > 0.7 * len(text.replace(" ", ""))
        and text[0] == text[0].upper()
        and text.rstrip("\"'”’)」")[-1:] in ".!。！"
        and "://" not in text
    )
