"""Which reader takes which file."""

import importlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from deskhand.sdk.reading.document import MAX_CHARACTERS, MAX_PAGES, Document, within
from deskhand.sdk.reading.faults import head, parsing

IMAGES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp", ".gif")
SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_TEXTS = (".txt", ".text", ".md", ".markdown", ".rst", ".tex", ".srt", ".vtt")

_READERS = {
    ".docx": "office.word",
    ".pptx": "office.slides",
    ".odt": "office.open_document",
    ".epub": "office.book",
    ".rtf": "plain.rich_text",
    ".eml": "plain.mail",
    **dict.fromkeys((".html", ".htm", ".xhtml"), "plain.web_page"),
    **dict.fromkeys(SPREADSHEETS, "plain.spreadsheet"),
    **dict.fromkeys(_TEXTS, "plain.text"),
    **dict.fromkeys(IMAGES, "images.picture"),
}

SUFFIXES = frozenset({".pdf", *_READERS})
"""Any other file is read as plain text, if that is what it holds."""


def is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf" or head(path).startswith(b"%PDF-")


@contextmanager
def open_document(path: Path, password: str | None = None) -> Iterator[Document]:
    """Every failure to parse, on opening or inside the block, is raised as a `SkillError`."""
    with parsing(path), ExitStack() as opened:
        if is_pdf(path):
            from deskhand.sdk.reading import pdf

            file = opened.enter_context(pdf.open_pdf(path, password))
            document = Document(len(file), lambda number: pdf.page_text(file, number))
        else:
            module, reader = _READERS.get(path.suffix.lower(), "plain.text").split(".")
            document = getattr(importlib.import_module(f"{__package__}.{module}"), reader)(path)
        within(document.page_count, MAX_PAGES, path.name, "pages")
        characters = 0

        def bounded(number: int) -> str:
            nonlocal characters
            text = document.text(number)
            characters += len(text)
            within(characters, MAX_CHARACTERS, path.name, "characters")
            return text

        yield Document(document.page_count, bounded)


def read_pages(path: Path, progress: Callable[[float, float], None] = lambda done, total: None) -> list[str]:
    with open_document(path) as document:
        pages = []
        for number in range(1, document.page_count + 1):
            pages.append(document.text(number))
            progress(number, document.page_count)
        return pages
