"""Running headers, footers and page numbers."""

import re
from collections import Counter

_EDGE = 3
_NUMBER = re.compile(r"\d{1,9}")
_FURTHEST_PAGE = 999
"""A higher number that rises page by page may be an invoice's, and is worth more than a clean passage."""


def without_headers(pages: list[str]) -> list[str]:
    """Blank out the lines that recur at the top or bottom of pages, unchanged but for the page's number."""
    split = [page.split("\n") for page in pages]
    edges = [_edges(lines, number) for number, lines in enumerate(split)]
    counts = Counter(form for edge in edges for form in set().union(*edge.values()))
    needed = max(2, min(5, (len(pages) + 1) // 2))
    cleaned = []
    for page, lines, edge in zip(pages, split, edges, strict=True):
        for at, forms in edge.items():
            # A whole sentence that recurs is content, unless it is on most pages.
            least = max(needed, 3, len(pages) // 2) if lines[at].rstrip().endswith((".", "。")) else needed
            if any(counts[form] >= least for form in forms):
                lines[at] = ""
        cleaned.append("\n".join(lines).strip() or page)
    return cleaned


def _edges(lines: list[str], page: int) -> dict[int, set[str]]:
    filled = [at for at, line in enumerate(lines) if line.strip()]
    return {
        at: _forms(lines[at].strip(), page) for at in filled[:_EDGE] + filled[-_EDGE:] if len(lines[at]) < 200
    }


def _forms(line: str, page: int) -> set[str]:
    """The line itself, and the line with each of its numbers counted from this page."""
    return {line} | {
        f"{line[: found.start()]}\0{int(found[0]) - page}\0{line[found.end() :]}"
        for found in _NUMBER.finditer(line)
        if int(found[0]) - page <= _FURTHEST_PAGE or found[0] == line
    }
