"""The words that carry a text's meaning."""

from functools import lru_cache
from pathlib import Path

import Stemmer

from deskhand.sdk.terms import terms

COMMON = frozenset(Path(__file__).with_name("common_words.txt").read_text("utf-8").split())


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    # A stemmer may not be shared between threads, and costs little to make.
    stem: str = Stemmer.Stemmer("english", 0).stemWord(word)
    return stem


def keywords(text: str) -> list[str]:
    """Search terms, stemmed, without the commonest words."""
    return [_stem(term) for term in terms(text) if term not in COMMON]


def is_english(text: str) -> bool:
    """Judged by its share of the commonest words, so a phrase may be too short to tell."""
    words = terms(text[:5000])
    return sum(word in COMMON and len(word) > 1 and word.isascii() for word in words) > len(words) / 6


def overlap(text: str, source: set[str], ignored: frozenset[str] = frozenset()) -> float:
    """The share of the text's keywords that are among those of a source. `ignored` ones do not count."""
    own = set(keywords(text)) - ignored
    return len(own & source) / len(own) if own else 0.0
