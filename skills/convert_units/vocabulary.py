"""Quantities and units as people write them, in pint's terms."""

import re
import tomllib
import unicodedata
from fractions import Fraction
from pathlib import Path
from typing import Any

from deskhand.sdk import SkillError
from deskhand.sdk.numbers import to_digits

from .registry import UNITS, PintError

_DATA = tomllib.loads(Path(__file__).with_name("units.toml").read_text("utf-8"))
_NAMES = {spelling: name for name, spellings in _DATA["names"].items() for spelling in spellings}
_AMOUNT = r"(?<![\w/^.*])(?:\d+ \d+/[1-9]\d*|\d+/[1-9]\d*|\d*\.?\d+(?:e[-+]?\d{1,2}\b)?)"
_PER_HUNDRED = r" ?(?:/|per) ?100 ?(?:km|kilomet\w+|公里)"
_SPOKEN = {
    r"(?<=\d)(?<!\b0),(?=\d{3}\b)": "",
    r"(?<=\d),(?=\d)": ".",
    _PER_HUNDRED: "/hundred_km",
    r"^(?:minus |negative |负|零下|−)": "-",
    r"^(华氏|摄氏)(.+)度$": r"\2\1度",
    r"(\d+) and a half": r"\1.5",
    r"^(?:an? |1 )?half(?: of)?(?: an?\b)?|^半": "0.5 ",
    r"^(?:(\d) |an? )?quarters?(?: of)?(?: an?\b)?": r"0\1/4 ",
    r"^(?:(\d) |an? )?thirds?(?: of)?(?: an?\b)?": r"0\1/3 ",
    r"^0/": "1/",
    r"^(\S+) (?:of )?an? ": r"\1 ",
    r"^an? ": "1 ",
    r"^(\d+)个?(\D+)半$|^(\d+)个半(\D+)$": r"\1\3.5\2\4",
    r"^(\d+)米(\d{1,2})$": r"\1.\2米",
    r"^(\d+) ?(?:'|ft|foot|feet) ?(\d+)$": r"\1 foot \2 inch",
}

for _definition in _DATA["definitions"]:
    UNITS.define(_definition)


def _tidy(text: str) -> str:
    text = unicodedata.normalize("NFKC", re.sub("(?<=\\d)(?=[¼-¾⅐-⅞])", " ", text))
    return " ".join(text.translate(str.maketrans("⁄’′”", "/''\"")).split()).strip("?。")


def take_ingredient(text: str) -> tuple[str, str, Any]:
    """The text without the ingredient that it ends in, that ingredient, and its density."""
    found = (
        (match, grams)
        for pattern, grams in _DATA["ingredients"].items()
        if (match := re.search(f"(?i)(?: of |的| )?({pattern})$", text))
    )
    if best := min(found, key=lambda pair: pair[0].start(), default=None):
        return text[: best[0].start()], best[0][1], UNITS.Quantity(Fraction(str(best[1])), "gram/cup")
    return re.sub(r" of (?!an? )\D+$", "", text), "", None


def _name(written: str) -> str:
    """pint's name for one unit. Lower case is tried first, unless only the capitals make sense."""
    lower = written.lower()
    if re.fullmatch("[kKMGT]b", written):
        return written.replace("K", "k") + "it"
    if re.fullmatch("[kKMG]Bps", written):
        return f"({_name(written[:2])}/second)"
    if re.fullmatch("N[ ·-]?m|newton[ -]met(?:er|re)s?", written):
        return "(newton*meter)"
    if written == "Cal":
        return "kilocalorie"
    if lower in _NAMES:
        return f"({_NAMES[lower]})"
    if scale := re.fullmatch(r"(?:degrees?|deg|°) ?(.+)|(.+) degrees?", lower):
        return _name(scale[1] or scale[2])
    for power, pattern in (
        (2, r"(?:square |sq\.? |平方)(.+)|(.+?)(?: squared|\^?2)"),
        (3, r"(?:cubic |cu\.? |立方)(.+)|(.+?)\^?3"),
    ):
        if found := re.fullmatch(pattern, written, re.I):
            return f"({_name(found[1] or found[2])}**{power})"
    if "/" in written:
        return "(" + "/".join(_name(part.strip()) for part in written.split("/")) + ")"
    words = (
        [written]
        if re.fullmatch("M[A-Z]?(?:Hz|Wh?|J|N|V)", written)
        else [lower, written, lower.removeprefix("us ")]
    )
    for word in (word.replace(" ", "_").replace("-", "_") for word in words):
        if word.isidentifier() and UNITS.parse_unit_name(word):
            return word
    raise KeyError(written)


def unit(written: str, field: str) -> Any:
    written = re.sub(r"^(?:to|in|into) (?=\S)|^个|^多少|\.$", "", _tidy(written))
    written = re.sub(r"^每(小时|分钟|秒)(.+)", r"\2/\1", written)
    written = re.sub(_PER_HUNDRED, "/hundred_km", written)
    try:
        return UNITS.Unit(_name(re.sub(r" (?:per|an?) |每", "/", written)))
    except (KeyError, PintError):
        message = (
            f"I don't know the unit “{written}”. Currencies are not converted."
            if written
            else "The unit is missing."
        )
        raise SkillError("invalid_argument", message, field, "a unit of measure", "km") from None


def terms(quantity: str) -> list[tuple[Fraction, str]]:
    """Each amount with its unit as written: "5 feet 9 inches" has two. A bare unit is one of it."""
    # Only words are put in lower case: Mb is not MB. The 千 of 千克 belongs to the unit.
    text = re.sub(r"\b(?!Cal\b)[A-Z][a-z]{2,}|^An? ", lambda word: word[0].lower(), _tidy(quantity))
    parts = re.split("(千[克米瓦卡焦帕]|^零下)", text)
    text = "".join(part if at % 2 else to_digits(part, decimal_point=True) for at, part in enumerate(parts))
    for pattern, replacement in _SPOKEN.items():
        text = " ".join(re.sub(pattern, replacement, text).split())
    sign = -1 if text.startswith("-") else 1
    text = text.lstrip("-+ ")
    _, *parts = re.split(f"({_AMOUNT})", text if re.match(_AMOUNT, text) else f"1 {text}", flags=re.ASCII)
    return [
        (sign * sum(map(Fraction, amount.split()), Fraction(0)), written.strip(" ,-").removesuffix(" and"))
        for amount, written in zip(parts[::2], parts[1::2], strict=True)
    ]
