"""Choosing pages, and copying them to a new file."""

import re
from collections.abc import Iterator
from itertools import pairwise

import pikepdf

from deskhand.sdk.dates.phrase import normalize
from deskhand.sdk.reading.selection import select_pages

Results = Iterator[tuple[str, pikepdf.Pdf]]
"""Each new file, with a word for its name."""


def _in_digits(wanted: str, count: int) -> str:
    """Page numbers for "first 3", "the last two pages", 第2页."""
    text = re.sub(r"\b(?:the|pages?|pp?|from|only)\b\.?|[第页]", " ", wanted.lower().replace("second", "2"))
    text = re.sub("最?后", " last ", text).replace("前", " first ").replace("和", ",").replace("through", "to")
    text = ",".join(re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", normalize(part.replace("first", "top"))) for part in text.split(","))
    text = re.sub(r"top(?: (\d+))?", lambda found: f"1-{found[1]}" if found[1] else "1", text)
    return re.sub(r"last (\d+)", lambda found: f"{max(1, count + 1 - int(found[1]))}-{count}", text)


def select(wanted: str, count: int) -> list[int]:
    if found := re.search("(?i)(odd|奇数|单数)|even|偶数|双数", wanted):
        return select_pages(list(range(1 if found[1] else 2, count + 1, 2)) or "2", count)
    return select_pages(re.sub("^(?:every|each|全部|所有|每1?)$", "all", _in_digits(wanted, count)), count)


def parts(wanted: str, count: int) -> list[list[int]]:
    """Single pages; "every 2"; the listed ranges; or, for one page or range, that and what is around it."""
    everything = list(range(1, count + 1))
    text = _in_digits(wanted, count)
    if found := re.fullmatch(r"(?:every|each|single|all|每)? ?(?:(?<=[a-z每] )|(?<=每))([1-9]\d*)|every|each|single|all|每|", text):
        size = int(found[1] or 1)
        return [everything[start : start + size] for start in range(0, count, size)]
    if re.search("half|半", text):
        return [part for part in (everything[: (count + 1) // 2], everything[(count + 1) // 2 :]) if part]
    ranges = [select_pages(part, count) for part in re.split(r",|;|、|\band\b", re.sub("after|at", "", text)) if part.strip()]
    if all(len(part) == 1 for part in ranges):
        cuts = sorted({0, count, *(part[0] for part in ranges)})
    elif len(ranges) == 1:
        cuts = sorted({0, ranges[0][0] - 1, ranges[0][-1], count})
    else:
        return ranges
    return [everything[start:end] for start, end in pairwise(cuts)]


def label(numbers: list[int]) -> str:
    if len(numbers) == 1:
        return f"page {numbers[0]}"
    consecutive = numbers == list(range(numbers[0], numbers[-1] + 1))
    return f"pages {numbers[0]}-{numbers[-1]}" if consecutive else f"{len(numbers)} pages"


def pick(source: pikepdf.Pdf, numbers: list[int]) -> pikepdf.Pdf:
    """A new file, since deleting a page from the old one leaves its content behind any link to it."""
    result = pikepdf.new()
    result.add_pages_from(source, [number - 1 for number in numbers])
    result.remove_unreferenced_resources()
    return result


def merge(sources: list[pikepdf.Pdf]) -> pikepdf.Pdf:
    result = pikepdf.new()
    for source in sources:
        result.add_pages_from(source)
    return result
