"""A table as it was found, and how its parts on successive pages are joined."""

import re
from dataclasses import dataclass

_NUMBER = re.compile(r"[(\-–−+]?[$€£¥]?\d[\d.,]*\s?%?\)?")


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


@dataclass
class Table:
    rows: list[list[str]]
    """The first is its header."""

    pages: list[int]
    top: float = 0
    bottom: float = 0
    """As shares of the page's height."""


def joined(tables: list[Table]) -> list[Table]:
    whole: list[Table] = []
    for table in tables:
        if whole and _continues(whole[-1], table):
            earlier = whole[-1]
            earlier.rows += table.rows[table.rows[0] == earlier.rows[0] :]
            earlier.pages += table.pages
            earlier.bottom = table.bottom
        else:
            whole.append(table)
    return whole


def _continues(earlier: Table, table: Table) -> bool:
    """Either the header is repeated, or the page's end cut the table and it goes on with a row of data."""
    first = table.rows[0]
    if table.pages[0] != earlier.pages[-1] + 1 or len(first) != len(earlier.rows[0]):
        return False
    if first == earlier.rows[0]:
        return True
    return (
        earlier.bottom > 0.7
        and table.top < 0.3
        and any(_shape(first) == _shape(row) for row in earlier.rows[1:])
    )


def _shape(row: list[str]) -> list[bool]:
    return [is_number(cell) for cell in row]
