"""Numbers from English or Chinese words, and to decimal digits."""

import re
from decimal import Context, Decimal, Inexact
from fractions import Fraction

_UNITS = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(f"{_UNITS} {_TEENS}".split())} | {
    word: 20 + 10 * index for index, word in enumerate(_TENS.split())
}
SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
SCALES |= {"十": 10, "百": 100, "千": 10**3, "万": 10**4, "亿": 10**8}
_HAN_DIGITS = str.maketrans("〇零一二两三四五六七八九", "001223456789")

_FIGURE = r"\d+(?:\.\d+)?"
_UNIT = f"(?:{_UNITS.replace(' ', '|')})\\b"
_SMALL = f"(?:(?:{_TENS.replace(' ', '|')})\\b(?:[ -]{_UNIT})?|(?:{_TEENS.replace(' ', '|')})\\b|{_UNIT})"
_SCALE = r"(?:hundred|thousand|million|billion|trillion)\b"
_ENGLISH = (
    rf"\b(?:{_SMALL}(?: point(?: {_UNIT})+)?|(?:a|{_FIGURE})(?= {_SCALE}))"
    rf"(?: {_SCALE}(?:(?: and)? {_SMALL})?)*"
)
# After a numeral, 两 is the unit of weight (二两), unless a multiplier follows it (一万两千).
_HAN = r"(?:[〇零一二三四五六七八九十百千万亿]|两(?=三?[百千万亿]))"
_CHINESE = (
    rf"(?:{_FIGURE}(?=[百千万亿])|(?<![\d一二两三四五六七八九十百千万半几少])两|{_HAN})"
    rf"(?:{_HAN}|(?<=[百千万亿])\d+)*"
)
# Two adjacent digits give a rough range (两三千, 十五六, 三四天), unless read one by one (二〇二三, 五一).
_ROUGH = re.compile(
    "[一二两三四五六七八九]{2}[十百千万亿]|十[一二三四五六七八九]{2}|[百千万][一二三四五六七八九]{2}$|"
    "^(?:一二|[二两]三|三[四五]|四五|五六|六七|七八|八九)$"
)

NUMERAL = f"{_ENGLISH}|{_CHINESE}"
"""A pattern for what `to_digits` rewrites."""


def plain(number: Decimal) -> str:
    """Without an exponent or trailing zeros."""
    text = format(number, "f")
    text = text.rstrip("0").rstrip(".") if "." in text else text
    return "0" if text == "-0" else text


def to_digits(text: str, *, decimal_point: bool = False) -> str:
    """Rewrite each number in lower-case `text` in digits. 点 is an hour, unless `decimal_point`."""
    if decimal_point:
        text = re.sub(rf"(\d+|{_CHINESE})点([\d〇零一二三四五六七八九]+)", _chinese_decimal, text)
    return re.sub(_CHINESE, lambda found: _chinese(found[0]), re.sub(_ENGLISH, _english, text))


def _total(parts: list[str]) -> Decimal:
    """Add up figures and the scales after them: a scale multiplies all smaller terms before it."""
    terms: list[Decimal] = []
    for part in parts:
        if part not in SCALES:
            terms.append(Decimal(part))
            continue
        group = []
        while terms and terms[-1] < SCALES[part]:
            group.append(terms.pop())
        terms.append((sum(group) or Decimal(1)) * SCALES[part])
    return sum(terms, Decimal(0))


def _english(found: re.Match[str]) -> str:
    parts: list[str] = []
    decimals = False
    for word in re.split("[ -]", found[0]):
        if word == "point":
            parts[-1] += "."
            decimals = True
        elif decimals and word in _WORDS:
            parts[-1] += str(_WORDS[word])
        elif word not in ("a", "and"):
            parts.append(str(_WORDS.get(word, word)))
            decimals = False
    return plain(_total(parts))


def _chinese(run: str) -> str:
    if _ROUGH.search(run):  # It has no one value, so it stays in words, which callers refuse.
        return run
    run = run.translate(_HAN_DIGITS)
    parts = re.findall(f"{_FIGURE}|.", run)
    if len(parts) == 1 and parts[0] not in SCALES:
        return run
    # In speech the last multiplier is dropped: 三万五 is 35,000.
    if len(parts) > 2 and re.fullmatch(r"\d", parts[-1]):
        parts[-1] = str(int(parts[-1]) * SCALES[parts[-2]] // 10)
    return plain(_total(parts))


def _chinese_decimal(found: re.Match[str]) -> str:
    return f"{_chinese(found[1])}.{found[2].translate(_HAN_DIGITS)}"


def decimal_text(value: Fraction, exact: bool, digits: int) -> tuple[str, bool]:
    """All the digits of an exact value that has an end; otherwise about `digits`. And whether that is all."""
    numerator, denominator = Decimal(value.numerator), Decimal(value.denominator)
    size = numerator.adjusted() - denominator.adjusted()
    context = Context(prec=max(size, 0) + 60)
    whole = context.divide(numerator, denominator)
    if exact and not context.flags[Inexact]:
        return plain(whole), True
    return plain(Context(prec=max(digits, size + 3 if exact else 0)).plus(whole)), False
