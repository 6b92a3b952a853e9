"""The arguments that code fills: files, folders, addresses and passages, from a request's handles."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace

from deskhand.registry.manifest import Manifest, format_of
from deskhand.routing.ordinals import pointed_at, points, position
from deskhand.routing.query import Handle, Query
from deskhand.sdk import Json
from deskhand.sdk.kinds import KINDS
from deskhand.sdk.terms import UNSPACED

TAKES = {"file": ("file",), "directory": ("folder",), "uri": ("url",), "text": ("file", "url", "text")}
"""The kinds of handle that each format takes."""

_SUFFIXES = "|".join(sorted({suffix for suffixes in KINDS.values() for suffix in suffixes}))
_FILE_NAME = re.compile(
    rf"(?:[{UNSPACED}]+[a-z0-9_-]*|[a-z0-9_][a-z0-9_.()-]{{0,200}})\.(?:{_SUFFIXES})(?![a-z0-9])",
    re.IGNORECASE,
)


def unfound_files(query: Query) -> list[Handle]:
    """File names in the request that no handle stands for."""
    words = query.text
    for handle in query.handles:
        words = words.replace(handle.typed, " ") if handle.typed else words
    return [Handle("file", os.path.abspath(name), typed=name) for name in _FILE_NAME.findall(words)]


class Binding:
    def __init__(self, manifest: Manifest, query: Query) -> None:
        self._manifest = manifest
        self._query = query

    def parameters(self, form: str) -> list[str]:
        properties = self._manifest.properties.items()
        return [
            name for name, schema in properties if format_of(schema) == form and not schema.get("x-manual")
        ]

    def own(self, form: str) -> list[Handle]:
        """The message's handles that suit a format. A quoted passage is only a hint, so it gives way."""
        handles = [h for h in self._query.handles if h.origin == "message" and h.kind in TAKES[form]]
        if form == "text":
            firm = [handle for handle in handles if handle.kind != "text" or not handle.typed]
            return firm if len(firm) >= len(self.parameters(form)) else handles
        # A file of the wrong type gets the skill's own refusal, where an older one would be a silent mistake.
        return self._accepted(handles) or handles

    def own_for(self, name: str) -> list[Handle]:
        form = format_of(self._manifest.properties.get(name, {}))
        return self.own(form) if form in TAKES else []

    def named_by(self, place: str) -> list[Handle]:
        """The handles whose spelling is a place, or its folder or its name."""
        spellings = {place.strip(), *os.path.split(place.strip())} - {""}
        return [handle for handle in self._query.handles if handle.typed in spellings]

    def without(self, handles: Sequence[Handle]) -> "Binding":
        kept = tuple(handle for handle in self._query.handles if handle not in handles)
        return Binding(self._manifest, replace(self._query, handles=kept))

    def arguments(self, settled: Json, *, implicit: bool = False) -> Json:
        """Values for the parameters that are not `settled`. An `implicit` request means the last result."""
        bound: Json = {}
        for form in TAKES:
            names = [name for name in self.parameters(form) if name not in settled]
            handles = self.own(form)
            if len(handles) < len(names) and self._may_assume(form, names, implicit):
                handles = [
                    *self._earlier(form, names)[: len(names) - len(handles) if handles else None],
                    *handles,
                ]
            bound |= self.assign(names, handles)
        return bound

    def assign(self, names: Sequence[str], handles: Sequence[Handle]) -> Json:
        """Successive parameters take successive handles, and a list takes all that are left."""
        values = [handle.value for handle in handles]
        bound: Json = {}
        for name in names:
            if values and self._manifest.properties[name].get("type") == "array":
                return bound | {name: values}
            if values:
                bound[name] = values.pop(0)
        return bound

    def _accepted(self, handles: Sequence[Handle]) -> list[Handle]:
        suffixes = tuple(f".{suffix.lstrip('.').lower()}" for suffix in self._manifest.accepts)
        return [h for h in handles if h.kind != "file" or not suffixes or h.value.lower().endswith(suffixes)]

    def _earlier(self, form: str, names: Sequence[str]) -> list[Handle]:
        """The latest result or, failing that, the newest thing in the chat that suits."""
        suited = [h for h in self._query.handles if h.origin != "message" and h.kind in TAKES[form]]
        suited = self._accepted(suited) if form == "file" else suited
        items = [
            handle for handle in self._query.handles if handle.origin == "result" and handle.kind != "text"
        ]
        if len(items) > 1 and position(self._query.text) is not None:
            return [item for item in suited if item is pointed_at(self._query.text, items)]
        latest = [handle for handle in suited if handle.origin == "result"]
        if (
            form == "file"
            and not latest
            and self.parameters("text")
            and not set(names) & set(self._manifest.required)
        ):
            return []
        passages = [handle for handle in latest if handle.kind == "text"]
        return passages or latest or suited[: len(names)][::-1]

    def _may_assume(self, form: str, names: Sequence[str], implicit: bool) -> bool:
        """Whether the parameters may take something that this message did not bring."""
        if set(names) & set(self._manifest.required):
            return True
        if any(self.own(other) for other in TAKES if self.parameters(other)):
            return False
        # "Clean up my downloads" is about a folder, not about the file that was last spoken of.
        open_ended = self._manifest.permissions.file_changes and self.parameters("directory")
        if implicit and form == "file" and any(handle.origin == "result" for handle in self._query.handles):
            return True
        return points(self._query.text) if open_ended or form in ("directory", "uri") else True
