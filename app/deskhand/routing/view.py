"""A request as the model reads it, and the way back from what it writes to the real paths and addresses."""

import os
import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from deskhand.routing.binding import TAKES, Binding
from deskhand.routing.query import Handle, Query

_LONGEST_READ = 2000
_MOST_READ = 5
_SAME_PATH = 0.9


def _short_names(handles: Sequence[Handle]) -> dict[str, Handle]:
    """What the model reads, and may copy, in place of each typed path and address."""
    names: dict[str, Handle] = {}
    for handle in handles:
        if handle.typed and handle.kind != "text":
            address = urlsplit(handle.value) if handle.kind == "url" and "://" in handle.typed else None
            short = f"{address.scheme}://{address.hostname}" if address else Path(handle.typed).name
            names[handle.typed if short in names or not short else short] = handle
    return names


def _in_full(handle: Handle) -> str:
    """What a tool needs that shares neither the user's home nor their working folder."""
    is_path = handle.kind == "file" or (handle.kind == "folder" and os.path.dirname(handle.typed))
    ours = handle.typed.startswith("~") or (is_path and os.path.lexists(handle.value))
    return handle.value if ours or not handle.typed else handle.typed


class View:
    def __init__(self, query: Query, binding: Binding, *, taught: bool, hides_passages: bool) -> None:
        given = [handle for handle in query.handles if handle.origin == "message"]
        kinds = {kind for form in TAKES if binding.parameters(form) for kind in TAKES[form]}
        # A schema of plain strings may want a whole path or a part of an address, so it is shown them.
        plain = not (kinds or taught or binding.parameters("destination"))
        self._names = {} if plain else _short_names(given)
        self._spellings = [_in_full(handle) for handle in given if plain and handle.kind != "text"]
        shown = {handle.typed: short for short, handle in self._names.items()}
        shown |= {h.typed: _in_full(h) for h in given if plain and h.typed and h.kind != "text"}
        shown |= {
            h.typed: "…" for h in binding.own("text") if hides_passages and h.typed and h.kind == "text"
        }
        words = re.sub(_any_of(list(shown)), lambda found: shown[found[0]], query.text)
        unplaced = [
            handle.value
            for handle in given
            if not handle.typed and len(handle.value) <= _LONGEST_READ
            if plain or (handle.kind == "text" and "text" not in kinds)
        ]
        for value in unplaced[:_MOST_READ]:
            words = value if value.startswith(words) else f"{words}\n{value}"
        self.words = words.strip()
        self.own_words = self.nameless(self.words)

    def nameless(self, text: str) -> str:
        """Without the short names of paths and addresses."""
        return re.sub(_any_of(list(self._names)), " ", text)

    def mended(self, value: Any) -> Any:
        """With each path or address that the model had to retype as it really is."""
        if isinstance(value, list):
            return [self.mended(item) for item in value]
        if not isinstance(value, str) or value in self.words:
            return value
        return next(iter(get_close_matches(value, self._spellings, 1, _SAME_PATH)), value)

    def spelled_out(self, value: Any) -> Any:
        """With what the user typed in place of each short name."""
        if isinstance(value, list):
            return [self.spelled_out(item) for item in value]
        if not isinstance(value, str):
            return value
        name = rf"(?<![A-Za-z0-9/])({_any_of(list(self._names))})(?:/(?![A-Za-z0-9]))?(?![A-Za-z0-9])"
        return re.sub(name, lambda found: self._names[found[1]].typed, value)


def _any_of(texts: list[str]) -> str:
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)"
