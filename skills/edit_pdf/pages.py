"""Pages and parts of a file, as people name them."""

import re
from itertools import pairwise

from deskhand.sdk import SkillError
from deskhand.sdk.choices import split_exception
from deskhand.sdk.dates.phrase import normalize
from deskhand.sdk.reading.selection import select_pages

_FROM_END = (
    r"(?<!from )(?<!from the )\b(\d+(?:nd|rd|th)|second|next|third|fourth|fifth)[ -](?:to[ -]|from )?last"
    r"|倒数第([\d一二三四五六七八九十]+)|penultimate"
)
# In order: a rule may rely on those before it.
_SPOKEN = {
    r"\b(?:the|pages?|pp?|only)\b\.?|[第页]": " ",
    r"second(?! half)": "2",
    r"最?后(?!半)": " last ",
    r"first(?! half)|cover|前(?!半)|封面": " top ",
    "和": ",",
    "through": "to",
    r"\b(?:onwards?|on)\b": "-",
}


def _in_digits(wanted: str, count: int) -> str:
    """Page numbers for "first 3", "the last two pages", 第2页."""

    def from_end(found: re.Match[str]) -> str:
        place = re.search(r"\d+", normalize(found[1] or found[2] or ""))
        return f" {max(0, count + 1 - (int(place[0]) if place else 2))} "

    text = re.sub(_FROM_END, from_end, wanted.lower())
    for pattern, replacement in _SPOKEN.items():
        text = re.sub(pattern, replacement, text)
    half = (count + 1) // 2
    text = re.sub("first half|前半(?:部分)?", f"1-{half}", text)
    text = re.sub("(?:second|last) half|后半(?:部分)?", f"{half + 1}-", text)
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", ",".join(map(normalize, text.split(","))))
    return re.sub(r"top(?: (\d+))?", lambda found: f"1-{found[1]}" if found[1] else "1", text)


def select(wanted: str, count: int) -> list[int]:
    wanted, spared = split_exception(re.sub(r"(?i)last(?: page)? but one", "second last", wanted))
    if spared:
        unwanted = set(select(spared, count))
        return _some([number for number in select(wanted, count) if number not in unwanted])
    if found := re.search("(?i)(odd|奇数|单数)|(every other)|\\beven\\b|偶数|双数", wanted):
        rest = re.sub(
            r"(?i)-?\b(?:all|numbered|starting|in|of)\b|所有|的", " ", wanted.replace(found[0], " ")
        )
        among = select(rest, count)
        return among[::2] if found[2] else _some([n for n in among if n % 2 == bool(found[1])])
    text = re.sub(
        r"^(?:from |从)(.*)",
        lambda rest: rest[1] + "-" * rest[1].strip().isdigit(),
        _in_digits(wanted, count),
    )
    return select_pages(re.sub("^(?:every|each|everything|全部|所有|每 ?1?)$", "all", text), count)


def _some(numbers: list[int]) -> list[int]:
    if not numbers:
        raise SkillError(
            "invalid_argument", "That names no page of this file.", "pages", "page numbers", "1-3, 5"
        )
    return numbers


def parts(wanted: str, count: int) -> list[list[int]]:
    """Single pages; "every 2"; "into 3 parts"; the listed ranges; or one range and what is around it."""
    text = _in_digits(wanted, count)
    if found := re.fullmatch(r"(?:every |each |每 ?)([1-9]\d*)|every|each|single|all|每|", text):
        cuts = list(range(0, count, int(found[1] or 1)))
    elif found := re.search(
        r"([1-9]\d{0,3}) ?(?:equal )?(?:parts|files|pieces|份|个|部分)|half|半|^into ([1-9])$", text
    ):
        pieces = int(found[1] or found[2] or 2)
        cuts = [-(-count * piece // pieces) for piece in range(pieces)]
    else:
        listed = re.split(r",|;|、|\band\b", re.sub("after|at|before|from|从|开始", "", text))
        ranges = [select_pages(part, count) for part in listed if part.strip()]
        if all(len(part) == 1 for part in ranges):
            cuts = [part[0] - bool(re.match("before|from|从", text)) for part in ranges]
        elif len(ranges) == 1:
            cuts = [ranges[0][0] - 1, ranges[0][-1]]
        else:
            return ranges
    return [list(range(start + 1, end + 1)) for start, end in pairwise(sorted({0, count, *cuts}))]


def label(numbers: list[int]) -> str:
    if len(numbers) == 1:
        return f"page {numbers[0]}"
    consecutive = numbers == list(range(numbers[0], numbers[-1] + 1))
    return f"pages {numbers[0]}-{numbers[-1]}" if consecutive else f"{len(numbers)} pages"
