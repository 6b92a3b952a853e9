"""Splitting names and questions into comparable words, and the wording in `wording.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import Stemmer

from deskhand.sdk.dates.phrase import MONTHS
from deskhand.sdk.terms import UNSPACED

WORDING = tomllib.loads(Path(__file__).with_name("wording.toml").read_text("utf-8"))

TOKEN = re.compile(rf"[{UNSPACED}]|[0-9]+|[^\W\d_{UNSPACED}]+|[<>!]=|[-<>=≥≤%+&~–、$€£¥*×÷]|(?<= )/")
"""Chinese goes character by character, so a phrase is a run of tokens in either language."""

Key = tuple[str, ...]

_STEMMER = Stemmer.Stemmer("english")
_MONTHS = {name[:3].lower(): name.lower() for name in MONTHS} | {"sept": "september"}


def folded(text: str) -> str:
    """Lower case and without accents, at the same length, so that positions hold for both."""
    if text.isascii():
        return text.lower()
    return "".join(unicodedata.normalize("NFD", c)[0].lower()[0] if c < "\u1100" else c for c in text)


def stem(token: str) -> str:
    return str(_STEMMER.stemWord(_MONTHS.get(token, token)))


def tokens(text: str) -> Key:
    return tuple(TOKEN.findall(folded(unicodedata.normalize("NFKC", text))))


def stems(text: str) -> Key:
    return tuple(map(stem, tokens(text)))


def phrases(listed: str) -> list[str]:
    return re.split(r",\s+", listed.strip())


def listed(kind: str) -> list[Key]:
    """The stems of each phrase in one of the lists under `columns`."""
    return [stems(phrase) for phrase in phrases(WORDING["columns"][kind])]


def holds(whole: Key, part: Key) -> bool:
    return any(whole[start : start + len(part)] == part for start in range(len(whole)))


@dataclass(frozen=True)
class Labels:
    """What the user reads, in their language."""

    language: str

    def __call__(self, key: str, *values: object) -> str:
        return str(WORDING["labels"].get(self.language, WORDING["labels"]["en"])[key]).format(*values)

    def listed(self, items: Iterable[object], most: int = 20) -> str:
        names = [str(item)[:60] for item in items]
        return ("、" if self.language == "zh" else ", ").join(names[:most] + ["…"] * (len(names) > most))
