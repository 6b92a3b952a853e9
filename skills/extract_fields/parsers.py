"""The kinds of value that code finds better than a model does. Each is an exact slice of the text."""

import re
from collections.abc import Callable, Iterator

from deskhand.sdk.dates.phrase import MONTH
from deskhand.sdk.tables.figures import CURRENCY

Span = tuple[int, int]
Parser = Callable[[str, str], list[Span]]
"""Takes the text and the user's time zone."""

_FIGURE = (
    r"\d{1,3}(?:,\d\d(?=,\d\d)){0,6}(?:[,.' \xa0]\d{3}){1,6}(?:[.,]\d{1,4})?(?!\d)|\d{1,18}(?:[.,]\d{1,4})?"
)
_SIZE = r"(?: ?(?:million|billion|bn|[kKmMB])\b|[万亿])?"
_MINUS = r"(?:(?<![\w.])-)?"
_UNIT = rf"(?:{CURRENCY}|dollars?|euros?|yuan)(?![A-Za-z]| ?\d{{1,3}}[.,])|[美欧日港]?元|块钱?"
_AMOUNT = (
    rf"{_MINUS}(?<![A-Za-z])(?:{CURRENCY}|人民币) ?-?(?:{_FIGURE}){_SIZE}元?"
    rf"|{_MINUS}(?<![\d.,])(?:{_FIGURE}){_SIZE} ?(?:{_UNIT})"
)
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?\b"
_HAN = r"[\d〇零一二三四五六七八九十]"
_DATE = (
    r"(?<![\w.])(?:\d{4}([-/.])[01]?\d\1[0-3]?\d|[0-3]?\d([-/.])[0-3]?\d\2(?:19|20)\d\d"
    r"|[0-3]?\d/[0-3]?\d/\d\d)(?!\d|\.\d)"
    rf"|(?:{_HAN}{{4}} ?年 ?)?{_HAN}{{1,2}} ?月 ?{_HAN}{{1,3}} ?[日号]"
    rf"|\b{_DAY}[ -](?:of )?(?=[A-Z])(?i:{MONTH})(?:,?[ -]\d{{4}}\b)?"
    rf"|\b(?=[A-Z])(?i:{MONTH}) (?:{_DAY}(?:,? \d{{4}}\b)?|\d{{4}}\b)"
)
_LETTERS = r"\w\u00c0-\u052f"
"""With accents, Greek and Cyrillic. Chinese is left out, since no space sets it off from an address."""

_EMAIL = (
    rf"(?<![{_LETTERS}.+'-])[{_LETTERS}][{_LETTERS}.+'-]{{0,63}}"
    rf"@(?:[{_LETTERS}-]{{1,63}}\.){{1,8}}[A-Za-z]{{2,}}"
)
_URL = rf"\b(?:https?://|www\.)(?:[!#-&*-;=?@~{_LETTERS}]|\([{_LETTERS}%,-]*\)|\[\w*\](?==))+"
_MANY_DIGITS = re.compile(r"(?:\d[-\s.()（）/–]{0,3}){7,}")
_AROUND = 20


def _matching(pattern: str) -> Parser:
    def find(text: str, zone: str) -> list[Span]:
        matches = re.finditer(pattern, text, re.ASCII)
        return [(found.start(), found.start() + len(found[0].rstrip(".,;:!?"))) for found in matches]

    return find


def _phones(text: str, zone: str) -> list[Span]:
    """A number without a country code is tried as one of the user's country, the USA, Britain and China."""
    from babel.core import get_global
    from phonenumbers import Leniency, PhoneNumberMatcher

    # The matcher is slow, so it reads only around runs of digits.
    stretches: list[Span] = []
    for digits in _MANY_DIGITS.finditer(text):
        start = max(0, digits.start() - _AROUND)
        start = stretches.pop()[0] if stretches and stretches[-1][1] >= start else start
        stretches.append((start, digits.end() + _AROUND))

    def matches(region: str, leniency: int) -> Iterator[Span]:
        for start, end in stretches:
            for number in PhoneNumberMatcher(text[start:end], region, leniency):
                yield start + number.start, start + number.end

    regions = dict.fromkeys([get_global("zone_territories").get(zone, "US"), "US", "GB", "CN"])
    spans = [span for region in regions for span in matches(region, Leniency.VALID)]
    # Numbers that no exchange has, such as the 555 of examples, if they are laid out as phone numbers are.
    possible = matches("US", Leniency.POSSIBLE)
    spans += [span for span in possible if re.fullmatch(r"\+.*|.*\d{3}[-. ]\d{4}", text[slice(*span)])]
    dates = {start for start, _ in _matching(_DATE)(text, zone)}
    kept: list[Span] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start not in dates and (not kept or start >= kept[-1][1]):
            kept.append((start, end))
    return kept


_PHONE = r"(?:(?:tele|cell ?)?phones?|mobiles?|tel|contact(?= n))(?: numbers?)?"
_MONEY = r"(?:dollar |money )?amounts?(?: of money)?|prices?|costs?|money|totals?"
_PARSERS: dict[str, Parser] = {
    r"e-?mails?(?: address(?:es)?)?|(?:电子)?(?:邮箱|邮件)(?:地址)?": _matching(_EMAIL),
    f"{_PHONE}|(?:联系)?(?:电话|手机)(?:号码?)?": _phones,
    r"urls?|links?|web ?sites?|web address(?:es)?|网址|链接": _matching(_URL),
    r"dates?|日期": _matching(_DATE),
    f"{_MONEY}|金额|价格|费用|总[额价计]|合计": _matching(_AMOUNT),
}


def parser_for(field: str) -> tuple[Parser | None, bool]:
    """The parser for a field's kind, and whether it means all of that kind: "dates", not "due date"."""
    name = re.sub(r"^(?:all |the |every )+|^所有的?", "", field.lower().replace("_", " ").strip())
    for pattern, parser in _PARSERS.items():
        if re.search(rf"(?<![a-z])(?:{pattern})(?: due| paid)?$", name):
            return parser, bool(re.fullmatch(pattern, name)) and not re.match("total|总|合计", name)
    return None, False
