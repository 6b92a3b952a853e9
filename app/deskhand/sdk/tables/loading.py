"""A sheet as a typed table in DuckDB."""

import csv
import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import duckdb

from deskhand.sdk.errors import SkillError
from deskhand.sdk.reading.document import within
from deskhand.sdk.tables.columns import Column, Typist
from deskhand.sdk.tables.extras import find_extras
from deskhand.sdk.tables.figures import proven_marks
from deskhand.sdk.tables.layout import Layout, unique
from deskhand.sdk.tables.sources import Source
from deskhand.sdk.tables.sql import identifier, literal

MAX_COLUMNS = 1000


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[Column]
    left_out: dict[int, str]
    """The number and first cell of each row that is not data, such as a total."""


def connect(scratch: Path) -> duckdb.DuckDBPyConnection:
    db = duckdb.connect(
        config={
            "memory_limit": "1500MB",
            "threads": min(4, os.cpu_count() or 1),
            "temp_directory": str(scratch / "spill"),
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
        }
    )
    db.execute("SET enable_progress_bar = false")
    return db


def load(
    db: duckdb.DuckDBPyConnection,
    name: str,
    source: Source,
    layout: Layout,
    scratch: Path,
    decimal: str | None = None,
    date_order: str | None = None,
) -> Table:
    """Make the table `name`. `decimal` and `date_order` settle what the cells leave open."""
    within(len(layout.names), MAX_COLUMNS, source.name, "columns")
    cells = [f"c{index}" for index in range(len(layout.names))]
    _stage(db, source, layout, cells, scratch / "rows.csv")
    left_out = find_extras(db, cells, layout)
    if left_out:
        db.execute(f"DELETE FROM raw WHERE n IN ({', '.join(map(str, left_out))})")
    counts = db.sql(f"SELECT {', '.join(f'count({cell})' for cell in cells)} FROM raw").fetchall()[0]
    taken: set[str] = set()
    typists = [
        Typist(db, cell, unique(heading or f"column{number}", taken))
        for number, (cell, heading, count) in enumerate(zip(cells, layout.names, counts, strict=True), 1)
        if heading or count
    ]
    mark = {"point": ".", "comma": ","}[decimal] if decimal else _decimal_mark(typists, source)
    typed = (
        f"{typist.expression(mark, date_order)} AS {identifier(typist.column.name)}" for typist in typists
    )
    db.execute(f"CREATE TABLE {identifier(name)} AS SELECT {', '.join(typed)} FROM raw")
    columns = [typist.column for typist in typists]
    left_out |= _drop_unlabelled_total(db, identifier(name), columns)
    db.execute("DROP TABLE raw")
    return Table(name, columns, dict(sorted(left_out.items())))


def _decimal_mark(typists: list[Typist], source: Source) -> str | None:
    """Semicolons are the separator where the comma is the decimal mark, but not only there."""
    proven = proven_marks(cell for typist in typists for cell in typist.numbers)
    if len(proven) == 1:
        return proven.pop()
    return None if proven or source.separator == ";" else "."


def _stage(
    db: duckdb.DuckDBPyConnection, source: Source, layout: Layout, cells: list[str], file: Path
) -> None:
    """Make the table `raw`, of trimmed text, through a regular CSV file: that is DuckDB's quick way in."""
    with file.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(_numbered(source, layout))
    types = ", ".join([*(f"{cell}: 'VARCHAR'" for cell in cells), "n: 'INTEGER'"])
    tidy = (
        f"nullif(CASE WHEN strlen({cell}) = length({cell}) AND {cell} NOT LIKE '% ' AND {cell} >= '!' THEN {cell} "
        f"ELSE trim(replace(nfc_normalize({cell}), chr(160), ' '), e' \\t\\r\\n' || chr(12288)) END, '') AS {cell}"
        for cell in cells
    )
    db.execute(
        f"CREATE TEMP TABLE raw AS FROM (SELECT n, {', '.join(tidy)} FROM read_csv({literal(file)}, header = false, "
        f"""auto_detect = false, delim = ',', quote = '"', escape = '"', new_line = '\\r\\n', """
        f"max_line_size = 12000000, buffer_size = 16000000, columns = {{{types}}})) "
        f"WHERE coalesce({', '.join(cells)}) IS NOT NULL"
    )
    file.unlink()


def _numbered(source: Source, layout: Layout) -> Iterator[list[str]]:
    """Rows of one width, each ending in its number."""
    width = len(layout.names)
    # In a CSV file, cells beyond the header's are the sign of a separator that was not quoted.
    allowed = layout.fields if source.separator else width
    for number, row in enumerate(islice(source.rows(), layout.start, None), layout.start + 1):
        if len(row) != width or allowed < width:
            if "".join(row[allowed:]).strip():
                raise SkillError(
                    "invalid_table",
                    f"Row {number} has {len(row)} cells where the header has {allowed}. "
                    f"Put quotation marks around values that hold “{source.separator}”.",
                    "path",
                )
            row = (row + [""] * width)[:width]
        row.append(str(number))
        yield row


def _drop_unlabelled_total(
    db: duckdb.DuckDBPyConnection, table: str, columns: list[Column]
) -> dict[int, str]:
    """A last row with nothing in it but the sums of the rows above."""
    numbers = [
        identifier(column.name) for column in columns if column.kind == "number" and not column.problem
    ]
    if not 0 < len(numbers) < len(columns):
        return {}
    empty = [
        f"{name} IS NULL" for name in (identifier(column.name) for column in columns) if name not in numbers
    ]
    sums = [
        f"coalesce({name}::DOUBLE * 2 / (SELECT sum({name}) FROM {table}) BETWEEN 1 - 1e-9 AND 1 + 1e-9, {name} IS NULL)"
        for name in numbers
    ]
    last = f"rowid = (SELECT count(*) - 1 FROM {table}) AND rowid > 1 AND " + " AND ".join(empty)
    if not db.sql(f"FROM {table} WHERE {last}").fetchall():
        return {}
    deleted = db.execute(f"DELETE FROM {table} WHERE {last} AND {' AND '.join(sums)}").fetchall()[0][0]
    return {db.sql("SELECT max(n) FROM raw").fetchall()[0][0]: "∑"} if deleted else {}
