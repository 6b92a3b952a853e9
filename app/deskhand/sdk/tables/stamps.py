"""Dates as they stand in cells."""

import re

from deskhand.sdk.dates.phrase import MONTH, MONTHS

ZONE = r"(?:Z| ?UTC|[+-]\d\d:?\d\d)$"
"""Cut off before reading: a time counts as the clock showed it."""

_TIME = re.compile(
    rf"(?P<gap>,? |T)\d\d?:\d\d(?P<seconds>:\d\d(?P<fraction>\.\d+)?)?(?P<half> ?[AaPp][Mm])?(?:{ZONE}|$)"
)
_DAYS = {
    r"\d{4}([-/.])\d\d?\1\d\d?": r"%Y\1%m\1%d",
    r"\d{4}([-/])\d\d": r"%Y\1%m",
    r"\d{4}年\d\d?月\d\d?([日号]?)": r"%Y年%m月%d\1",
    r"\d{4}年\d\d?月": "%Y年%m月",
    r"\d\d?\.\d\d?\.\d{4}": "%d.%m.%Y",
    r"[0-3]\d\.[01]\d\.\d\d": "%d.%m.%y",
    r"\d\d?([-/])\d\d?\1\d{4}": r"{0}\1{1}\1%Y",
    r"\d\d?([-/])\d\d?\1\d\d": r"{0}\1{1}\1%y",
    r"\d\d?([- ])(%[bB]\.?,?)\1\d{4}": r"%d\1\2\1%Y",
    r"\d\d?([- ])(%[bB])\1\d\d": r"%d\1\2\1%y",
    r"(%[bB]\.?) \d\d?(,?) \d{4}": r"\1 %d\2 %Y",
    r"(%[bB])([- ])\d{4}": r"\1\2%Y",
}


def formats(cell: str) -> tuple[str, str] | None:
    """The strptime formats of `cell` with the day first and with the month first. Most are the same."""
    if not re.search(r"\d\D+\d|[A-Za-z].*\d{4}", cell):
        return None
    clock = ""
    if found := _TIME.search(cell):
        cell = cell[: found.start()]
        clock = found["gap"] + ("%I:%M" if found["half"] else "%H:%M") + (":%S" if found["seconds"] else "")
        clock += (".%n" if found["fraction"] else "") + re.sub(r"\w+", "%p", found["half"] or "")
    cell = re.sub(
        f"(?i)\\b{MONTH}",
        lambda name: re.sub(
            r"\w+", "%B" if name[0].title() in MONTHS and len(name[0]) > 3 else "%b", name[0]
        ),
        cell,
    )
    for pattern, template in _DAYS.items():
        if day := re.fullmatch(pattern, cell, re.ASCII):
            form = day.expand(template) + clock
            return form.format("%d", "%m"), form.format("%m", "%d")
    return None
