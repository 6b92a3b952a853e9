"""A `format: text` argument that names a file or an address is read by a nested call."""

import os
import re
from collections.abc import Callable
from typing import Any

from deskhand.calls import Call
from deskhand.registry.manifest import Manifest
from deskhand.runtime.arguments import rewrite
from deskhand.runtime.exchange import data_of
from deskhand.runtime.grants import absolute, may_read
from deskhand.runtime.scope import Scope
from deskhand.sdk import Json, SkillError

_LONGEST_PATH = 4096
_SPELLED_AS_PATH = re.compile(r"\S+|.+\.[A-Za-z]\w{0,4}")
"""Tells a file that is missing from a text that begins with a slash, as a comment in code does."""


def _origin(value: str, scope: Scope) -> str | None:
    """The address or the file that a value names, if it names one."""
    if not value or len(value) > _LONGEST_PATH or value.strip() in scope.quoted:
        return None
    if value in scope.urls:
        return value
    if not may_read(scope, path := absolute(value)):
        return None
    # A plain word that happens to be a file's name in a granted working folder is still a word.
    if os.path.isabs(os.path.expanduser(value)):
        missing = path.resolve() in scope.paths and _SPELLED_AS_PATH.fullmatch(value)
        return str(path) if os.path.exists(path) or missing else None
    return str(path) if path.resolve() in scope.paths and os.path.isfile(path) else None


def short_texts(data: Any) -> set[str]:
    """Those of a result's texts, whole or by page, that could be taken for a path or an address."""
    pages = data.get("pages") if isinstance(data, dict) else None
    parts = [data, *(pages if isinstance(pages, list) else ())]
    found = (part.get("text") for part in parts if isinstance(part, dict))
    return {text.strip() for text in found if isinstance(text, str) and len(text) <= _LONGEST_PATH}


def read(
    manifest: Manifest, arguments: Json, scope: Scope, run: Callable[[str, Json], Call]
) -> tuple[Json, dict[str, list[str | None]]]:
    """The arguments with texts in place of their origins, and those origins for each parameter."""
    sources: dict[str, list[str | None]] = {}

    def text_of(value: Any, schema: Json, name: str) -> Any:
        if schema.get("format") != "text" or not isinstance(value, str):
            return value
        origin = _origin(value, scope)
        sources.setdefault(name, []).append(origin)
        if origin is None:
            return value
        reader = (
            ("fetch_webpage", {"url": origin}) if value in scope.urls else ("read_document", {"path": origin})
        )
        try:
            data = data_of(run(*reader))
        except SkillError as error:
            raise type(error)(
                error.code, f"{origin} could not be read: {error.message}", name, error.expected
            ) from error
        pages = [page["text"] for page in data["pages"]] if data.get("pages") else [data.get("text", "")]
        return "\f".join(page.replace("\f", "\n") for page in pages)

    return rewrite(manifest, arguments, text_of), sources
