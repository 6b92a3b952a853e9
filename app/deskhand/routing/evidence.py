"""What a request says, for comparing with what the model wrote."""

import re
from collections import Counter
from difflib import SequenceMatcher
from math import isclose
from typing import Any

from deskhand.sdk.numbers import to_digits
from deskhand.sdk.terms import fold, terms

_NUMBER = re.compile(r"(?:\d+(?:\.\d+)?|(?<![\w.])\.\d+)(?:e[-+]?\d{1,3})?")
_NO_NUMBER = re.compile("一(?=[下些样起直共])")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_SCALES = (1, 0.01, 100, 1e-3, 1e3, 1e-6, 1e6, 1e9, 60, 12)
"""Per cent, metric prefixes, and hours or years given for minutes or months."""

_LARGE = 100_000
_ARTICLES = ("a", "an", "the")
_STEM = 4
_CLOSE_COPY = 0.7


def numbers_in(text: str) -> Counter[float]:
    """How often each number occurs. "1,200" may be one or two, and "1,5" a decimal."""
    digits = to_digits(_NO_NUMBER.sub("", fold(text)))
    found: Counter[float] = Counter()
    for reading in (fold(text), digits, _THOUSANDS.sub("", digits), re.sub(r"(?<=\d),(?=\d)", ".", digits)):
        found |= Counter(map(float, _NUMBER.findall(reading)))
    return found


def words_of(value: str) -> list[str]:
    """Also those of `camelCase` and "5kg"."""
    return terms(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\d)(?=[A-Za-z])", " ", value))


class Evidence:
    def __init__(self, request: str) -> None:
        self.request = request
        self.numbers = numbers_in(request)
        self._folded = fold(request)
        self._terms = {*terms(request), *terms(to_digits(self._folded))}
        self._initials = "".join(word[0] for word in terms(request))

    def quotes(self, value: Any) -> bool:
        """Whether the value stands in the request as it is."""
        if isinstance(value, list):
            return all(map(self.quotes, value))
        if isinstance(value, str) and (text := fold(value).strip()):
            return any(
                not any(
                    re.fullmatch(r"[a-z]{2}|\d\d", self._folded[max(edge - 1, 0) : edge + 1])
                    for edge in found.span()
                )
                for found in re.finditer(re.escape(text), self._folded)
            )
        return type(value) in (int, float) and abs(value) in self.numbers

    def share(self, value: str | float) -> float:
        """How much of the value, from 0 to 1, the request says in some form."""
        if not isinstance(value, str):
            return any(isclose(abs(value), number * scale) for number in self.numbers for scale in _SCALES)
        if self.quotes(value):
            return 1
        words = words_of(value)
        words = [word for word in words if word not in _ARTICLES] or words
        return sum(map(self._says, words)) / max(len(words), 1)

    def recounted(self, value: float) -> float:
        """The large number that is stated, if the model wrote it with a zero too many or too few."""
        meant = [n for n in self.numbers if n >= _LARGE and (n * 10 == value or n == value * 10)]
        return type(value)(meant[0]) if len(meant) == 1 and not self.share(value) else value

    def spelling(self, quoted: str) -> str:
        """In the request's own letter case."""
        found = re.search(re.escape(quoted.strip()), self.request, re.IGNORECASE)
        return found[0] if found and quoted not in self.request else quoted

    def rewords(self, old: Any, new: Any) -> bool:
        """Whether `new` is the text `old` with words of the request in it: "and 12?" after "5 miles"."""
        if not (isinstance(old, str) and isinstance(new, str)):
            return False
        added = set(words_of(new)) - set(words_of(old))
        return bool(added) and all(map(self._says, added))

    def original(self, value: str) -> str | None:
        """The stretch of the request that `value` is a copy of, perhaps a faulty one."""
        request = self.request.lower()
        if len(request) != len(self.request):
            return None
        matcher = SequenceMatcher(None, request, value.lower(), autojunk=False)
        blocks = [b for b in matcher.get_matching_blocks() if len(request[b.a : b.a + b.size].encode()) >= 3]
        if not blocks:
            return None
        start, end = blocks[0].a, blocks[-1].a + blocks[-1].size
        while re.fullmatch("[a-z0-9]{2}", request[max(start - 1, 0) : start + 1]):
            start -= 1
        while re.fullmatch("[a-z0-9]{2}", request[end - 1 : end + 1]):
            end += 1
        alike = 2 * sum(block.size for block in blocks) / (end - start + len(value))
        return self.request[start:end].strip() if alike >= _CLOSE_COPY else None

    def _says(self, word: str) -> bool:
        if word.isdecimal():
            return float(word) in self.numbers
        if word in self._terms or (1 < len(word) <= _STEM and word in self._initials):
            return True
        if not word.isascii():
            return word in self._folded
        return len(word) >= _STEM - 1 and any(term.startswith(word[:_STEM]) for term in self._terms)
