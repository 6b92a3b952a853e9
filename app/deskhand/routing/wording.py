"""A request or an example in the one form that the heads and the model read."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath
from urllib.parse import urlsplit

from deskhand.registry.manifest import Example
from deskhand.routing.ordinals import pointed_at
from deskhand.routing.query import Handle, Query

_LONGEST = 240
_PASSAGE_SHOWN = 40
"""More of a passage would route the request by its subject rather than by what is asked."""

_ANY_LINK = "https://example.com"
"""Stands for the result that "open the first one" means. Its real address is somebody else's words."""

_URL = re.compile(r"https?://[!-~]*[\w/]", re.ASCII)
_PATH = re.compile(r"(?:~|\b[A-Za-z]:|(?<![\w/.:]))(?:[/\\][\w.-]+)+(?=[/\\])", re.ASCII)
_FILE_NAME = re.compile(r"(?<![@\w.-])[\w-]+\.([A-Za-z][A-Za-z0-9]{1,3})\b(?![./@]\w)")
_LEAD_IN = re.compile(r":\s+|：|\n")


@dataclass(frozen=True)
class Wording:
    text: str
    """The words, with addresses, paths and a passage shortened."""

    attached: tuple[str, ...] = ()
    """What comes with them: a suffix for each file, `folder`, or `text`."""

    earlier: tuple[str, ...] = ()
    """The same for the previous result, when the request brings nothing of its own."""

    def marks(self) -> dict[str, float]:
        """Features beside the words. The previous result counts half: the user may have moved on."""
        named = _FILE_NAME.findall(_URL.sub("", self.text))
        kinds = self.attached or self.earlier or tuple(suffix.lower() for suffix in named)
        found = {*kinds, *(["attached"] if kinds else []), *(["several"] if len(kinds) > 1 else [])}
        marks = dict.fromkeys(found, 1.0 if self.attached else 0.5)
        if _URL.search(self.text):
            marks["url"] = 1.0
        if _LEAD_IN.search(self.text):
            marks["passage"] = 0.5
        return marks

    def prompt(self) -> str:
        label, kinds = ("file", self.attached) if self.attached else ("earlier", self.earlier)
        return f"[{label}: {', '.join(kinds)}] {self.text}" if kinds else self.text


def _short_url(found: re.Match[str]) -> str:
    try:
        parts = urlsplit(found[0])
    except ValueError:
        return "https://"
    return f"https://{parts.netloc[:30]}/{parts.path.rstrip('/').rpartition('/')[2][-24:]}".rstrip("/")


def _shorten(text: str) -> str:
    text = _PATH.sub("~", _URL.sub(_short_url, text.strip()[: 8 * _LONGEST]))
    if (lead_in := _LEAD_IN.search(text)) and not _URL.search(text, lead_in.end()):
        # A lead-in of a word or two ("question:") is followed by the request itself.
        text = text[: max(lead_in.end() + _PASSAGE_SHOWN, 2 * _PASSAGE_SHOWN)]
    if len(text) > _LONGEST:
        text = f"{text[: _LONGEST // 2]} {text[-_LONGEST // 2 :]}"
    return text


def _kinds(handles: Iterable[Handle]) -> tuple[str, ...]:
    kinds = (PurePath(h.value).suffix[1:].lower() or "file" if h.kind == "file" else h.kind for h in handles)
    return tuple(kinds)[:3]


def of_example(example: Example) -> Wording:
    return Wording(
        _shorten(example.text), tuple(kind.lower().lstrip(".") for kind in example.attachments[:3])
    )


def of_query(query: Query) -> Wording:
    text = query.text
    own = [handle for handle in query.handles if handle.origin == "message"]
    for handle in own:
        if handle.kind == "url" and handle.typed and handle.typed != handle.value:
            text = text.replace(handle.typed, handle.value)
    files = [h for h in query.handles if h.origin == "result" and h.kind in ("file", "folder")]
    links = [h for h in query.handles if h.origin == "result" and h.kind == "url"]
    if not own and not files and pointed_at(text, links) is not None:
        text = f"{text} {_ANY_LINK}"
    attached = _kinds(h for h in own if not h.typed)
    return Wording(_shorten(text), attached, () if own else _kinds(files[:1]))
