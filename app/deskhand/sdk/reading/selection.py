"""Page numbers, as people write them."""

import re

from deskhand.sdk.errors import SkillError
from deskhand.sdk.terms import fold

_RANGE = re.compile(r"(\d{1,9})(?:(-)(\d{1,9})?)?")
_LAST_FEW = re.compile(r"last\s*(\d{1,9})")


def select_pages(wanted: str | int | list[int] | None, count: int) -> list[int]:
    """The pages that "2", "1-3,7", "5-", "last" or "last 3" name, in that order; all if none is named."""
    written = (
        ",".join(map(str, wanted)) if isinstance(wanted, list) else "" if wanted is None else str(wanted)
    )
    written = fold(written)
    written = _LAST_FEW.sub(lambda found: f"{max(1, count + 1 - int(found[1]))}-{count}", written)
    written = re.sub(r"last|end", str(count), written)
    written = re.sub(r"\s*(?:[-–—~到至]|to)\s*", "-", written).strip()
    if written in ("", "all"):
        return list(range(1, count + 1))
    numbers: dict[int, None] = {}
    for part in filter(None, re.split(r"[,;、\s]+|and", written)):
        if match := _RANGE.fullmatch(part):
            first = int(match[1])
            last = int(match[3] or count) if match[2] else first
        if not match or not 1 <= first <= last <= count:
            raise SkillError(
                "invalid_argument",
                f"There is no page {part}: the pages run from 1 to {count}.",
                "pages",
                expected=f"numbers from 1 to {count}",
                example="1-3,7",
            )
        numbers |= dict.fromkeys(range(first, last + 1))
    return list(numbers) or select_pages(None, count)
