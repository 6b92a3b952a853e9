"""The tables of a PDF, with rules or without."""

import io
import logging
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pdfplumber
from pypdfium2 import raw

from deskhand.sdk import Context, Json
from deskhand.sdk.prose.sentences import flat
from deskhand.sdk.reading.markup import spanned
from deskhand.sdk.reading.pdf import open_pdf, turn_upright
from deskhand.sdk.reading.selection import select_pages

from .aligned import aligned_tables
from .table import Table, is_number

_WORDS = {"x_tolerance_ratio": 0.15}
_FEWEST_SEGMENTS = 10
"""What it takes to draw two rows of two cells."""

_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufefc"

logging.getLogger("pdfminer").setLevel(logging.ERROR)


def pdf_tables(path: Path, wanted: str | None, password: str | None, ctx: Context) -> Iterator[Table]:
    with open_pdf(path, password) as pdf:
        numbers = select_pages(wanted, len(pdf))
        for done, number in enumerate(numbers):
            ctx.progress(done, len(numbers), f"Looking for tables in {path.name}")
            # pdfplumber gets each page alone, decrypted and upright.
            with type(pdf).new() as single:
                single.import_pages(pdf, [number - 1])
                if _has_no_table(single[0]):
                    continue
                single.save(copy := io.BytesIO())
            with pdfplumber.open(copy) as opened:
                yield from sorted(_on_page(opened.pages[0], number), key=lambda table: table.top)


def _has_no_table(page: Any) -> bool:
    """Turns the page upright. PDFium rules out a page of prose far sooner than pdfplumber can load it."""
    layer = turn_upright(page)
    text = layer.get_text_range()
    segments = sum(raw.FPDFPath_CountSegments(shape) for shape in page.get_objects([raw.FPDF_PAGEOBJ_PATH]))
    if (
        segments >= _FEWEST_SEGMENTS
        or page.get_rotation()
        or "...." in text
        or len(text) != layer.count_chars()
    ):
        return False

    def placed(word: re.Match[str]) -> Json:
        left, low, _, high = layer.get_charbox(word.start(), loose=True)
        right = layer.get_charbox(word.end() - 1, loose=True)[2]
        # Its boxes are taller than pdfplumber's, which would hide narrow gaps between cells.
        return {"text": word[0], "x0": left, "x1": right, "top": -low - 0.8 * (high - low), "bottom": -low}

    return not any(aligned_tables([placed(word) for word in re.finditer(r"[^\s\ufffe]+", text)]))


def _legible(page: Any) -> Any:
    """Without dotted leaders, the second copy of a letter in fake bold, and spaces.

    Spaces are often drawn across other characters; the gaps between words are more reliable.
    """
    unwanted = {id(dot) for word in page.extract_words(return_chars=True) for dot in _leader(word)}
    seen = set()
    for char in page.chars:
        text, x, y = char["text"], round(char["x0"]), round(char["top"])
        reach = (-1, 0, 1) if char["width"] > 3 else (0,)
        if text.isspace() or any((text, x + dx, y + dy) in seen for dx in reach for dy in reach):
            unwanted.add(id(char))
        seen.add((text, x, y))
    return page.filter(lambda item: id(item) not in unwanted)


def _on_page(page: Any, number: int) -> Iterator[Table]:
    page = _legible(page)
    words = page.extract_words(**_WORDS)
    for ruled in page.find_tables():
        cells = [[cell or "" for cell in row] for row in ruled.extract(**_WORDS)]
        left, top, right, bottom = ruled.bbox
        if _is_fully_ruled(cells):
            yield _table(_with_spans(ruled, cells), number, top / page.height, bottom / page.height)
            words = [
                w for w in words if not (left <= w["x0"] + 1 <= right and top <= w["bottom"] - 2 <= bottom)
            ]
    for rows, top, bottom in aligned_tables([word for word in words if word["upright"]]):
        yield _table(rows, number, top / page.height, bottom / page.height)


def _table(rows: list[list[str]], page: int, top: float, bottom: float) -> Table:
    return Table([[_text(cell) for cell in row] for row in rows], [page], top, bottom)


def _with_spans(ruled: Any, texts: list[list[str]]) -> list[list[str]]:
    """A label that spans rows stands in each of them. pdfplumber has no box for it in the later ones."""
    above: dict[int, tuple[str, float]] = {}
    rows = [list(row) for row in texts]
    for row, boxes in zip(rows, ruled.rows, strict=True):
        for column, box in enumerate(boxes.cells):
            if box:
                above[column] = row[column], box[3]
            elif column in above and above[column][1] > boxes.bbox[1] + 1:
                row[column] = spanned(above[column][0], column)
    return rows


def _leader(word: Any) -> list[Any]:
    """The dots that lead the eye from a label to its figure."""
    letters = "".join(char["text"][:1] for char in word["chars"])
    return [
        dot for found in re.finditer(r"\.{4,}", letters) for dot in word["chars"][found.start() : found.end()]
    ]


def _is_fully_ruled(rows: list[list[str]]) -> bool:
    """Not a box around text, nor a table whose rules leave several figures in each cell."""
    filled = [cell.split() for row in rows for cell in row if cell]
    crowded = sum(sum(map(is_number, words)) > max(2, len(words) / 2) for words in filled)
    return any(sum(map(bool, row)) > 1 for row in rows) and len(rows) > 1 and crowded < 0.2 * len(filled)


def _text(cell: str) -> str:
    """pdfplumber gives characters from left to right, whichever way their script runs."""
    if re.search(f"[{_RIGHT_TO_LEFT}]", cell):
        lines = (
            re.sub(r"[!-~]+(?: [!-~]+)*", lambda run: run[0][::-1], line[::-1]) for line in cell.split("\n")
        )
        cell = unicodedata.normalize("NFKC", "\n".join(lines))
    return flat(cell)
