"""Text and tables out of element trees. HTML and the office formats differ little but in their tags."""

import re
from collections.abc import Iterator
from typing import Any

import lxml.etree
import lxml.html

from deskhand.sdk.decoding import decode
from deskhand.sdk.tables.layout import kind_of

_BLOCKS = {
    *("p", "h", "h1", "h2", "h3", "h4", "h5", "h6", "div", "li", "dt", "dd", "pre", "blockquote", "title"),
    *("section", "article", "header", "footer", "nav", "caption", "figcaption", "note-body", "option"),
}
_TABLES = {"table", "tbl"}
_ROWS = {"tr", "table-row"}
_CELLS = {"td", "th", "tc", "table-cell", "covered-table-cell"}
_SIGNS = {"br": "\n", "cr": "\n", "line-break": "\n", "tab": "\t", "noBreakHyphen": "-"}
_UNSEEN = {
    "script",
    "style",
    "template",
    "del",
    "moveFrom",
    "tracked-changes",
    "pPr",
    "rPr",
    "Fallback",
    "note-citation",
}
_WIDEST_SPAN = 100
_TALLEST_SPAN = 100_000
_LONGEST_LABEL = 300
"""A longer text is not repeated in the rows that it spans."""

_SPANS_ROWS = (
    "boolean(.//*[local-name()='vMerge' or @rowspan or @rowSpan or @*[local-name()='number-rows-spanned']])"
)
_CONTINUED = 0
"""The height of a Word cell that is part of the one above it."""

_SPACE = re.compile(r"[ \t\r\n]+")
_RAISED = "\0"
"""Marks the start of a superscript. No parser lets this character through."""

_EXPONENT = re.compile(rf"(?<=\d){_RAISED}+(?=[-−]?\d)")
_OFFICE_OPEN_XML = ("{http://schemas.openxmlformats.org/", "{http://schemas.microsoft.com/")
_OPEN_DOCUMENT_SPACE = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}s"


def parse_xml(data: bytes) -> Any:
    return lxml.etree.fromstring(data, lxml.etree.XMLParser(resolve_entities=False))


def parse_html(source: bytes | str) -> Any:
    text = source if isinstance(source, str) else decode(source)
    return lxml.html.document_fromstring(
        text.encode(), lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    )


def text_of(element: Any) -> str:
    lines = (line.rstrip() for line in _flow(element).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"\n (?! )", "\n", "\n".join(lines))).strip()


def tables_of(root: Any) -> list[list[list[str]]]:
    """The rows of each table that holds no other."""
    return [_grid(table) for table in root.iter() if _name(table) in _TABLES and not _holds_table(table)]


def row_text(cells: list[str]) -> str:
    return " | ".join(" ".join(cell.split()) for cell in cells).rstrip("| ")


def _name(element: Any) -> str:
    """Comments and processing instructions have none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def spanned(text: str, column: int) -> str:
    """What a merged cell holds in its later rows. An amount stands once, or a sum would count it again."""
    return "" if len(text) > _LONGEST_LABEL or (column and kind_of(text) == "number") else text


def _grid(table: Any) -> list[list[str]]:
    """A label that spans rows stands in each of them.

    HTML leaves it out of the later rows, and the office formats hold an empty cell in its place.
    """
    rows: list[list[str]] = []
    above: dict[int, tuple[str, int]] = {}
    is_html = table.tag == "table"
    for at, row in enumerate(row for row in table.iter() if _name(row) in _ROWS):
        cells: list[str] = []
        for text, height in [*_cells(row), ("", 1)]:
            while is_html and (spanning := above.get(len(cells))) and spanning[1] > at:
                cells.append(spanned(spanning[0], len(cells)))
            upper, end = above.get(len(cells), ("", 0))
            if not text and (height == _CONTINUED or end > at):
                cells.append(spanned(upper, len(cells)))
            else:
                above[len(cells)] = text, at + height
                cells.append(text)
        rows.append(cells[:-1])
    return rows


def _cells(row: Any) -> Iterator[tuple[str, int]]:
    """For each column, its text and how many rows that spans."""
    for child in row:
        if _name(child) in _CELLS:
            width = child.get("colspan") or _setting(child, "gridSpan")
            stated = {key.rpartition("}")[2].lower(): value for key, value in child.items()}
            height = _span(stated.get("rowspan") or stated.get("number-rows-spanned", ""), _TALLEST_SPAN) or 1
            if child.find("{*}tcPr/{*}vMerge") is not None and _setting(child, "vMerge") != "restart":
                height = _CONTINUED
            cell = " ".join(_flow(child).split()), height
            yield from [cell] * _span(stated.get("number-columns-repeated", ""))
            yield from [("", height)] * (_span(width) - 1)
        elif _name(child) == "trPr":
            skipped = "".join(child.xpath("*[local-name()='gridBefore']/@*"))
            yield from [("", 1)] * (_span(skipped) if skipped else 0)
        elif _name(child) in ("sdt", "sdtContent"):
            yield from _cells(child)


def _setting(cell: Any, name: str) -> str:
    """One of a Word cell's properties."""
    return "".join(cell.xpath(f"*/*[local-name()='{name}']/@*"))


def _span(written: str, most: int = _WIDEST_SPAN) -> int:
    return min(int(written), most) if written.isdecimal() and len(written) < 9 else 1


def _flow(root: Any) -> str:
    """Without recursion, since the unclosed tags of real pages nest thousands deep."""
    waiting: list[Any] = [(root, False)]
    pieces = []
    while waiting:
        if isinstance(item := waiting.pop(), str):
            pieces.append(item)
        else:
            waiting += reversed([*_contents(*item)])
    # Unmarked, 10 to the 6th would read as 106, and a price with a footnote as ten times the price.
    return _EXPONENT.sub("^", "".join(pieces)).replace(_RAISED, "")


def _contents(element: Any, verbatim: bool) -> Iterator[str | tuple[Any, bool]]:
    """The element's own text, with its children in their places."""
    name = _name(element)
    if name == "sup" or (name == "rPr" and _raises(element)):
        yield _RAISED
    if not name or name in _UNSEEN:
        return
    if name in _ROWS and not _holds_table(element):
        yield row_text([text for text, _ in _cells(element)]) + "\n"
        return
    if name in _TABLES and not _holds_table(element) and element.xpath(_SPANS_ROWS):
        yield "\n\n"
        yield from ((caption, verbatim) for caption in element.iterfind("caption"))
        yield "".join(f"{row_text(row)}\n" for row in _grid(element)) + "\n"
        return
    verbatim = verbatim or name == "pre"
    # Outside `t`, what Office Open XML holds as text is field codes and measurements.
    office = element.tag.startswith(_OFFICE_OPEN_XML)

    def own(text: str | None) -> str:
        return _SPACE.sub(" ", text) if text and not verbatim else text or ""

    edge = "\n\n" if name in _BLOCKS or name in _TABLES or name in _ROWS else ""
    yield " " if element.tag == _OPEN_DOCUMENT_SPACE else _SIGNS.get(name, edge)
    if name == "t" or not office:
        yield own(element.text)
    for child in element:
        yield child, verbatim
        if not office:
            yield own(child.tail)
    yield edge


def _raises(style: Any) -> bool:
    """Whether a run's style is a superscript, as Word or PowerPoint writes it."""
    aligned = style.find("{*}vertAlign")
    if aligned is not None:
        return "superscript" in aligned.values()
    return bool(style.get("baseline", "0")[:1] not in "0-")


def _holds_table(element: Any) -> bool:
    return next(element.iterdescendants(*(f"{{*}}{name}" for name in _TABLES)), None) is not None
