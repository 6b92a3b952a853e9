"""Running one turn's calls, and reporting each in the reply."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from deskhand.assistant import reply
from deskhand.assistant.core import Core
from deskhand.assistant.draft import Draft
from deskhand.assistant.handles import path_handle
from deskhand.assistant.phrases import Phrases
from deskhand.assistant.recall import Recall
from deskhand.calls import Call
from deskhand.events import Event, Progress, TextWritten
from deskhand.registry.manifest import PATH_FORMATS, Manifest, format_of
from deskhand.routing.query import Query
from deskhand.runtime.arguments import rewrite
from deskhand.runtime.scope import Scope
from deskhand.sdk import Json, SkillError

_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)
_LONGEST_REFERENCE = 4096


def granting(scope: Scope, manifest: Manifest, arguments: Json) -> Scope:
    """A scope that also allows the paths and addresses among arguments that the user wrote."""
    paths, urls = set(scope.paths), set(scope.urls)

    def note(value: Any, schema: Json, name: str) -> None:
        if not isinstance(value, str) or not value or "\0" in value or len(value) > _LONGEST_REFERENCE:
            return
        if _ADDRESS.fullmatch(value):
            urls.add(value)
        elif schema.get("format") in (*PATH_FORMATS, "text"):
            paths.add(Path(path_handle(Path(value)).value))

    rewrite(manifest, arguments, note)
    return replace(scope, paths=frozenset(paths), urls=frozenset(urls))


def batch_of(manifest: Manifest, arguments: Json, query: Query) -> list[Json]:
    """One call for each file, where the skill takes one and the request is about several."""
    values = [
        value for given in arguments.values() for value in (given if isinstance(given, list) else [given])
    ]
    for name, schema in manifest.properties.items():
        if format_of(schema) not in ("file", "text") or not isinstance(arguments.get(name), str):
            continue
        given = [h for h in query.handles if h.origin == "message" and h.kind in ("file", "url")]
        bound = next((handle for handle in given if handle.value == arguments[name]), None)
        others = [
            handle.value
            for handle in given
            if bound
            and handle.kind == bound.kind
            and handle.value not in values
            and handle.typed not in values
            if handle.kind == "url" or Path(handle.value).exists()
        ]
        if others:
            return [arguments, *(arguments | {name: other} for other in others)]
    return [arguments]


class Calling:
    def __init__(self, core: Core, scope: Scope, recalled: Recall, draft: Draft, say: Phrases) -> None:
        self._core = core
        self._scope = scope
        self._recalled = recalled
        self._draft = draft
        self._say = say
        self._streamed = False
        self._made: list[tuple[str, Json]] = []
        self.calls: list[Call] = []

    def grant(self, manifest: Manifest, arguments: Json) -> None:
        self._scope = granting(self._scope, manifest, arguments)

    def repeats(self, manifest: Manifest, arguments: Json) -> bool:
        return (manifest.name, arguments) in self._made

    def run(
        self, manifest: Manifest, batch: list[Json], words: str, routing: Json, superseded: Json | None = None
    ) -> bool:
        """Whether all went well. A batch goes on past a file that fails."""
        ended, shown = [], ""
        for done, arguments in enumerate(batch):
            self._scope.front.raise_if_cancelled()
            if len(batch) > 1:
                name = next(
                    Path(value).name for key, value in arguments.items() if value != batch[done - 1][key]
                )
                self._scope.front.emit(Progress(name, done, len(batch)))
                self._draft.add(f"**`{name}`**")
            call = self._call(manifest, arguments, routing, superseded or {})
            ended.append(call)
            error = (call.envelope and call.envelope.error) or {}
            if (
                len(batch) == 1
                and error.get("code") == "missing_argument"
                and error["field"] in manifest.properties
            ):
                self.ask(manifest, arguments, SkillError(**error), error["message"])
                return False
            shown = self._report(manifest, call, words if len(batch) == 1 else "")
        good = [call for call in ended if call.status == "ok"]
        if len(batch) > 1:
            self._draft.add(self._say("batch", done=len(good), total=len(batch)))
        if good:
            self._recalled.absorb(good, shown if len(batch) == 1 else "")
        return len(good) == len(batch)

    def ask(
        self, manifest: Manifest, arguments: Json, problem: SkillError, wording: str | None = None
    ) -> None:
        """Leave a call waiting for one value."""
        if problem.field not in manifest.properties:
            raise problem
        self._draft.add(wording or reply.question(manifest, problem, self._say))
        self._draft.pending = {
            "kind": "question",
            "skill": manifest.name,
            "field": problem.field,
            "arguments": arguments,
        }
        self._draft.offers.append({"label": self._say("dismiss"), "action": "dismiss"})

    def _call(self, manifest: Manifest, arguments: Json, routing: Json, superseded: Json) -> Call:
        front = self._scope.front
        self._streamed = False

        def emit(event: Event) -> None:
            if isinstance(event, TextWritten) and not self._streamed:
                self._streamed = True
                front.emit(TextWritten("\n\n" if self._draft.text else ""))
            front.emit(event)

        scope = replace(
            self._scope,
            front=replace(front, emit=emit),
            paths=self._scope.paths | self._recalled.paths,
            superseded=superseded,
        )
        call = self._core.runner.run(manifest.name, arguments, scope, routing=routing)
        self._made.append((manifest.name, arguments))
        self.calls.append(call)
        return call

    def _report(self, manifest: Manifest, call: Call, words: str) -> str:
        """Gives the receipt."""
        shown = reply.receipt(self._core, call, self._scope.context, self._say)
        self._draft.add(shown, streamed=self._streamed and call.status == "ok")
        if call.envelope and call.envelope.meta.get("replaced"):
            self._draft.add(self._say("replaced"))
        cited = call.data.get("citations")
        self._draft.citations += [
            {key: citation.get(key) for key in ("file", "page", "quote")}
            for citation in (cited if isinstance(cited, list) else ())
            if isinstance(citation, dict)
        ]
        explains = manifest.explain and call.status == "ok" and self._core.models.state.usable
        if explains and reply.asks_more(self._core.registry.snapshot, manifest, words, shown, call):
            self._draft.add("")
            reply.explain(self._core, words, shown, self._draft.write, self._scope.front)
        return shown
