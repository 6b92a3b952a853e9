"""Words that point at something else in the chat: "it", "that summary", "the second one"."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TypeVar

from deskhand import paths
from deskhand.registry.loading import read_yaml
from deskhand.sdk.numbers import to_digits
from deskhand.sdk.terms import terms

T = TypeVar("T")


@cache
def _words() -> dict[str, list[str]]:
    return dict(read_yaml(paths.bundled("resources") / "pointing.yaml"))


def _any_of(*kinds: str) -> str:
    words = sorted((word for kind in kinds for word in _words()[kind]), key=len, reverse=True)
    return "|".join(rf"(?<![a-z]){word}s?(?![a-z])" if word.isascii() else word for word in words)


@cache
def _ordinal() -> re.Pattern[str]:
    english = rf"(?:{'|'.join(_words()['ordinals'])}|last|\d+(?:st|nd|rd|th))\b"
    return re.compile(
        rf"(?:(?:\bthe |^(?=\w+\W*$)|\b(?=\w+ one\b)){english}|(?:\bnumber |\bno\. ?|#|^(?=\d+\W*$))\d++"
        rf"|第 ?\d++|最后(?=那|1|的|\W*$)[那1]*+) ?+个?+(?!\d|{_any_of('parts')})"
    )


def position(words: str) -> int | None:
    """The index that an ordinal in `words` stands for; -1 is the last."""
    # "one" is a noun here, unless it follows "number".
    spelled = re.sub(r"(?<!number )\bone\b", "ONE", words.lower().strip())
    if not (found := _ordinal().search(to_digits(spelled).lower())):
        return None
    if "last" in found[0] or "最后" in found[0]:
        return -1
    if digits := re.search(r"\d+", found[0]):
        return int(digits[0][:9]) - 1 if int(digits[0][:9]) else None
    return _words()["ordinals"].index(found[0].split()[-1])


def pointed_at(words: str, items: Sequence[T]) -> T | None:
    index = position(words)
    return items[index] if index is not None and items and index < len(items) else None


def points(words: str) -> bool:
    """Whether `words` hold a pronoun or an ordinal."""
    return bool(re.search(_any_of("pronouns"), words.lower())) or position(words) is not None


def in_place_of_pronoun(words: str, value: str) -> str:
    return re.sub(_any_of("pronouns"), lambda found: value, words, count=1, flags=re.IGNORECASE)


def without_references(words: str) -> str:
    """What `words` say of their own: nothing, for "your last answer" or "the second one"."""
    return re.sub(_any_of("pronouns", "generic", "ordinals"), " ", words.lower())


def is_reference(words: str) -> bool:
    """Whether `words` are a pronoun, with nothing of their own: "that", "this result"."""
    return bool(re.search(_any_of("pronouns"), words.lower())) and not terms(without_references(words))


def leads_away(words: str, place: str) -> bool:
    """Whether `words` give `place` as an origin or a purpose, and so not as a destination."""
    lead_in = rf"(?:{_any_of('away')}) ?(?:(?:{_any_of('determiners')}) )?"
    return bool(re.search(lead_in + re.escape(place.lower()), words.lower()))
