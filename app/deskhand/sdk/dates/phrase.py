"""A phrase from which recognised parts are taken until nothing that matters is left."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from deskhand.sdk.errors import SkillError
from deskhand.sdk.numbers import to_digits
from deskhand.sdk.terms import fold

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
HAN_WEEKDAYS = "一二三四五六日"

MONTH = "(?:" + "|".join(f"{name.lower()}|{name[:3].lower()}" for name in MONTHS) + r"|sept)\b\.?"
"""A pattern for a month's name."""

_LONGEST = 200
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_ORDINAL = {word: value for value, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}
_SPELLINGS = {
    r"\b([ap])\.m\b\.?": r"\1m",
    r"\b(?:tmrw?|tomm?orr?ow)(?:'s)?\b": "tomorrow",
    r"\b(today|yesterday)'s\b": r"\1",
    r"\btonite\b|今[晚夜]": " tonight ",
    "([今明昨])儿?([早晨])上?": r"\1天早上",
    "([明昨])儿?[晚夜]上?": r"\1天晚上",
    "([今明昨])[日儿]": r"\1天",
    "星期|礼拜|週": "周",
    "點": "点",
}
_FILLERS = (
    r"\b(?:at|on|the|of|by|for|in|about|around|exactly|sharp|from|due|a|this|coming)\b|"
    "[的在于到从,.。!?、]|左右|大约|整|时候"
)


class Unreadable(ValueError):
    """Says why, where there is more to say than that the phrase was not understood."""


def month_number(name: str) -> int:
    return [month[:3].lower() for month in MONTHS].index(name[:3].lower()) + 1


def _ordinal(found: re.Match[str]) -> str:
    return f"{ {'twenty': 20, 'thirty': 30}.get(found[1], 0) + _ORDINAL[found[2]] }th"


def normalize(text: str) -> str:
    """Lower case, with one spelling for each word, and numbers in digits."""
    if len(text) > _LONGEST:
        raise Unreadable
    text = " ".join(fold(text).replace("’", "'").split())
    for pattern, spelling in _SPELLINGS.items():
        text = re.sub(pattern, spelling, text)
    # Before the numerals, or 周三三点 would hold thirty-three.
    text = re.sub(
        f"周([{HAN_WEEKDAYS}天])",
        lambda day: f"周 {WEEKDAYS[HAN_WEEKDAYS.index(day[1].replace('天', '日'))].lower()} ",
        text,
    )
    # "Second" is a unit too: "thirty second timer".
    ordinals = "|".join(word for word in _ORDINAL if word != "second")
    ordinals += rf"|second(?= of| {MONTH}| quarter| half)|(?:(?<=the )|(?<=the twenty[ -]))second"
    text = re.sub(rf"\b(?:(twenty|thirty)[ -])?({ordinals})\b", _ordinal, text)
    return " ".join(to_digits(text).split())


class Phrase:
    def __init__(self, normalized: str) -> None:
        self.rest = normalized

    def take(self, pattern: str) -> re.Match[str] | None:
        """Remove the first match. Chinese characters count as word boundaries."""
        if found := re.search(pattern, self.rest, re.ASCII):
            self.rest = f"{self.rest[: found.start()]} {self.rest[found.end() :]}"
        return found

    def finish(self) -> None:
        if re.sub(_FILLERS, "", self.rest, flags=re.ASCII).strip():
            raise Unreadable


@contextmanager
def refusing(text: str, field: str, expected: str, example: str) -> Iterator[None]:
    """Turn a failure to read `text`, or a date that the calendar lacks, into an error for the user."""
    try:
        yield
    except (ValueError, OverflowError) as error:
        reason = f": {error}" if isinstance(error, Unreadable) and error.args else ""
        message = f"I could not read “{text[:_LONGEST]}” as {expected}{reason}. Try “{example}”."
        raise SkillError("invalid_argument", message, field, expected, example) from error
