"""The small words by which clauses and follow-ups hang together."""

import re
from collections.abc import Iterable
from functools import cache

from deskhand import paths
from deskhand.registry.loading import read_yaml
from deskhand.sdk import Json


@cache
def grammar() -> Json:
    return dict(read_yaml(paths.bundled("resources") / "grammar.yaml"))


def any_of(words: Iterable[str]) -> str:
    """A pattern. Chinese has no spaces, so only English words must stand alone."""
    return "|".join(rf"\b{word}\b" if word.isascii() else word for word in words)


def operation(words: str) -> str | None:
    """Words that open with an operator, with its sign: "multiply by 3" is "* 3". None for others."""
    joints = any_of([*grammar()["sequence"], *grammar()["conjunction"]])
    for sign, operator in grammar()["operators"].items():
        if found := re.match(rf"(?:(?:{joints}|now),? ?)?(?:{any_of(operator)}) ?", words, re.IGNORECASE):
            return f"{sign} {words[found.end() :]}"
    return None
