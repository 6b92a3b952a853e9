"""A sheet as a typed table in DuckDB."""

import csv
import os
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from pathlib import Path

import duckdb

from deskhand.sdk.errors import SkillError
from deskhand.sdk.reading.document import within
from deskhand.sdk.tables.columns import Column, Typist
from deskhand.sdk.tables.extras import drop_summaries, find_extras
from deskhand.sdk.tables.figures import proven_marks, readings
from deskhand.sdk.tables.layout import Layout, unique
from deskhand.sdk.tables.sources import Source
from deskhand.sdk.tables.sql import identifier, literal

MAX_COLUMNS = 1000

_WIDE = "'０１２３４５６７８９．－％\xa0', '0123456789.-% '"
_SPACES = literal(" \t\r\n\u3000")


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[Column]
    left_out: dict[int, str]
    """The number and first cell of each row that is not data, such as a total."""

    left_out_figures: set[Decimal]
    """Every way to read the numbers in those rows."""


def connect(scratch: Path) -> duckdb.DuckDBPyConnection:
    db = duckdb.connect(
        config={
            "memory_limit": "1500MB",
            "threads": min(4, os.cpu_count() or 1),
            "temp_directory": str(scratch / "spill"),
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            # It takes quadratic time in the number of columns.
            "disabled_optimizers": "common_subexpressions",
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
    removal = f"DELETE FROM raw WHERE n IN ({', '.join(map(str, left_out))}) RETURNING {', '.join(cells)}"
    removed = [cell for row in db.execute(removal).fetchall() for cell in row if cell] if left_out else []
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
    left_out |= drop_summaries(db, identifier(name), columns)
    db.execute("DROP TABLE raw")
    figures = {recipe.value(cell) for cell in removed for recipe in readings(cell).values()}
    return Table(name, columns, dict(sorted(left_out.items())), figures)


def _decimal_mark(typists: list[Typist], source: Source) -> str | None:
    """Semicolons are the separator where the comma is the decimal mark, but not only there."""
    proven = proven_marks(cell for typist in typists for cell in typist.numbers)
    if len(proven) == 1:
        return proven.pop()
    return None if proven or source.separator == ";" else "."


def _stage(
    db: duckdb.DuckDBPyConnection, source: Source, layout: Layout, cells: list[str], file: Path
) -> None:
    """Make the table `raw`, of trimmed text and each row's number `n`. CSV is DuckDB's quick way in."""
    if not _stage_regular(db, source, layout, cells, file):
        with file.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows(_numbered(source, layout))
        _read(db, file, cells, [*cells, "n"], "n::INTEGER", "delim = ',', new_line = '\\r\\n'")
    file.unlink()
    db.execute(f"DELETE FROM raw WHERE coalesce({', '.join(cells)}) IS NULL")


def _stage_regular(
    db: duckdb.DuckDBPyConnection, source: Source, layout: Layout, cells: list[str], file: Path
) -> bool:
    """Text in which each line is a full row needs no pass through Python, which halves the time."""
    if not source.text or layout.fields != len(cells) or f'{source.separator} "'.encode() in source.text:
        return False
    *above, body = source.text.rstrip(b"\r\n").split(b"\n", layout.start)
    if len(above) != layout.start or any(line.count(b'"') % 2 or b"\r" in line[:-1] for line in above):
        return False
    file.write_bytes(body)
    try:
        _read(
            db,
            file,
            cells,
            cells,
            f"row_number() OVER () + {layout.start}",
            f"delim = {literal(source.separator)}",
        )
    except duckdb.InvalidInputException:
        return False
    return bool(db.sql("SELECT count(*) FROM raw").fetchall()[0][0] == body.count(b"\n") + 1)


def _read(
    db: duckdb.DuckDBPyConnection, file: Path, cells: list[str], fields: list[str], number: str, dialect: str
) -> None:
    types = ", ".join(f"{field}: 'VARCHAR'" for field in fields)
    tidy = (
        f"nullif(CASE WHEN strlen({cell}) = length({cell}) AND {cell} NOT LIKE '% ' AND {cell} >= '!' "
        f"THEN {cell} ELSE trim(translate(nfc_normalize({cell}), {_WIDE}), {_SPACES}) END, '') AS {cell}"
        for cell in cells
    )
    db.execute(
        f"CREATE OR REPLACE TEMP TABLE raw AS SELECT {number} AS n, {', '.join(tidy)} "
        f"""FROM read_csv({literal(file)}, header = false, auto_detect = false, quote = '"', escape = '"', """
        f"{dialect}, max_line_size = 12000000, buffer_size = 16000000, columns = {{{types}}})"
    )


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
