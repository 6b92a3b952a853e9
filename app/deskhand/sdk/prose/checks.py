"""Checks on the model's prose against its source."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property

from deskhand.sdk.numbers import to_digits
from deskhand.sdk.prose.keywords import keywords
from deskhand.sdk.prose.sentences import sentences
from deskhand.sdk.terms import terms

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_SCALED = re.compile(r"\d[\d.,]{0,20}(?: (?:thousand|million|billion|trillion)|[千万亿]+)")
_NAME = re.compile(r"(?<![A-Za-zÀ-ɏ])[A-ZÀ-Þ][A-Za-zÀ-ɏ]+")
_ADDRESS = re.compile(
    r"https?://[!-~]*[A-Za-z0-9/]|(?<![A-Za-z0-9.+_-])[A-Za-z0-9.+_-]+@[A-Za-z0-9.-]*[A-Za-z]"
)
_LIST_MARK = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+", re.MULTILINE)


def unlisted(text: str) -> str:
    return _LIST_MARK.sub("", text)


def numbers(text: str) -> set[str]:
    """Digits only, so that 1,250.5 and 1.250,50 are the same number."""
    found = _NUMBER.findall(unicodedata.normalize("NFKC", unlisted(text)))
    trimmed = (re.sub(r"(?<=[.,]\d)0$|[.,]00?$", "", number) for number in found)
    return {re.sub(r"\D", "", number).lstrip("0") or "0" for number in trimmed}


def names(text: str) -> set[str]:
    """Capitalised words that do not merely begin a sentence."""
    return {
        found[0]
        for sentence in sentences(unlisted(text))
        for found in _NAME.finditer(sentence)
        if sentence[: found.start()].rstrip(" \n\"“'‘(*")[-1:] not in ("", ":", "|") and keywords(found[0])
    }


def addresses(text: str) -> set[str]:
    return set(_ADDRESS.findall(text))


class Facts:
    """The numbers, names and words that a text holds."""

    def __init__(self, text: str) -> None:
        self.keywords = set(keywords(text))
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
        return missing - self._spelled - scaled

    @cached_property
    def _spelled(self) -> set[str]:
        return self._numbers | numbers(to_digits(self._text.lower()))

    def lacks_names(self, other: str) -> set[str]:
        return {name for name in names(other) if not self.keywords.issuperset(keywords(name))}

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


def _phrases(words: list[str]) -> set[tuple[str, ...]]:
    return {tuple(words[at : at + 4]) for at in range(len(words) - 3)}
