"""A skill's arguments from a request: code binds what it can, and the model writes the rest."""

import json
import os
import re
import threading
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from deskhand.engine.interface import EngineError, Models
from deskhand.registry.manifest import Manifest, format_of
from deskhand.routing.binding import TAKES, Binding, short_names, unfound_files
from deskhand.routing.form import Form, wording
from deskhand.routing.grounding import Evidence, grounded
from deskhand.routing.ordinals import pointed_at, without_references
from deskhand.routing.query import Filled, Handle, Query
from deskhand.runtime.arguments import check
from deskhand.sdk import Json, SkillError
from deskhand.sdk.terms import terms

_SPARE_TOKENS = 128
"""What the model may write beyond the length of the request."""


class Filler:
    def __init__(self, models: Models) -> None:
        self._models = models

    def prepare(self, manifests: Iterable[Manifest], cancel: threading.Event | None = None) -> None:
        """Cache the prompts of skills that have examples. A large catalogue of bare tools would only flush them out."""
        for form in map(Form, manifests):
            if form.fields and form.shots:
                self._models.llm.prepare(form.prefix, cancel=cancel)

    def fill(
        self,
        manifest: Manifest,
        query: Query,
        cancel: threading.Event | None = None,
        earlier: Json | None = None,
        cache: bool = True,
    ) -> Filled:
        """`earlier` are the arguments of the call that this request amends."""
        reading = _Reading(self._models, Form(manifest), query, cancel, cache)
        filled = reading.complete(reading.write(earlier), earlier)
        problem = filled.problem
        if problem and problem.code != "missing_argument" and problem.field in reading.open:
            repaired = reading.complete(reading.write(earlier, problem), earlier)
            return filled if repaired.problem else repaired
        return filled

    def answer(
        self, manifest: Manifest, field: str, query: Query, cancel: threading.Event | None = None
    ) -> Any:
        """The value that the user gave when asked for `field`."""
        schema = manifest.properties[field]
        alone = manifest.model_copy(
            update={
                "parameters": manifest.parameters | {"properties": {field: schema}, "required": [field]},
                "examples": [],
            }
        )
        value = _plain_answer(alone, field, query)
        if value is None and format_of(schema) not in TAKES:
            alone.parameters["properties"][field] = schema | {"x-manual": False}
            reading = _Reading(self._models, Form(alone), query, cancel, cache=False)
            value = reading.write(None).get(field)
            if isinstance(value, str) and not Evidence(query.text).share(value) and query.text.isascii():
                value = None
        return check(alone, {field: value}, query.context)[field]


def _plain_answer(manifest: Manifest, field: str, query: Query) -> Any:
    """An answer that needs no model: a handle, one of the choices, a number, or the words themselves."""
    schema, words = manifest.properties[field], query.text.strip()
    if (form := format_of(schema)) in TAKES:
        binding = Binding(manifest, query)
        if binding.own(form or "") or not terms(without_references(words)):
            return binding.arguments({}).get(field)
        return ([words] if schema.get("type") == "array" else words) if form == "text" else None
    if choices := schema.get("enum"):
        named = [choice for choice in choices if Evidence(words).quotes(choice)]
        return max(named, key=lambda choice: len(str(choice))) if named else pointed_at(words, choices)
    if schema.get("type") == "string":
        return words
    try:
        value = json.loads(words)
        return check(manifest, {field: value}, query.context)[field]
    except (ValueError, SkillError):
        return None


class _Reading:
    """One request, read for one skill."""

    def __init__(
        self, models: Models, form: Form, query: Query, cancel: threading.Event | None, cache: bool
    ) -> None:
        self._models = models
        self._form = form
        self._cancel = cancel
        self._cache = cache
        self._manifest = form.manifest
        has_files = any(handle.origin == "message" and handle.kind == "file" for handle in query.handles)
        self._unfound = [] if has_files else unfound_files(query)
        self._query = replace(query, handles=(*self._unfound, *query.handles))
        self._binding = Binding(self._manifest, self._query)
        passages, given = self._binding.parameters("text"), self._binding.own("text")
        hinted = all(handle.typed for handle in given)
        self._copies = not given or (hinted and (form.takes_own_words or len(given) < len(passages)))
        """Whether the model copies the passage from the request, rather than a handle giving it."""

        self.open = [name for name in form.fields if self._copies or name not in passages]
        """What the model is asked for."""

    def write(self, earlier: Json | None, problem: SkillError | None = None) -> Json:
        """What the model writes, as far as the request supports it."""
        form, (words, names) = self._form, self._words()
        if not self.open or not words or not self._models.state.usable:
            return {}
        request = words
        if problem:
            request = wording()["repair"].format(request=words, **problem.as_json())
        required = [] if earlier else [name for name in self._manifest.required if form.insists_on(name)]
        try:
            written = self._models.llm.fill(
                form.prefix,
                request,
                form.schema(self.open, required),
                lead=form.lead,
                cache=self._cache,
                max_tokens=len(words.encode()) + _SPARE_TOKENS,
                cancel=self._cancel,
            )
        except EngineError as error:
            if error.code == "unfinished":
                raise SkillError(
                    "invalid_argument",
                    f"The arguments of {self._manifest.name} are unclear. Please reword that.",
                ) from error
            raise
        evidence = Evidence(words)
        kept = {
            name: grounded(value, name, form.fields[name], name in required, form.shown(name), evidence)
            for name, value in written.items()
        }
        kept = {name: value for name, value in kept.items() if value is not None}
        return {
            name: _spelled_out(value, names)
            for name, value in kept.items()
            if format_of(form.fields[name]) != "text" or self._is_passage(name, kept, names)
        }

    def complete(self, written: Json, earlier: Json | None) -> Filled:
        """Add what code fills, and check the whole."""
        binding, arguments = self._binding, dict(written)
        for name in binding.parameters("destination"):
            places = [
                h for h in self._query.handles if h.typed and h.typed == str(written.get(name, "")).strip()
            ]
            binding = binding.without(places)
            if places and places[0].kind == "folder" and not os.path.dirname(places[0].typed):
                arguments[name] = places[0].value
        if self._copies and any(name in written for name in binding.parameters("text")):
            binding = binding.without([h for h in binding.own("text") if h.kind == "text"])
        for name in binding.parameters("request"):
            arguments[name] = " ".join(filter(None, ((earlier or {}).get(name), self._query.text)))
        if earlier:
            kept = {
                k: v
                for k, v in earlier.items()
                if not binding.own_for(k) and k not in binding.parameters("password")
            }
            arguments = kept | arguments
        arguments |= binding.arguments(arguments)
        return self._checked(arguments)

    def _checked(self, arguments: Json) -> Filled:
        for form in ("file", "text"):
            for name in self._binding.parameters(form):
                values = arguments[name] if isinstance(arguments.get(name), list) else [arguments.get(name)]
                for handle in self._unfound:
                    if handle.value in values:
                        message = f"I cannot find {handle.typed}. Attach it, or give its whole path."
                        return Filled(arguments, SkillError("file_not_found", message, name))
        try:
            return Filled(check(self._manifest, arguments, self._query.context))
        except SkillError as problem:
            if (
                problem.code == "missing_argument"
                and problem.field in self.open
                and not self._models.state.usable
            ):
                problem.message += f" {self._models.state.detail}"
            return Filled({name: v for name, v in arguments.items() if name != problem.field}, problem)

    def _words(self) -> tuple[str, dict[str, Handle]]:
        """The request as the model reads it, and the handles that its short names stand for."""
        words = self._query.text
        if not self._copies:
            for handle in self._binding.own("text"):
                if handle.kind == "text" and handle.typed:
                    words = words.replace(handle.typed, "…")
        # A skill that takes no handle may want a part of a path or an address.
        takes_handles = any(self._binding.parameters(form) for form in (*TAKES, "destination"))
        names = short_names(self._query.handles) if takes_handles or self._form.shots else {}
        for short, handle in sorted(names.items(), key=lambda named: -len(named[1].typed)):
            words = words.replace(handle.typed, short)
        return words.strip(), names

    def _is_passage(self, name: str, written: Json, names: Collection[str]) -> bool:
        """Whether a copied text is the material itself, rather than "that", a file's name or the instruction."""
        value = str(written[name])
        for short in names:
            value = value.replace(short, " ")
        alternatives = self._binding.arguments({}).get(name)
        instruction = self._form.instruction_terms(name) if alternatives else set()
        others = {term for other, text in written.items() if other != name for term in terms(str(text))}
        return bool(set(terms(without_references(value))) - instruction - (others if alternatives else set()))


def _spelled_out(value: Any, names: dict[str, Handle]) -> Any:
    if isinstance(value, list):
        return [_spelled_out(item, names) for item in value]
    if isinstance(value, str) and names:
        pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        return re.sub(
            rf"(?<![A-Za-z0-9/])(?:{pattern})/?(?![A-Za-z0-9])",
            lambda found: names[found[0] if found[0] in names else found[0][:-1]].typed,
            value,
        )
    return value
