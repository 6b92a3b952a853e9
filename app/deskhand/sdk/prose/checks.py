"""Checks on the model's prose against its source."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from deskhand.sdk.numbers import to_digits
from deskhand.sdk.prose.keywords import keywords
from deskhand.sdk.prose.sentences import sentences
from deskhand.sdk.terms import terms

_NEAR = 60
"""In keywords: about a paragraph."""

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_GROUPING_SPACE = re.compile(r"(?<=\d)[ \xa0\u202f](?=\d{3}\b)")
_SCALED = re.compile(r"\d[\d.,]{0,20}(?: (?:thousand|million|billion|trillion)|[千万亿]+)")
_NAME = re.compile(r"(?<![A-Za-zÀ-ɏ])[A-ZÀ-Þ][A-Za-zÀ-ɏ]+")
_ADDRESS = re.compile(
    r"https?://[!-~]*[A-Za-z0-9/]|(?<![A-Za-z0-9.+_-])[A-Za-z0-9.+_-]+@[A-Za-z0-9.-]*[A-Za-z]"
)
_LIST_MARK = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+", re.MULTILINE)


def unlisted(text: str) -> str:
    return _LIST_MARK.sub("", text)


def numbers(text: str) -> set[str]:
    """In one spelling, so that 1,250.50 and 1.250,5 are the same number, and 1.5 is not 15."""
    return set(map(_plain, _NUMBER.findall(unicodedata.normalize("NFKC", unlisted(text)))))


def _plain(number: str) -> str:
    *groups, last = re.split("[.,]", number)
    whole, fraction = ("".join(groups), last) if groups and len(last) != 3 else ("".join([*groups, last]), "")
    return f"{whole.lstrip('0') or 0}.{fraction.rstrip('0')}".rstrip(".")


def names(text: str) -> set[str]:
    """Capitalised words that do not merely begin a sentence."""
    return {
        found[0]
        for sentence in sentences(unlisted(text))
        for found in _NAME.finditer(sentence)
        if sentence[: found.start()].rstrip(" \n\"“'‘(*")[-1:] not in ("", ":", "|")
        and keywords(found[0])
        and not _abbreviates(found[0], sentence[: found.start()])
    }


def _abbreviates(word: str, before: str) -> bool:
    """As in "neural networks (NNs)"."""
    initials = "".join(term[0] for term in terms(before)).upper()
    return before.endswith("(") and initials.endswith(word.removesuffix("s"))


def addresses(text: str) -> set[str]:
    return set(_ADDRESS.findall(text))


class Facts:
    """The numbers, names and words that a text holds."""

    def __init__(self, text: str) -> None:
        self._sequence = keywords(text)
        self.keywords = set(self._sequence)
        self._text = text
        self._numbers = numbers(text)

    def lacks_numbers(self, other: str) -> set[str]:
        """Those of the other's numbers that this text has neither in digits nor in words."""
        if not (missing := numbers(other) - self._numbers):
            return missing
        # 1.2 million is 120万: a figure with a scale after it is compared by its value.
        scaled = {
            number
            for found in _SCALED.finditer(other)
            if numbers(to_digits(found[0].replace(",", ""))) <= self._spelled
            for number in numbers(found[0])
        }
        # 1 250 is one number in French, and two in a table.
        readings = missing, numbers(_GROUPING_SPACE.sub("", other))
        return min((reading - self._spelled - scaled for reading in readings), key=len)

    @cached_property
    def _spelled(self) -> set[str]:
        return (
            self._numbers
            | numbers(to_digits(self._text.lower()))
            | numbers(_GROUPING_SPACE.sub("", self._text))
        )

    def lacks_names(self, other: str) -> set[str]:
        return {name for name in names(other) if not self.keywords.issuperset(keywords(name))}

    def misplaces_names(self, other: str, suspects: set[str]) -> set[str]:
        """Names that the other describes by one of the `suspects`, which never stands near them here.

        A model that is given passages from far apart may run two of them together.
        """
        named = {keyword for name in names(other) for keyword in keywords(name)}
        return {
            name
            for word, name in pairwise(keywords(other))
            if name in named
            and word in suspects - named
            and all(map(self._is_local, (word, name)))
            and not any(word in self._sequence[max(0, at - _NEAR) : at + _NEAR] for at in self._places[name])
        }

    def _is_local(self, keyword: str) -> bool:
        """Whether it belongs to one part of the text. A word that is used all over goes with anything."""
        places = self._places[keyword]
        most = len(places) * 3 // 4
        return any(last - first <= 4 * _NEAR for first, last in zip(places, places[most:], strict=False))

    @cached_property
    def _places(self) -> defaultdict[str, list[int]]:
        places = defaultdict(list)
        for at, keyword in enumerate(self._sequence):
            places[keyword].append(at)
        return places

    def lacks_addresses(self, other: str) -> set[str]:
        return {address for address in addresses(other) if address not in self._text}


def copies_opening(text: str, source: str) -> bool:
    """Whether nearly all of the text's phrases come from the source's first lines."""
    own = terms(text)
    phrases = _phrases(own)
    opening = _phrases(terms(source[: 3 * len(text)])[: round(1.3 * len(own))])
    return bool(phrases) and len(phrases & opening) > 0.8 * len(phrases)


def repeats(sentence: str, earlier: Iterable[str]) -> bool:
    own = set(keywords(sentence))
    return bool(own) and any(len(own.intersection(keywords(other))) > 0.85 * len(own) for other in earlier)


def stutters(sentence: str) -> bool:
    """Whether it says the same phrases twice, as a model that is out of its depth does."""
    words = terms(sentence)
    return len(_phrases(words)) < 0.87 * (len(words) - 3)


def _phrases(words: list[str]) -> set[tuple[str, ...]]:
    return {tuple(words[at : at + 4]) for at in range(len(words) - 3)}
