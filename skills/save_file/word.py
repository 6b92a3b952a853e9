"""Markdown as a Word document, with real headings, lists and tables."""

import re
from pathlib import Path

import docx
from docx.document import Document
from docx.shared import Pt
from docx.text.paragraph import Paragraph
from markdown_it.tree import SyntaxTreeNode

from .shapes import cells_of, parse_markdown

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CODE_FONT = "Consolas"
_INDENT = 18


def write_word(path: Path, markdown: str) -> None:
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    for block in parse_markdown(_NOT_IN_XML.sub("", markdown)).children:
        _add_block(document, block)
    document.save(str(path))


def _add_block(document: Document, block: SyntaxTreeNode, style: str | None = None, depth: int = 0) -> None:
    if block.type == "heading":
        _add_inline(document.add_heading(level=int(block.tag[1])), block)
    elif block.type == "paragraph":
        _add_inline(document.add_paragraph(style=style), block)
    elif block.type in ("fence", "code_block"):
        document.add_paragraph().add_run(block.content.rstrip("\n")).font.name = _CODE_FONT
    elif block.type == "table":
        _add_table(document, cells_of(block))
    elif block.type == "list_item":
        _add_item(document, block, depth)
    else:
        for inner in block.children:
            _add_block(document, inner, "Quote" if block.type == "blockquote" else style, depth)


def _add_item(document: Document, item: SyntaxTreeNode, depth: int) -> None:
    # Word's numbered style would count on through every list in the document, so numbers are kept as written.
    paragraph = document.add_paragraph(
        f"{item.info}. " if item.info else "", "List" if item.info else "List Bullet"
    )
    paragraph.paragraph_format.left_indent = Pt(_INDENT * (depth + 1))
    for number, inner in enumerate(item.children):
        if number == 0 and inner.type == "paragraph":
            _add_inline(paragraph, inner)
        else:
            _add_block(document, inner, "List Continue", depth + 1)


def _add_table(document: Document, rows: list[list[str]]) -> None:
    table = document.add_table(len(rows), len(rows[0]), "Light Grid Accent 1")
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.add_paragraph()


def _add_inline(paragraph: Paragraph, node: SyntaxTreeNode, marks: frozenset[str] = frozenset()) -> None:
    if node.type in ("softbreak", "hardbreak"):
        paragraph.add_run().add_break()
    elif node.type in ("text", "code_inline"):
        run = paragraph.add_run(node.content)
        run.bold, run.italic = "strong" in marks or None, "em" in marks or None
        if node.type == "code_inline":
            run.font.name = _CODE_FONT
    for inner in node.children:
        _add_inline(paragraph, inner, marks | {node.type})
    if node.type == "link" and node.markup != "autolink":
        paragraph.add_run(f" ({node.attrs['href']})")
