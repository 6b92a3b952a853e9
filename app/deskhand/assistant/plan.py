"""Turning the user's words, and nothing else, into steps."""

import re
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from itertools import pairwise

from deskhand import paths
from deskhand.assistant.core import Core
from deskhand.registry.loading import read_yaml
from deskhand.registry.manifest import Manifest, format_of
from deskhand.routing.query import Choice, Filled, Handle, Kind, Query
from deskhand.sdk import Json
from deskhand.sdk.terms import terms

MAX_STEPS = 8
_SURE = {"sequence": 0.0, "conjunction": 0.5, "pause": 0.75}
"""How sure routing must be of a clause for it to be a step, by how it is joined on."""

_SURE_OF_REFUSAL = 0.85
_FUTURE_RESULT = Handle("text", "…", "result")


@dataclass(frozen=True)
class Step:
    words: str
    choice: Choice


@cache
def _joints() -> re.Pattern[str]:
    grammar = read_yaml(paths.bundled("resources") / "grammar.yaml")
    pause = r"(?:[,;.?!](?=\s)|[，；。？！\n])\s*"

    def any_of(kind: str) -> str:
        return "|".join(rf"\b{word}\b" if word.isascii() else word for word in grammar[kind])

    return re.compile(
        rf"\s*(?:{pause})?(?:(?P<sequence>{any_of('sequence')})|(?P<conjunction>{any_of('conjunction')})),?\s*"
        rf"|(?P<pause>{pause})",
        re.IGNORECASE,
    )


def _clauses(query: Query) -> Iterator[tuple[str, int, int]]:
    """How each clause is joined on, and where it starts and ends. A handle is never cut."""
    text = query.text
    for handle in query.handles:
        if handle.typed:
            text = text.replace(handle.typed, "_" * len(handle.typed))
    joint, start = "pause", 0
    for found in _joints().finditer(text):
        if found.start() > start:
            yield joint, start, found.start()
        joint, start = found.lastgroup or "pause", found.end()
    if start < len(text):
        yield joint, start, len(text)


def narrow(query: Query, words: str, results: Sequence[Handle] | None, previous: str | None) -> Query:
    """The query of one step. `results` are the handles that earlier steps left; None for the first step."""
    if words == query.text and results is None:
        return query
    given = [handle for handle in query.handles if handle.origin == "message"]
    own = [handle for handle in given if handle.typed and handle.typed in words]
    if results is None:
        own = [handle for handle in given if not handle.typed or handle in own]
        own = own or [replace(handle, typed="") for handle in given if handle.kind in ("text", "url")]
        results = [handle for handle in query.handles if handle.origin != "message"]
    latest = [handle for handle in results if handle.origin == "result"]
    others = [replace(handle, origin="chat", typed="") for handle in given if handle not in own]
    handles: dict[str, Handle] = {}
    for handle in (*own, *latest, *others, *results):
        handles.setdefault(handle.value, handle)
    return Query(words, tuple(handles.values()), previous, query.context)


class Planner:
    def __init__(self, core: Core, query: Query, cancel: threading.Event | None) -> None:
        self._core = core
        self._query = query
        self._cancel = cancel

    def plan(self) -> list[Step]:
        clauses = list(_clauses(self._query))
        steps: list[Step] = []
        start = 0
        if 1 < len(clauses) <= 3 * MAX_STEPS:
            for (_, _, end), (joint, begins, ends) in pairwise(clauses):
                if self._parts(steps, (start, end), joint, (begins, ends)):
                    steps.append(self._step(steps, self._query.text[start:end]))
                    start = begins
        return [*steps, self._step(steps, self._query.text[start:])]

    def _narrow(self, earlier: Sequence[Step], words: str) -> Query:
        if not earlier:
            return narrow(self._query, words, None, self._query.previous)
        return narrow(self._query, words, [_FUTURE_RESULT], earlier[-1].choice.name)

    def _step(self, earlier: Sequence[Step], words: str, *, quick: bool = False) -> Step:
        return Step(
            words, self._core.selector.choose(self._narrow(earlier, words), self._cancel, quick=quick)
        )

    def _parts(self, earlier: list[Step], left: tuple[int, int], joint: str, right: tuple[int, int]) -> bool:
        """Whether the clause on the right asks for something of its own."""
        text = self._query.text
        words = text[slice(*right)]
        if len(terms(words)) < 2 and joint == "pause":
            return False
        first = self._step(earlier, text[slice(*left)], quick=True)
        if not self._is_task(first.choice, joint):
            return False
        second = self._step([*earlier, first], words, quick=True).choice
        if not (self._is_task(second, joint) or (joint == "sequence" and second.kind != "unsupported")):
            return False
        if first.choice.kind != "skill":
            return second.kind == "skill" and joint != "pause"
        manifest = self._core.registry.get(first.choice.name or "").manifest
        if second.name == manifest.name and joint != "sequence" and not manifest.permissions.file_changes:
            return False
        if joint == "pause" and not self._takes_result(second):
            return False
        return not self._swallows(earlier, first, text[left[0] : right[1]], words)

    def _is_task(self, choice: Choice, joint: str) -> bool:
        if choice.kind == "unsupported":
            return choice.confidence >= (_SURE["conjunction"] if joint == "sequence" else _SURE_OF_REFUSAL)
        return choice.kind in ("skill", "disabled") and choice.confidence >= _SURE[joint]

    def _takes_result(self, choice: Choice) -> bool:
        """After a mere comma, a second step is likely only if it works on what the first one gives."""
        if choice.kind == "unsupported":
            return False
        schemas = self._core.registry.get(choice.name or "").manifest.properties.values()
        return any(format_of(schema) in ("file", "text") for schema in schemas)

    def _swallows(self, earlier: list[Step], first: Step, both: str, clause: str) -> bool:
        """Whether the clause is the first step's content: "remind me to print it and call Ann"."""
        manifest = self._core.registry.get(first.choice.name or "").manifest
        copied = [
            name
            for name, schema in manifest.properties.items()
            if schema.get("type") == "string" and "enum" not in schema and format_of(schema) in (None, "text")
        ]
        query = self._narrow(earlier, both)
        on_files = any(handle.origin == "message" and handle.kind != "text" for handle in query.handles)
        if not copied or on_files or earlier or not self._core.models.state.usable:
            return False
        arguments = self._core.filler.fill(manifest, query, self._cancel).arguments
        given = {handle.value for handle in query.handles}
        content = {
            term
            for name in copied
            if (value := str(arguments.get(name, ""))) not in given
            for term in terms(value)
        }
        wanted = set(terms(clause))
        return len(wanted & content) > len(wanted) / 2


def chosen(kind: Kind, name: str | None) -> Choice:
    return Choice(kind, name, [], 1.0, "user")


def understand(
    core: Core, readings: Sequence[Query], cancel: threading.Event | None
) -> tuple[Query, list[Step]]:
    """The likeliest reading of a message, and its plan."""
    query = readings[0]
    if len(readings) > 1:

        def certainty(reading: Query) -> float:
            choice = core.selector.choose(reading, cancel, quick=True)
            return choice.confidence if choice.kind in ("skill", "disabled") else 0

        query = max(readings, key=certainty)
    return query, Planner(core, query, cancel).plan()


def fill(
    core: Core,
    manifest: Manifest,
    choice: Choice,
    query: Query,
    cancel: threading.Event | None,
    earlier: Json | None = None,
) -> tuple[Filled, Json]:
    """A step's arguments, and what the log shows of how it was routed."""
    start = time.perf_counter()
    filled = core.filler.fill(manifest, query, cancel, earlier)
    return filled, {
        "candidates": [asdict(candidate) for candidate in choice.candidates],
        "decided_by": choice.decided_by,
        "stages": choice.stages | {"arguments": time.perf_counter() - start},
    }
