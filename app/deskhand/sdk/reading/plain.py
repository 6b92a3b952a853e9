"""Text, mail, web pages and spreadsheets."""

import email
import email.policy
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import filetype
from striprtf.striprtf import rtf_to_text

from deskhand.sdk.decoding import decode
from deskhand.sdk.errors import SkillError
from deskhand.sdk.reading import markup, office
from deskhand.sdk.reading.document import MAX_CHARACTERS, Document, within
from deskhand.sdk.reading.faults import explain, head
from deskhand.sdk.reading.formats import SUFFIXES

_CONTROL = re.compile("[\0-\6\x0e-\x19]")


def _plain_lines(content: str) -> str:
    return content.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")


def _bytes(path: Path) -> bytes:
    within(path.stat().st_size, 4 * MAX_CHARACTERS, path.name, "bytes of text")
    return path.read_bytes()


def _decoded(path: Path) -> str:
    data = _bytes(path)
    with suppress(SkillError):
        content = decode(data).rstrip("\0")
        # Fixed-width exports leave a stray NUL; other files are full of control characters.
        if content and len(_CONTROL.findall(content[:100_000])) <= min(len(content), 100_000) / 40:
            return _plain_lines(content)
    if path.suffix.lower() in SUFFIXES or f".{filetype.guess_extension(head(path))}" in SUFFIXES:
        raise explain(path)
    raise SkillError(
        "unsupported_format",
        f"{path.name} is in a format that Deskhand cannot read. Save it as PDF, docx, pptx, xlsx or text.",
        "path",
        expected=sorted(SUFFIXES),
    )


def text(path: Path) -> Document:
    return Document.of([_decoded(path).strip("\n")])


def web_page(path: Path) -> Document:
    return Document.of([markup.text_of(markup.parse_html(_decoded(path)))])


def rich_text(path: Path) -> Document:
    source = _bytes(path).decode("latin-1")
    if not source.lstrip().startswith("{\\rtf"):
        raise explain(path)
    # RTF writes a character beyond the basic plane as two escapes, which come out as lone surrogates.
    paired = (
        rtf_to_text(source, errors="replace").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    )
    return Document.of([paired.strip()])


def mail(path: Path) -> Document:
    message = email.message_from_bytes(_bytes(path), policy=email.policy.default)
    headers = [
        f"{name}: {message[name]}" for name in ("From", "To", "Cc", "Date", "Subject") if message[name]
    ]
    if not headers:
        raise explain(path)
    headers += [f"Attachment: {part.get_filename()}" for part in message.walk() if part.get_filename()]
    return Document.of(["\n\n".join([*headers, *map(_body_text, _bodies(message))]).strip()])


def _bodies(part: Any) -> Iterator[Any]:
    """A picture or a file in the middle of a message splits its text into several parts."""
    if part.get_content_type() in ("multipart/mixed", "multipart/signed"):
        for inner in part.iter_parts():
            if not inner.get_filename():
                yield from _bodies(inner)
    elif (body := part.get_body(("plain", "html"))) is not None:
        yield body


def _body_text(body: Any) -> str:
    if body.get_content_charset() == "gb2312":  # Outlook's name for its superset.
        body.set_param("charset", "gb18030")
    content = body.get_content() if body.get_content_charset() else decode(body.get_payload(decode=True))
    if body.get_content_subtype() == "html" and content.strip():
        content = markup.text_of(markup.parse_html(content))
    return _plain_lines(content).strip("\n")


def spreadsheet(path: Path) -> Document:
    from deskhand.sdk import tables

    if zipfile.is_zipfile(path):
        office.unpack(path).close()
    sheets = tables.read(path)
    blocks = (
        "\n".join([sheet.name] * (len(sheets) > 1) + [*map(markup.row_text, sheet.rows)]) for sheet in sheets
    )
    return Document.of(["\n\n".join(blocks)])
