"""A document as the short passages that search finds."""

from deskhand.sdk.prose.headers import without_headers
from deskhand.sdk.prose.sentences import grouped, packed

WORDS = 110


def passages(pages: list[str]) -> list[tuple[int, str]]:
    """Each is a page's number and a slice of its text."""
    return [
        (number, page[start:end])
        for number, page in enumerate(without_headers(pages), 1)
        for start, end in packed(page, list(grouped(page, WORDS)), WORDS)
    ]
