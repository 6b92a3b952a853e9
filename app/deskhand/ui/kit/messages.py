"""Errors and progress notes, which the host and the skills write in English, in the interface's language.

A catalogue maps each sentence to its translation, with a named gap for each value: "There is no file at
{path}." A gap named `reason` holds another such sentence. Text that the catalogue lacks stays as it is.
"""

import re
from collections.abc import Mapping
from string import Formatter

_LONGEST = 1000
"""Longer text is no message of ours, and would be slow to match."""

_catalogue: list[tuple[str, str, str]] = []
"""A sentence's longest fixed part, its pattern and its translation."""


def _precedence(sentence: str) -> tuple[bool, bool, int]:
    """A gap takes any text. So sentences that hold others come first, and then those that fix the most."""
    holds = "{reason}" in sentence
    return not holds, holds and sentence.startswith("{"), -len(re.sub(r"{\w+}", "", sentence))


def use_catalogue(translations: Mapping[str, str]) -> None:
    _catalogue.clear()
    for sentence in sorted(translations, key=_precedence):
        parts = [(fixed, gap) for fixed, gap, _, _ in Formatter().parse(sentence)]
        pattern = "".join(re.escape(fixed) + (f"(?P<{gap}>.*)" if gap else "") for fixed, gap in parts)
        telling = max((fixed for fixed, _ in parts), key=len)
        _catalogue.append((telling, rf"{pattern}(?:$|(?<=[.?]) )", translations[sentence]))


def translated(text: str) -> str:
    """The known sentences that each line of `text` begins with."""
    return text if len(text) > _LONGEST else "\n".join(map(_line, text.split("\n")))


def _line(text: str) -> str:
    for telling, pattern, translation in _catalogue:
        # Compiling every pattern would stall the window.
        if telling in text and (found := re.match(pattern, text)):
            values = {
                gap: _line(held) if gap == "reason" else held for gap, held in found.groupdict().items()
            }
            return translation.format(**values) + _line(text[found.end() :])
    return text
