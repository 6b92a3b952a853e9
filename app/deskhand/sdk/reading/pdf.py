"""A PDF's text, by PDFium, with its form values; by OCR for a page that has none."""

import ctypes
import math
import re
import statistics
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from deskhand.sdk.reading.faults import locked

if TYPE_CHECKING:
    from PIL.Image import Image

_SPARSE = 200
"""With fewer characters than this, a page may be a scan that carries a stamp or a header."""

_LIGATURES = re.compile("[\ufb00-\ufb06\ufb50-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]")
_UNMAPPED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ue000-\uf8ff\ufffd\uffff]")
_BREAK = "\ufffe"
"""What PDFium puts for a hyphen at the end of a line."""


def open_pdf(path: Path, password: str | None = None) -> Any:
    try:
        pdf = pdfium.PdfDocument(path, password=password or None)
    except pdfium.PdfiumError as error:
        if error.err_code != raw.FPDF_ERR_PASSWORD:
            raise
        raise locked(path, password) from error
    pdf.init_forms()
    return pdf


def page_text(pdf: Any, number: int) -> str:
    page = pdf[number - 1]
    try:
        layer, unmapped = _UNMAPPED.subn("", _lines(page))
        text = _tidy(layer)
        if unmapped > max(len(text), 20):
            text = _recognised(page)
        elif len(text) < _SPARSE and _looks_scanned(page, bool(text)):
            seen = _recognised(page)
            letters = "".join(seen.split())
            text = "\n".join(
                [*(line for line in text.splitlines() if "".join(line.split()) not in letters), seen]
            )
        return "\n".join([text, *_entries(pdf, page)]).strip()
    finally:
        page.close()


def turn_upright(page: Any) -> Any:
    """Rotate the page, in memory, so that most of its text runs across. Gives its text layer.

    PDFium orders the pieces of a line as they are displayed.
    """
    layer = page.get_textpage()
    count = layer.count_chars()
    sample = (at for at in range(0, count, count // 9 + 1) if not raw.FPDFText_IsGenerated(layer, at))
    angles = [_quarter_turns(layer, at) for at in sample]
    if not angles or (rotation := -statistics.mode(angles) * 90 % 360) == page.get_rotation():
        return layer
    page.set_rotation(rotation)
    return page.get_textpage()


def render(page: Any, longest_side: int) -> "Image":
    image: Image = page.render(scale=longest_side / max(page.get_size())).to_pil().convert("RGB")
    return image


def _quarter_turns(layer: Any, character: int) -> int:
    return round(float(raw.FPDFText_GetCharAngle(layer, character)) / (math.pi / 2))


def _lines(page: Any) -> str:
    """PDFium takes some dense tables for vertical writing, and then ends no line."""
    layer = turn_upright(page)
    text: str = layer.get_text_range()
    if len(text) < 1000 * (text.count("\n") + 1):
        return text
    characters, x, y, baseline = [], ctypes.c_double(), ctypes.c_double(), None
    for at in range(layer.count_chars()):
        if not (character := chr(raw.FPDFText_GetUnicode(layer, at))).isspace():
            raw.FPDFText_GetCharOrigin(layer, at, x, y)
            down = x if _quarter_turns(layer, at) % 2 else y
            if baseline is not None and abs(down.value - baseline) > 5:
                characters.append("\n")
            baseline = down.value
        characters.append(character)
    return "".join(characters).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _recognised(page: Any) -> str:
    from deskhand.sdk.reading import ocr

    return ocr.read(render(page, ocr.LONGEST_SIDE))


def _looks_scanned(page: Any, has_text: bool) -> bool:
    covered, shapes = 0.0, 0
    for item in page.get_objects():
        if item.type == raw.FPDF_PAGEOBJ_PATH:
            shapes += 1
        elif item.type == raw.FPDF_PAGEOBJ_IMAGE or (
            item.type == raw.FPDF_PAGEOBJ_FORM and _holds_image(page, item)
        ):
            left, bottom, right, top = item.get_bounds()
            covered += (right - left) * (top - bottom) if item.level == 0 else 0
    share = covered / (page.get_width() * page.get_height())
    # Text that was converted to outlines is a page of many shapes.
    return bool(share > 0.4 if has_text else share > 0.02 or shapes > 20)


def _holds_image(page: Any, form: Any) -> bool:
    return any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], form=form, level=1))


def _tidy(text: str) -> str:
    text = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xad\n", "").replace("\xad", "")
    return (_join_broken_words(text) if _BREAK in text else text).strip()


def _join_broken_words(text: str) -> str:
    """The hyphen stays where the page shows that it belongs to the word."""
    words = set(re.findall(r"\w+", re.sub(rf"\b\w+{_BREAK}\w*", "", text.lower())))

    def join(found: re.Match[str]) -> str:
        left, right = found[1], found[2]
        halves = left.lower(), right.lower()
        known = words.issuperset(halves) or halves[0] in ("self", "well")
        compound = known or not (left.isalpha() and (right.islower() or left.isupper()))
        return f"{left}-{right}" if compound and "".join(halves) not in words else left + right

    return re.sub(rf"\b(\w+){_BREAK}(\w+)", join, text).replace(_BREAK, "-")


def _entries(pdf: Any, page: Any) -> Iterator[str]:
    """What was typed onto the page: the values of form fields, and text boxes."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(note)
        if kind == raw.FPDF_ANNOT_FREETEXT:
            yield _string(raw.FPDFAnnot_GetStringValue, note, b"Contents")
        elif kind == raw.FPDF_ANNOT_WIDGET and (form := pdf.formenv):
            is_box = raw.FPDFAnnot_GetFormFieldType(form, note) in (
                raw.FPDF_FORMFIELD_CHECKBOX,
                raw.FPDF_FORMFIELD_RADIOBUTTON,
            )
            value = _string(raw.FPDFAnnot_GetFormFieldValue, form, note)
            if value and (not is_box or raw.FPDFAnnot_IsChecked(form, note)):
                label = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, note)
                yield f"\n{label or _string(raw.FPDFAnnot_GetFormFieldName, form, note)}: {value}"
        raw.FPDFPage_CloseAnnot(note)


def _string(getter: Any, *arguments: Any) -> str:
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return _tidy(buffer.raw[:-2].decode("utf-16-le", "replace"))
