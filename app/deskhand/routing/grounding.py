"""Whether a request supports a value that the model wrote, or the model made it up."""

import re
import unicodedata
from difflib import SequenceMatcher
from math import isclose
from os.path import commonprefix
from typing import Any

from deskhand.sdk import Json
from deskhand.sdk.numbers import to_digits
from deskhand.sdk.terms import terms

_NUMBER = re.compile(r"\d*\.?\d+(?:e[-+]?\d+)?")
_SCALES = (1, 0.01, 100, 1e-3, 1e3, 1e-6, 1e6, 1e9, 60, 12)
"""Per cent, metric prefixes, and hours or years given for minutes or months."""

_STEM = 4
_CLOSE_COPY = 0.7


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def _numbers(text: str) -> set[float]:
    digits = to_digits(_fold(text))
    return {float(number) for form in (digits, digits.replace(",", "")) for number in _NUMBER.findall(form)}


class Evidence:
    """What one request says."""

    def __init__(self, request: str) -> None:
        self._request = request
        self._folded = _fold(request)
        self._terms = {*terms(request), *terms(to_digits(self._folded))}
        self._numbers = _numbers(request)
        self._initials = "".join(word[0] for word in terms(request))

    def quotes(self, value: Any) -> bool:
        """Whether the value stands in the request as it is."""
        if isinstance(value, list):
            return all(map(self.quotes, value))
        if isinstance(value, str):
            return bool(re.search(rf"(?<![a-z]){re.escape(_fold(value).strip())}(?![a-z])", self._folded))
        return type(value) in (int, float) and abs(value) in self._numbers

    def share(self, value: Any) -> float:
        """How much of the value, from 0 to 1, the request says in some form."""
        if isinstance(value, list | dict):
            parts = list(value.values()) if isinstance(value, dict) else value
            return sum(map(self.share, parts)) / max(len(parts), 1)
        if isinstance(value, bool) or value is None:
            return 0
        if not isinstance(value, str):
            return any(isclose(abs(value), n * scale) for n in self._numbers for scale in _SCALES)
        words = terms(re.sub("(?<=[a-z])(?=[A-Z])", " ", value))
        if value.strip() and self.quotes(value):
            return 1
        return sum(map(self._says, words)) / max(len(words), 1)

    def original(self, value: str) -> str | None:
        """The stretch of the request that `value` is a copy of, perhaps a faulty one."""
        request = self._request.lower()
        if len(request) != len(self._request):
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
        return self._request[start:end].strip() if alike >= _CLOSE_COPY else None

    def _says(self, word: str) -> bool:
        if word.isdecimal():
            return float(word) in self._numbers
        if word in self._terms or (1 < len(word) <= _STEM and word in self._initials):
            return True
        return any(len(commonprefix([word, term])) >= min(_STEM, max(3, len(word))) for term in self._terms)


def grounded(
    value: Any, name: str, schema: Json, required: bool, shown: list[tuple[str, Any]], evidence: Evidence
) -> Any:
    """The value as far as the request supports it, or None. `shown` are the examples' requests and values."""
    if value in ("", [], {}, None) and not required:
        return None
    is_choice = isinstance(value, bool) or "enum" in schema or "const" in schema
    if is_choice and required:
        return value
    if not shown:
        return _by_schema(value, name, schema, required, evidence)
    if is_choice:
        return value
    if not all(Evidence(request).quotes(example) for request, example in shown):
        # The examples reword this field, so only its numbers can be checked.
        numbers = _numbers(str(value))
        return value if not numbers or evidence.share(sorted(numbers)) else None
    if isinstance(value, list):
        return [kept for item in value if (kept := _copied(item, evidence)) is not None] or None
    return _copied(value, evidence)


def _copied(value: Any, evidence: Evidence) -> Any:
    if not isinstance(value, str):
        return value if evidence.share(value) else None
    if evidence.quotes(value):
        return value
    return evidence.original(value) or (value if evidence.share(value) > 0.5 else None)


def _by_schema(value: Any, name: str, schema: Json, required: bool, evidence: Evidence) -> Any:
    if isinstance(value, bool):
        return value if evidence.share(name) else None
    return value if evidence.share(value) > (0 if required else 0.3) else None
