"""The tables in a text."""

import csv
import io
import re
from itertools import groupby, pairwise

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from deskhand.sdk.tables.layout import padded

Table = list[list[str]]

csv.field_size_limit(2**30)


def parse_markdown(text: str) -> SyntaxTreeNode:
    """HTML is off, so that `List<T>` stays as written."""
    return SyntaxTreeNode(MarkdownIt("commonmark", {"html": False}).enable("table").parse(text))


def cells_of(table: SyntaxTreeNode) -> Table:
    return [
        [
            "".join(node.content for node in cell.walk() if node.type in ("text", "code_inline"))
            for cell in row.children
        ]
        for row in table.walk()
        if row.type == "tr"
    ]


def _delimited(text: str, delimiter: str) -> list[Table]:
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    return [list(table) for filled, table in groupby(rows, bool) if filled]


def _regular(found: list[Table]) -> bool:
    return all(len(table[0]) > 1 and all(len(row) == len(table[0]) for row in table) for table in found)


def _split_prose(row: list[str]) -> bool:
    """Whether a comma that parted these cells stood before a space, or inside a number such as 1,000."""
    return any(re.match(r".?, |\d,\d{3}(?!\d)", f"{left[-1:]},{right}") for left, right in pairwise(row))


def csv_tables(text: str) -> list[Table]:
    """A table result arrives as CSV, and is told from prose by the commas of its first line."""
    found = _delimited(text, ",")
    sure = all(len(table) > 1 and not _split_prose(table[0]) for table in found)
    return found if sure and _regular(found) else []


def other_tables(text: str) -> list[Table]:
    """For a text that must become a table: Markdown's tables, delimited rows, or else a row for each line."""
    if marked := [cells_of(node) for node in parse_markdown(text).walk() if node.type == "table"]:
        return marked
    is_figures = all(re.fullmatch(r"\W?\d{1,3}(,\d{3})+(\.\d+)?", line) for line in text.split())
    for delimiter in "" if is_figures else "\t|;,":
        found = _delimited(text, delimiter)
        split = [len(row) > 1 for table in found for row in table]
        # Prose has commas and semicolons but no tabs or bars, so rows with those may have a title above.
        if _regular(found) or (delimiter in "\t|" and sum(split) > len(split) / 2):
            return [padded([[cell.strip() for cell in row] for row in table]) for table in found]
    return [[[line] for line in text.splitlines() if line.strip()]]


def as_markdown(table: Table) -> str:
    head, *rows = [
        [re.sub(r"([|*_`\[\\])", r"\\\1", " ".join(cell.split())) for cell in row] for row in table
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, ["---"] * len(head), *rows))
