"""The tables in a text."""

import csv
import io
import re
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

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
    found = [list(table) for filled, table in groupby(rows, bool) if filled]
    regular = all(len(table[0]) > 1 and all(len(row) == len(table[0]) for row in table) for table in found)
    return found if regular else []


def csv_tables(text: str) -> list[Table]:
    """A table result arrives as CSV. Prose has a space after its commas, and a header has none."""
    found = _delimited(text, ",")
    sure = all(len(table) > 1 and not any(name.startswith(" ") for name in table[0]) for table in found)
    return found if sure else []


def other_tables(text: str) -> list[Table]:
    """For a text that must become a table: Markdown's tables, delimited rows, or else a row for each line."""
    if marked := [cells_of(node) for node in parse_markdown(text).walk() if node.type == "table"]:
        return marked
    for delimiter in "\t|;,":
        if found := _delimited(text, delimiter):
            return [[[cell.strip() for cell in row] for row in table] for table in found]
    return [[[line] for line in text.splitlines() if line.strip()]]


def as_markdown(table: Table) -> str:
    head, *rows = [
        [re.sub(r"([|*_`\[\\])", r"\\\1", " ".join(cell.split())) for cell in row] for row in table
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, ["---"] * len(head), *rows))
