"""Tables as CSV and XLSX files, in which no cell can become a formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

from deskhand.sdk.errors import SkillError
from deskhand.sdk.tables.figures import readings
from deskhand.sdk.tables.layout import unique

Rows = Iterable[Sequence[Any]]

_LONGEST_CELL = 32_767


def write(path: Path, columns: Sequence[str], rows: Rows) -> None:
    """As CSV, TSV or XLSX, by the suffix of `path`."""
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        write_sheets(path, [("Table", columns, rows)])
        return
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter="\t" if suffix == ".tsv" else ",")
        if columns:
            writer.writerow(map(_inert, columns))
        writer.writerows(map(_inert, row) for row in rows)


def _inert(cell: Any) -> Any:
    """A spreadsheet runs CSV text that starts like a formula; after an apostrophe it does not."""
    if not isinstance(cell, str) or not re.match(r"\s*(?:=|[-+@].)", cell, re.S):
        return cell
    return cell if readings(cell.strip()) else "'" + cell


def write_sheets(path: Path, sheets: Iterable[tuple[str, Sequence[str], Rows]]) -> None:
    """An XLSX file with a sheet for each title, header and rows."""
    import xlsxwriter

    with xlsxwriter.Workbook(
        path, {"constant_memory": True, "tmpdir": path.parent, "nan_inf_to_errors": True}
    ) as book:
        bold = book.add_format({"bold": True})
        dates = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss"}
        formats = {kind: book.add_format({"num_format": pattern}) for kind, pattern in dates.items()}
        taken: set[str] = set()
        for title, columns, rows in sheets:
            sheet = book.add_worksheet(_sheet_name(title, taken))
            for index, name in enumerate(columns):
                sheet.set_column(index, index, min(40, max(12, len(str(name).encode()) + 2)))
                sheet.write_string(0, index, str(name), bold)
            sheet.freeze_panes(1 if columns else 0, 0)
            for number, row in enumerate(rows, 1 if columns else 0):
                for index, cell in enumerate(row):
                    if _write_cell(sheet, number, index, cell, formats):
                        raise SkillError(
                            "too_large",
                            f"Row {number + 1} does not fit a sheet, which holds 1,048,576 rows, 16,384 "
                            f"columns and {_LONGEST_CELL:,} characters a cell. Save it as CSV.",
                        )


def _write_cell(sheet: Any, row: int, column: int, cell: Any, formats: dict[Any, Any]) -> int:
    """Gives XlsxWriter's status, which is 0 unless the cell was dropped or cut."""
    if cell is None or cell == "":
        return 0
    if isinstance(cell, bool):
        return int(sheet.write_boolean(row, column, cell))
    # A spreadsheet keeps fifteen digits of a number.
    if isinstance(cell, float) or (isinstance(cell, int | Decimal) and -(10**15) < cell < 10**15):
        return int(sheet.write_number(row, column, cell))
    if type(cell) in formats:
        return int(sheet.write_datetime(row, column, cell, formats[type(cell)]))
    return int(sheet.write_string(row, column, str(cell)))


def _sheet_name(title: str, taken: set[str]) -> str:
    return unique(re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", title or "")[:26].strip(" '") or "Table", taken)
