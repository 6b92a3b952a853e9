"""What every reader gives, and the limits that all of them keep."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from deskhand.sdk.errors import SkillError

MAX_BYTES = 1_000_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_PAGES = 10_000
MAX_PIXELS = 150_000_000
MAX_CHARACTERS = 20_000_000


@dataclass(frozen=True)
class Document:
    page_count: int
    text: Callable[[int], str]
    """Reads the page with this number, counted from 1."""

    @classmethod
    def of(cls, pages: Sequence[str]) -> "Document":
        return cls(len(pages), lambda number: pages[number - 1])


def within(amount: float, limit: int, name: str, unit: str) -> None:
    if amount > limit:
        raise SkillError("too_large", f"{name} is too large to read: the limit is {limit:,} {unit}.", "path")
