"""Turning the user's words, and nothing else, into steps."""

import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from itertools import pairwise

from deskhand.assistant.carrying import gives_result
from deskhand.assistant.core import Core
from deskhand.assistant.grammar import any_of, grammar, operation
from deskhand.registry.manifest import format_of
from deskhand.routing.query import Candidate, Choice, Handle, Kind, Query
from deskhand.sdk import Json
from deskhand.sdk.terms import terms

MAX_STEPS = 8
_READERS = ("read_document", "fetch_webpage")
"""The runner calls these itself for a skill that takes a text."""

_SURE = {"sequence": 0.0, "conjunction": 0.6, "pause": 0.75}
"""How sure routing must be of a clause for it to be a step, by how it is joined on."""

_ROUGHLY = 0.6
_SURE_OF_REFUSAL = 0.85
_LIST_NUMBER = re.compile(r"(?<!\S)\d(?:[.)]\s|、)")
_FUTURE_RESULT = Handle("text", "…", "result")


@dataclass(frozen=True)
class Step:
    words: str
    choice: Choice


@cache
def _joints() -> re.Pattern[str]:
    sequence, conjunction = (any_of(grammar()[kind]) for kind in ("sequence", "conjunction"))
    pause = r"(?:[,;.?!](?=\s)|[，；。？！\n])\s*"
    return re.compile(
        rf"\s*(?:{pause})?(?:(?P<sequence>{sequence})|(?P<conjunction>{conjunction})),?\s*"
        rf"|(?P<pause>{pause})",
        re.IGNORECASE,
    )


def _mention(handle: Handle) -> re.Pattern[str]:
    return re.compile(rf"(?<![A-Za-z]){re.escape(handle.typed)}(?![A-Za-z])")


def _clauses(query: Query) -> Iterator[tuple[str, int, int]]:
    """How each clause is joined on, and where it starts and ends. A handle is never cut."""
    text = query.text
    for handle in query.handles:
        if handle.typed:
            text = _mention(handle).sub("_" * len(handle.typed), text)
    if _LIST_NUMBER.match(text):
        text = _LIST_NUMBER.sub(lambda number: "\n" * len(number[0]), text)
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
    own = [handle for handle in given if handle.typed and _mention(handle).search(words)]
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
        self._routed: dict[tuple[int, str, bool], Step] = {}

    def plan(self) -> list[Step]:
        clauses = list(_clauses(self._query))
        steps: list[Step] = []
        start = clauses[0][1] if len(clauses) > 1 and _LIST_NUMBER.match(self._query.text) else 0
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
        key = len(earlier), words, quick
        if key not in self._routed:
            choice = self._core.selector.choose(self._narrow(earlier, words), self._cancel, quick=quick)
            self._routed[key] = Step(words, choice)
        return self._routed[key]

    def _parts(self, earlier: list[Step], left: tuple[int, int], joint: str, right: tuple[int, int]) -> bool:
        """Whether the clause on the right asks for something of its own."""
        text = self._query.text
        words, both = text[slice(*right)], text[left[0] : right[1]]
        if len(terms(words)) < 2 and joint == "pause":
            return False
        # "What is 2+2 and what is 3+3" asks twice, where most clauses for one skill add up to one request.
        parallel = joint == "conjunction" and terms(text[slice(*left)])[:2] == terms(words)[:2]
        # So does "100 - 5 and divide by 5", but not "the mean of 3 and minus 5".
        parallel |= joint == "conjunction" and bool(operation(words)) and terms(words)[0] != "minus"
        # Retrieval rules most joints out, so the model is asked only about the likely ones.
        for quick in (True, False):
            first = self._step(earlier, text[slice(*left)], quick=quick)
            if not self._is_task(first.choice, joint, quick):
                return False
            second = self._step([*earlier, first], words, quick=quick).choice
            parallel = parallel and second.name == first.choice.name
            if not self._follows(first.choice, "sequence" if parallel else joint, second, quick):
                return False
        if joint != "sequence" and self._is_one_call(
            first.choice, second, self._step(earlier, both, quick=True).choice
        ):
            return False
        return first.choice.kind != "skill" or not self._swallows(earlier, first, both, words)

    def _follows(self, first: Choice, joint: str, second: Choice, roughly: bool) -> bool:
        if joint != "sequence" and not self._is_task(second, joint, roughly):
            return False
        if first.kind != "skill":
            return second.kind == "skill" and joint != "pause"
        manifest = self._core.registry.get(first.name or "").manifest
        if second.name == manifest.name and joint != "sequence" and not manifest.permissions.file_changes:
            return False
        return joint != "pause" or self._takes_result(second)

    @staticmethod
    def _is_one_call(first: Choice, second: Choice, together: Choice) -> bool:
        """Whether the first clause only leads up to a request that one skill meets."""
        if together.kind != "skill":
            return False
        if first.name in _READERS:
            return together.name == second.name
        return first.kind == "unsupported" and together.name != second.name

    def _is_task(self, choice: Choice, joint: str, roughly: bool) -> bool:
        if choice.kind == "unsupported":
            return choice.confidence >= (_SURE["conjunction"] if joint == "sequence" else _SURE_OF_REFUSAL)
        needed = _SURE[joint] * (_ROUGHLY if roughly else 1)
        return choice.kind in ("skill", "disabled") and choice.confidence >= needed

    def _takes_result(self, choice: Choice) -> bool:
        """After a mere comma, a second step is likely only if it works on what the first one gives."""
        if choice.kind == "unsupported":
            return False
        schemas = self._core.registry.get(choice.name or "").manifest.properties.values()
        return any(format_of(schema) in ("file", "text") for schema in schemas)

    def _swallows(self, earlier: list[Step], first: Step, both: str, clause: str) -> bool:
        """Whether the clause is the first step's content: "remind me to print it and call Ann"."""
        manifest = self._core.registry.get(first.choice.name or "").manifest
        if gives_result(manifest) and operation(clause):
            return False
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


def routing_of(choice: Choice, filling: float | None = None) -> Json:
    """What the log shows of how a call was routed. `filling` is the seconds that its arguments took."""
    action = [Candidate(choice.name, choice.confidence)] if choice.kind == "action" and choice.name else []
    return {
        "candidates": [asdict(candidate) for candidate in (*action, *choice.candidates)],
        "decided_by": choice.decided_by,
        "stages": choice.stages | ({} if filling is None else {"arguments": filling}),
    }
