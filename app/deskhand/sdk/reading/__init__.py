"""Text out of documents. Parsers are imported when needed, and belong in the sandbox."""

from deskhand.sdk.reading.formats import SUFFIXES, open_document, read_pages

__all__ = ["SUFFIXES", "open_document", "read_pages"]
