"""The cells of a CSV file or a workbook, as text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, time
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from deskhand.sdk.errors import SkillError
from deskhand.sdk.reading.document import within
from deskhand.sdk.reading.faults import COMPOUND_FILE, explain, head, parsing

MAX_TEXT_BYTES = 400_000_000
MAX_CELLS = 50_000_000

_WORKBOOK_STARTS = (b"PK\x03\x04", COMPOUND_FILE)


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[list[str]]


@dataclass(frozen=True)
class Source:
    name: str
    rows: Callable[[], Iterator[list[str]]]
    """Every row from the first, empty ones too, so that they count as the user's spreadsheet counts them."""

    separator: str | None = None
    text: bytes = b""
    """Of a CSV file, in UTF-8."""

    hidden: bool = False


def read(path: Path) -> list[Sheet]:
    """Every row that holds something, titles and totals included."""
    found = (
        Sheet(source.name, [[cell.strip() for cell in row] for row in source.rows() if "".join(row).strip()])
        for source in sources(path)
    )
    return [sheet for sheet in found if sheet.rows]


def sources(path: Path, *, mark_numbers: bool = False) -> list[Source]:
    """With `mark_numbers`, a workbook's number 1.234 is 1.2340, which no one can take for 1234."""
    with parsing(path):
        # By content, since programs export text under the name .xls, and people rename workbooks.
        if head(path).startswith(_WORKBOOK_STARTS):
            return _workbook(path, mark_numbers)
        return [_delimited(path)]


def _delimited(path: Path) -> Source:
    from deskhand.sdk.decoding import decode

    within(path.stat().st_size, MAX_TEXT_BYTES, path.name, "bytes")
    text = decode(path.read_bytes())
    if re.match(r"%PDF|\s*<(?:\?xml|!doctype|html|table)", text[:100], re.I) or "\0\0\0\x01" in text[:2000]:
        raise explain(path)
    text = text.replace("\0", "")
    if text.startswith("```"):
        text = text[text.find("\n") :].rstrip().removesuffix("```")
    declared = re.match(r'"?sep=(.)"?(?=[\r\n])', text)
    separator = declared[1] if declared else max("\t;,|", key=partial(_fit, text[:100_000]))
    # A text stream over bytes takes a quarter of the memory that StringIO does.
    data = text[declared.end() if declared else 0 :].encode()
    csv.field_size_limit(10_000_000)

    def rows() -> Iterator[list[str]]:
        stream = io.TextIOWrapper(io.BytesIO(data + b"\n\0"), "utf-8", newline="")
        previous: list[str] | None = None
        reader = csv.reader(stream, delimiter=separator, skipinitialspace=True)
        try:
            for row in reader:
                if previous is not None:
                    yield previous
                previous = row
        except csv.Error:
            previous = None
        # An open quote swallows the rest of the file, and with it the end mark that was added above.
        if previous != ["\0"]:
            start = " ".join(previous or [])[:40].strip("\0\n")
            raise SkillError(
                "damaged_file", f"A quotation mark in {path.name} is never closed: {start}", "path"
            )

    return Source(path.stem, rows, separator, data)


def _fit(sample: str, separator: str) -> tuple[float, int]:
    """The share of rows with the usual number of fields, and how cleanly they are split."""
    rows = list(
        islice(csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True), 200)
    )
    rows = [row for row in rows if "".join(row).strip()]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0, 0
    width, count = widths.most_common(1)[0]
    # A single column of decimal commas splits evenly too, but for its header.
    if (
        separator == ","
        and len(rows[0]) == 1
        and all(re.fullmatch(r"\W*[\d. ]+(,\d+)?\W*", ",".join(r)) for r in rows[1:])
    ):
        return -1, 0
    # Between equals the comma loses: it also stands inside numbers and names.
    return (count / len(rows) if count > 1 or len(rows) < 4 else 0), 0 if separator == "," else width


def _workbook(path: Path, mark_numbers: bool) -> list[Source]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    opened: dict[str, Any] = {}
    has_merges = b"opendocument" not in head(path)  # calamine cannot tell them in an ods file

    def rows(name: str) -> Iterator[list[str]]:
        with parsing(path):
            sheet = opened[name] = opened.get(name) or book.get_sheet_by_name(
                name, load_merged_cells=has_merges
            )
        if sheet.start is None or sheet.end is None:
            return
        within(sheet.height * sheet.width, MAX_CELLS, path.name, "cells")
        # A label that is merged down several rows belongs to each of them.
        merged: dict[int, list[int]] = {}
        for (top, left), (bottom, right) in sheet.merged_cell_ranges if has_merges else []:
            for index in range(top + 1, min(bottom, sheet.end[0]) + 1 if left == right else 0):
                merged.setdefault(index, []).append(left - sheet.start[1])
        above: list[Any] = []
        for index, row in enumerate(sheet.iter_rows(preserve_errors=True)):
            for column in merged.get(index, ()):
                if 0 <= column < len(above) and not isinstance(above[column], int | float):
                    row[column] = above[column]
            above = row
            yield [cell if type(cell) is str else _text(cell, mark_numbers) for cell in row]

    return [
        Source(sheet.name, partial(rows, sheet.name), hidden=sheet.visible != SheetVisibleEnum.Visible)
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    ]


def _text(cell: Any, mark_numbers: bool) -> str:
    if isinstance(cell, float):
        # The fifteen digits that a spreadsheet shows; the rest is binary noise.
        text = str(int(cell)) if cell.is_integer() and abs(cell) < 2**53 else f"{cell:.15g}"
        return text + "0" if mark_numbers and text[-4:-3] == "." else text
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return str(cell).lower() if isinstance(cell, bool) else str(cell)
