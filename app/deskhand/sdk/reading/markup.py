"""Text and tables out of element trees. HTML and the office formats differ little but in their tags."""

import re
from collections.abc import Iterator
from typing import Any

import lxml.etree
import lxml.html

from deskhand.sdk.decoding import decode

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
    "Fallback",
    "note-citation",
}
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
    lines = (line.rstrip() for line in "".join(_flow(element)).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"\n (?! )", "\n", "\n".join(lines))).strip()


def tables_of(root: Any) -> list[list[list[str]]]:
    """The rows of each table that holds no other."""
    return [
        [_cells(row) for row in table.iter() if _name(row) in _ROWS]
        for table in root.iter()
        if _name(table) in _TABLES and not any(_name(inner) in _TABLES for inner in table.iterdescendants())
    ]


def row_text(cells: list[str]) -> str:
    return " | ".join(" ".join(cell.split()) for cell in cells).rstrip("| ")


def _name(element: Any) -> str:
    """Comments and processing instructions have none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _cells(row: Any) -> list[str]:
    cells = []
    for child in row:
        if _name(child) in _CELLS:
            span = child.get("colspan") or "".join(child.xpath("*/*[local-name()='gridSpan']/@*"))
            cells += [" ".join(text_of(child).split())] + [""] * (
                min(int(span), 100) - 1 if span.isdecimal() else 0
            )
        elif _name(child) in ("sdt", "sdtContent"):
            cells += _cells(child)
    return cells


def _flow(element: Any, verbatim: bool = False) -> Iterator[str]:
    name = _name(element)
    if not name or name in _UNSEEN:
        return
    if name in _ROWS and not any(_name(inner) in _TABLES for inner in element.iterdescendants()):
        yield row_text(_cells(element)) + "\n"
        return
    verbatim = verbatim or name == "pre"
    # Outside `t`, what Office Open XML holds as text is field codes and measurements.
    office = element.tag.startswith(_OFFICE_OPEN_XML)

    def own(text: str | None) -> str:
        return (text or "") if verbatim else re.sub(r"[ \t\r\n]+", " ", text or "")

    edge = "\n\n" if name in _BLOCKS or name in _TABLES or name in _ROWS else ""
    yield " " if element.tag == _OPEN_DOCUMENT_SPACE else _SIGNS.get(name, edge)
    if name == "t" or not office:
        yield own(element.text)
    for child in element:
        yield from _flow(child, verbatim)
        if not office:
            yield own(child.tail)
    yield edge
