"""A picture of a page, with one passage marked."""

import ctypes
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from PIL import Image, ImageChops, ImageDraw
from pypdfium2 import raw

from deskhand.sdk.errors import SkillError
from deskhand.sdk.reading import images, pdf
from deskhand.sdk.reading.faults import parsing
from deskhand.sdk.reading.formats import IMAGES, is_pdf
from deskhand.sdk.reading.selection import select_pages

_LONGEST_SIDE = 1600
_MARKER = (255, 232, 110)

Outline = list[tuple[float, float]]


def marked_page(path: Path, number: int, quote: str) -> Image.Image:
    with parsing(path):
        if is_pdf(path):
            with pdf.open_pdf(path) as file:
                select_pages(number, len(file))
                page = file[number - 1]
                image = pdf.render(page, _LONGEST_SIDE)
                outlines = _in_text_layer(page, image, quote)
        elif path.suffix.lower() in IMAGES:
            image, outlines = images.frame(path, number), []
        else:
            raise SkillError("no_page_image", f"{path.name} has no fixed pages to show.")
    if not outlines and _letters(quote):
        image, outlines = _in_picture(image, quote)
    ink = Image.new("RGB", image.size, "white")
    for outline in outlines:
        ImageDraw.Draw(ink).polygon(outline, fill=_MARKER)
    return ImageChops.multiply(image, ink)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))


def _covering(pieces: Sequence[str], quote: str) -> range:
    """Which of the pieces hold the quote, whatever became of its spaces, hyphens and ligatures."""
    owners = [index for index, piece in enumerate(pieces) for _ in _letters(piece)]
    wanted = _letters(quote)
    at, offset, size = SequenceMatcher(
        None, "".join(map(_letters, pieces)), wanted, autojunk=False
    ).find_longest_match()
    if size < max(1, len(wanted) // 3):
        return range(0)
    return range(owners[max(0, at - offset)], owners[min(len(owners), at - offset + len(wanted)) - 1] + 1)


def _in_text_layer(page: Any, image: Image.Image, quote: str) -> list[Outline]:
    def pixel(x: float, y: float) -> tuple[float, float]:
        across, down = ctypes.c_int(), ctypes.c_int()
        raw.FPDF_PageToDevice(page, 0, 0, *image.size, 0, x, y, across, down)
        return across.value, down.value

    layer = page.get_textpage()
    found = _covering([chr(raw.FPDFText_GetUnicode(layer, at)) for at in range(layer.count_chars())], quote)
    boxes = map(layer.get_rect, range(layer.count_rects(found.start, len(found)) if found else 0))
    return [
        [
            pixel(left - 2, low - 2),
            pixel(right + 2, low - 2),
            pixel(right + 2, high + 2),
            pixel(left - 2, high + 2),
        ]
        for left, low, right, high in boxes
    ]


def _in_picture(image: Image.Image, quote: str) -> tuple[Image.Image, list[Outline]]:
    from deskhand.sdk.reading import ocr

    upright, rows = ocr.rows(image)
    lines = [line for row in rows for line in row]
    found = _covering([line.text for line in lines], quote)
    return upright, [[(x, y) for x, y in lines[at].corners.tolist()] for at in found]
