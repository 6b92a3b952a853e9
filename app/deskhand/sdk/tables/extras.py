"""Rows that stand among the data and are none: totals, repeated headers, footnotes."""

import re
from typing import Any

from duckdb import DuckDBPyConnection

from deskhand.sdk.tables.columns import Column
from deskhand.sdk.tables.layout import Layout, kind_of
from deskhand.sdk.tables.sql import identifier, literal, literals

_WORDS = "sub-?total|grand total|totals?|sum|summe|gesamt|totale?|totaal|итого"
_HAN = "[合总總小共] *[计計]|汇总|总和"
_LABEL = f"(?i)^(?:(?:{_WORDS})(?:[ :(].*)?|.* (?:{_WORDS}):?|.*(?:{_HAN}).{{0,6}})$"
_BARE = f"(?i)(?:{_WORDS}|{_HAN}) ?[:：]?"
_MEAN = "(?i)(?:average|avg|mean|平均[值数分]?) ?[:：]?"
_TAIL = 12


def find_extras(db: DuckDBPyConnection, cells: list[str], layout: Layout) -> dict[int, str]:
    """The number and the first cell of each such row in the table `raw`."""
    label = f"coalesce({', '.join(cells)})"
    tail = db.sql(f"SELECT n, {', '.join(cells)} FROM raw ORDER BY n DESC LIMIT {_TAIL}").fetchall()[::-1]
    labelled = db.sql(
        f"SELECT n, {', '.join(cells)} FROM raw WHERE regexp_matches({label}, {literal(_LABEL)}) LIMIT 100000"
    ).fetchall()
    rows = {number: [cell for cell in row if cell] for number, *row in [*labelled, *tail]}
    totals = {number for number, *_ in labelled if not _has_more_text(rows[number])}
    extras = _footnotes([number for number, *_ in tail], rows, totals, layout)
    last = max((number for number, *_ in tail if number not in extras), default=0)
    of_groups = _naming_groups(db, label, {rows[number][0] for number in totals})
    for number in totals:
        first, sparse = rows[number][0], len(rows[number]) < layout.filled
        # "Total" is also a company, and "Total Wine" a shop: a full row needs more to go on.
        bare = re.fullmatch(_BARE, first) and (number == last or len(totals) > 1 or first.lower() != "total")
        if bare or first in of_groups or (sparse and all(kind_of(cell) != "date" for cell in rows[number])):
            extras.add(number)
    found = {number: rows[number][0] for number in extras}
    headings = [f"{cell} = {literal(name)}" for cell, name in zip(cells, layout.header, strict=False) if name]
    if len(headings) > 1:
        found |= dict(db.sql(f"SELECT n, {label} FROM raw WHERE {' AND '.join(headings)}").fetchall())
    return found


def _naming_groups(db: DuckDBPyConnection, label: str, totals: set[str]) -> set[str]:
    """Those like "North Total", where another row begins with North. In a pivot table they are not sparse."""
    groups = {re.sub(f"(?i) (?:{_WORDS})$| ?(?:{_HAN})$", "", total): total for total in totals}
    if not (names := [group for group, total in groups.items() if group != total]):
        return set()
    found = db.sql(f"SELECT DISTINCT {label} FROM raw WHERE {label} IN {literals(names)}").fetchall()
    return {groups[group] for (group,) in found}


def _has_more_text(row: list[str]) -> bool:
    return any(kind_of(cell) == "text" and not re.fullmatch(_BARE, cell) for cell in row[1:])


def _footnotes(tail: list[int], rows: dict[int, list[str]], totals: set[int], layout: Layout) -> set[int]:
    """The last rows, if each has one cell of text and they are set off from the table or read as remarks."""
    start = len(tail)
    while (
        start > 1
        and layout.filled > 1
        and len(row := rows[tail[start - 1]]) == 1
        and kind_of(row[0]) == "text"
    ):
        start -= 1
    for at in range(start, len(tail)):
        set_off = tail[at - 1] + 1 < tail[at] or tail[at - 1] in totals
        if set_off or re.match(r"[*#]|.*[:：]", rows[tail[at]][0]):
            return set(tail[at:])
    return set()


def drop_summaries(db: DuckDBPyConnection, table: str, columns: list[Column]) -> dict[int, str]:
    """Delete those of a typed table's last rows that their figures show to sum up the rows above."""
    numbers = [at for at, column in enumerate(columns) if column.kind == "number" and not column.problem]
    if not 0 < len(numbers) < len(columns):
        return {}
    tail = db.sql(
        f"SELECT rowid, * FROM {table} WHERE rowid > 1 ORDER BY rowid DESC LIMIT {_TAIL}"
    ).fetchall()
    dropped = {}
    for rowid, *row in reversed(tail):
        labels = [cell for at, cell in enumerate(row) if at not in numbers and cell is not None]
        function = _summary_function(labels, is_last=rowid == tail[0][0])
        # Before a label, the first column is the rows' running number.
        names = [identifier(columns[at].name) for at in numbers if row[at] is not None and (at or not labels)]
        if not function or not names:
            continue
        error = 0.051 if function == "avg" else 1e-6  # a mean is shown rounded
        tests = " AND ".join(
            f"abs({name} - (SELECT {function}({name}) FROM {table} WHERE rowid < {rowid})) < {error}"
            for name in names
        )
        if db.execute(f"DELETE FROM {table} WHERE rowid = {rowid} AND {tests}").fetchall()[0][0]:
            [(number,)] = db.sql(f"SELECT n FROM raw LIMIT 1 OFFSET {rowid}").fetchall()
            dropped[number] = labels[0] if labels else "∑"
    return dropped


def _summary_function(labels: list[Any], *, is_last: bool) -> str | None:
    """What a row would hold if it were a summary. One with a date or a second label is none."""
    if not labels:
        return "sum" if is_last else None
    if len(labels) > 1 or not isinstance(labels[0], str):
        return None
    return "sum" if re.match(_LABEL, labels[0]) else "avg" if re.fullmatch(_MEAN, labels[0]) else None
