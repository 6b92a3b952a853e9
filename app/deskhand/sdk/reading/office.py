"""The formats that are XML in a ZIP archive."""

import posixpath
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from deskhand.sdk.errors import SkillError
from deskhand.sdk.reading.document import MAX_UNPACKED_BYTES, Document, within
from deskhand.sdk.reading.markup import parse_html, parse_xml, text_of

_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


def unpack(path: Path) -> ZipFile:
    with ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
    within(size, MAX_UNPACKED_BYTES, path.name, "bytes once unpacked")
    return ZipFile(path)


def _related(archive: ZipFile, part: str, kind: str) -> dict[str, str]:
    """The parts of one kind that `part` refers to, by their ids."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    return {
        link.get("Id"): posixpath.normpath(posixpath.join(folder, link.get("Target"))).lstrip("/")
        for link in (parse_xml(archive.read(listing)) if listing in archive.namelist() else [])
        if re.search(f"/({kind})$", link.get("Type", ""))
    }


def _with_related(archive: ZipFile, part: str, kind: str) -> list[Any]:
    return [parse_xml(archive.read(name)) for name in (part, *_related(archive, part, kind).values())]


def _joined(trees: list[Any]) -> str:
    return "\n\n".join(dict.fromkeys(filter(None, map(text_of, trees))))


def word_trees(path: Path) -> list[Any]:
    with unpack(path) as archive:
        (main,) = _related(archive, "", "officeDocument").values()
        trees = _with_related(archive, main, "footnotes|endnotes|header|footer")
    if not trees[0].tag.endswith("}document"):
        raise ValueError("not a Word document")
    return trees


def slide_trees(path: Path) -> list[list[Any]]:
    """For each slide: itself, its speaker's notes and its diagrams."""
    with unpack(path) as archive:
        parts = _related(archive, "ppt/presentation.xml", "slide")
        order = parse_xml(archive.read("ppt/presentation.xml")).iterfind("{*}sldIdLst/{*}sldId")
        return [
            _with_related(archive, parts[slide.get(_RELATION)], "notesSlide|diagramData") for slide in order
        ]


def open_document_tree(path: Path) -> Any:
    with unpack(path) as archive:
        return parse_xml(archive.read("content.xml")).find("{*}body")


def word(path: Path) -> Document:
    return Document.of([_joined(word_trees(path))])


def slides(path: Path) -> Document:
    return Document.of([_joined(trees) for trees in slide_trees(path)])


def open_document(path: Path) -> Document:
    return Document.of([text_of(open_document_tree(path))])


def book(path: Path) -> Document:
    with unpack(path) as archive:
        if "META-INF/rights.xml" in archive.namelist():
            raise SkillError("unsupported_format", f"{path.name} is locked by its publisher (DRM).", "path")
        listing = parse_xml(archive.read("META-INF/container.xml")).find(".//{*}rootfile").get("full-path")
        package = parse_xml(archive.read(listing))
        files = {item.get("id"): unquote(item.get("href")) for item in package.iterfind(".//{*}item")}
        chapters = (
            posixpath.normpath(posixpath.join(posixpath.dirname(listing), files[entry.get("idref")]))
            for entry in package.iterfind(".//{*}itemref")
        )
        return Document.of([_joined([parse_html(archive.read(name)).body for name in chapters])])
