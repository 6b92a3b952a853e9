"""The sentences that say most about a whole document."""

import heapq
import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import TypeVar

from deskhand.sdk.prose.keywords import COMMON, keywords
from deskhand.sdk.prose.prompts import prompts_beside
from deskhand.sdk.prose.sentences import flat, length_of, sentences
from deskhand.sdk.terms import terms

T = TypeVar("T")

_WORDING = prompts_beside(__file__)
_LEANING = tuple(_WORDING["leaning"])
_ASIDE = re.compile(r"(?m)^(?:[A-Z][\w.]* ){0,2}[A-Z]\w*: |\{[^{}]*\}|\[[^][]*\]")
"""A speaker's name, a transcriber's note or a reference."""

_SECTIONS = 10
_FEW = 3
_FEWEST_KEYWORDS = 4
"""With fewer, a sentence only points at a conclusion: "That is what we concluded." """

_FULL_KEYWORDS = 10
_SAID_ONCE = 0.7
"""What a keyword is still worth, each time that a chosen sentence has used it."""


@dataclass(frozen=True)
class Sentence:
    position: int
    page: int
    text: str
    words: int
    keywords: frozenset[str]
    stands_out: bool = False
    """Whether it is one of very few that the author flags as a conclusion."""


def choose(pages: list[str], words: int) -> list[Sentence]:
    """Best first: each adds the most of the document's keywords that those before it left out."""
    found = _usable(pages)
    counts = Counter(keyword for sentence in found for keyword in sentence.keywords)
    # A word that is in more than a tenth of a long text's sentences tells them apart less.
    worth = {
        keyword: math.log(0.2 + count) * count**0.3 * min(1, math.log10((len(found) + 100) / count))
        for keyword, count in counts.items()
    }
    taken: Counter[int] = Counter()

    def section(sentence: Sentence) -> int:
        return sentence.position * _SECTIONS // len(found)

    def gain(sentence: Sentence) -> float:
        total = math.fsum(worth[keyword] for keyword in sentence.keywords)
        return total / (sentence.words + 16) * _emphasis(sentence)

    # A conclusion may share no word with the rest. Its wording marks it out as far as that is rare here.
    best = max(map(gain, found), default=0)
    conclusions, signalled = (_worded(found, _WORDING[kind]) for kind in ("conclusions", "signals"))
    bonus = {
        position: weight * best * min(1, _FEW / len(marked))
        for weight, marked in ((0.6, signalled), (1, conclusions))
        for position in marked
    }

    def cost(sentence: Sentence) -> float:
        return -(gain(sentence) + bonus.get(sentence.position, 0)) * 0.85 ** taken[section(sentence)]

    # A cost only ever rises, so a sentence that is still the cheapest once recomputed is the best.
    queue = sorted((cost(sentence), sentence.position) for sentence in found)
    chosen = []
    while queue and words > 0:
        sentence = found[heapq.heappop(queue)[1]]
        if queue and (now := cost(sentence)) > queue[0][0]:
            heapq.heappush(queue, (now, sentence.position))
            continue
        chosen.append(
            replace(sentence, stands_out=sentence.position in conclusions and len(conclusions) <= _FEW)
        )
        words -= sentence.words
        taken[section(sentence)] += 1
        for keyword in sentence.keywords:
            worth[keyword] *= _SAID_ONCE
    return chosen


def subjects(text: str, count: int) -> list[str]:
    """The words that the text uses most, each in its commonest form."""
    forms: dict[str, Counter[str]] = {}
    for term, times in Counter(terms(_ASIDE.sub("", text))).items():
        if len(term) > 2 and term.isalpha():
            for keyword in keywords(term):
                forms.setdefault(keyword, Counter())[term] = times
    return [own.most_common(1)[0][0] for own in heapq.nlargest(count, forms.values(), key=Counter.total)]


def in_order(chosen: list[Sentence]) -> list[Sentence]:
    return sorted(chosen, key=lambda sentence: sentence.position)


def key_points(chosen: list[Sentence], count: int) -> list[Sentence]:
    """One of the best of each stretch, in order. To be read alone, it has to say much that is new."""
    points: list[Sentence] = []
    told: set[str] = set()
    for run in divided(in_order(chosen), min(count, len(chosen))):
        best = sorted(run, key=chosen.index)[:_FEW]
        points.append(max(best, key=lambda s: (s.stands_out, min(len(s.keywords - told), _FULL_KEYWORDS))))
        told |= points[-1].keywords
    return points


def divided(items: list[T], count: int) -> list[list[T]]:
    """Into runs of about one size."""
    return [items[at * len(items) // count : (at + 1) * len(items) // count] for at in range(count)]


def leans(sentence: str) -> bool:
    """Whether it needs the sentence before it to be understood."""
    return sentence.lower().startswith(_LEANING)


def _worded(found: list[Sentence], phrases: list[str]) -> set[int]:
    pattern = re.compile("|".join(map(re.escape, phrases)))
    return {
        s.position for s in found if len(s.keywords) >= _FEWEST_KEYWORDS and pattern.search(s.text.lower())
    }


def _emphasis(sentence: Sentence) -> float:
    """The opening says what a document is about."""
    return (1 + 1 / (1 + sentence.position / 3)) * (0.7 if leans(sentence.text) else 1)


def _usable(pages: list[str]) -> list[Sentence]:
    """Whole sentences of prose, each once; any line at all in a document that has little prose."""
    first_page: dict[str, int] = {}
    for number, page in enumerate(pages, 1):
        for text in sentences(page):
            first_page.setdefault(flat(text), number)
    prose = [text for text in first_page if _is_prose(text)]
    texts = prose if sum(map(len, prose)) > 0.25 * sum(map(len, first_page)) else list(first_page)
    return [
        Sentence(at, first_page[text], text, length_of(text), _topics(text)) for at, text in enumerate(texts)
    ]


def _topics(text: str) -> frozenset[str]:
    return frozenset(
        keyword for keyword in keywords(_ASIDE.sub("", text)) if len(keyword) > 1 and not keyword.isdigit()
    )


def _is_prose(text: str) -> bool:
    """Not a heading, a formula, a row of figures or an entry in a list of references."""
    words = text.split()
    joining = sum(word in COMMON for word in words)
    capitals = sum(word.lstrip('[("“')[:1].isupper() for word in words)
    return (
        length_of(text) >= 6
        and sum(map(str.isalpha, text)) > 0.7 * sum(map(len, words))
        and (capitals <= 1 + len(words) / 3 or joining > len(words) / 5)
        and text[0] == text[0].upper()
        and text[0] != "["
        and text.rstrip("\"'”’)」")[-1:] in ".!。！"
        and "//" not in text
    )
