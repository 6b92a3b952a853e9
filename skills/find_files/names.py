"""How a file's name fits the words that were asked for."""

import fnmatch
import re
import unicodedata

from deskhand.sdk.prose.keywords import COMMON, keywords, overlap
from deskhand.sdk.terms import UNSPACED, terms

_CHINESE = re.compile(f"[{UNSPACED}]")


def is_pattern(wanted: str) -> bool:
    return "*" in wanted or "?" in wanted


def is_named(name: str, wanted: str) -> bool:
    """Every word is in the name, in any order and inflection; or the name fits a pattern such as `*.pdf`."""
    name, wanted = (unicodedata.normalize("NFKC", text).casefold() for text in (name, wanted))
    if is_pattern(wanted):
        return fnmatch.fnmatchcase(name, wanted)
    return (
        wanted in name
        or all(word in name for word in keywords(wanted) or [wanted])
        or overlap(wanted, set(keywords(name))) == 1
    )


def lacking(name: str, wanted: str) -> str:
    """The words that the name does not hold."""
    words = [word for word in terms(wanted) if word not in COMMON]
    held = [word for word in words if is_named(name, word)]
    # Chinese comes as overlapping pairs, and one that reaches into a word of the name is no word.
    taken = set(_CHINESE.findall("".join(held)))
    return " ".join(word for word in words if word not in held and taken.isdisjoint(word))
