"""A skill's arguments from a request: code binds what it can, and the model writes the rest."""

import json
import os
import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from deskhand.engine.interface import Models
from deskhand.registry.manifest import Manifest, format_of
from deskhand.routing.binding import TAKES, Binding, unfound_files
from deskhand.routing.dating import Dating
from deskhand.routing.dialect import with_json_types
from deskhand.routing.evidence import Evidence
from deskhand.routing.form import Field, Form
from deskhand.routing.ordinals import pointed_at, points, without_references
from deskhand.routing.query import Filled, Handle, Query
from deskhand.routing.reading import Reading
from deskhand.runtime.arguments import check
from deskhand.sdk import Json, SkillError
from deskhand.sdk.terms import terms


class Filler:
    def __init__(self, models: Models) -> None:
        self._models = models

    def prepare(self, manifests: Iterable[Manifest], cancel: threading.Event | None = None) -> None:
        """Cache the prompts of skills with examples. A catalogue of bare tools would only flush them out."""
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
        has_files = any(handle.origin == "message" and handle.kind == "file" for handle in query.handles)
        unfound = [] if has_files else unfound_files(query)
        query = replace(query, handles=(*unfound, *query.handles))
        reading = Reading(self._models, Form(with_json_types(manifest)), query, cancel, cache, earlier or {})
        filled = _checked(reading, _completed(reading, reading.values(), unfound), unfound)
        problem = filled.problem
        if earlier and filled.arguments == earlier:
            raise SkillError("invalid_argument", "I could not tell what to change. Please ask again in full.")
        if problem and problem.code == "invalid_argument" and problem.field in reading.open:
            repaired = _checked(reading, _completed(reading, reading.values(problem), unfound), unfound)
            return filled if repaired.problem else repaired
        return filled

    def answer(
        self, manifest: Manifest, field: str, query: Query, cancel: threading.Event | None = None
    ) -> Any:
        """The value that the user gave when asked for `field`."""
        properties = {field: manifest.properties[field] | {"x-manual": False}}
        parameters = manifest.parameters | {"properties": properties, "required": [field]}
        alone = manifest.model_copy(update={"parameters": parameters, "examples": []})
        value = _plain_answer(alone, field, query)
        if value is None and format_of(properties[field]) not in TAKES:
            value = (
                Reading(self._models, Form(alone), query, cancel, cache=False, earlier={}).values().get(field)
            )
        return check(alone, {field: value}, query.context)[field]


def _plain_answer(manifest: Manifest, name: str, query: Query) -> Any:
    """An answer that needs no model: a handle, a date, a choice, a number, or the words themselves."""
    field, words = Field(name, manifest.properties[name], required=True), query.text.strip()
    if (form := format_of(field.schema)) in TAKES:
        binding = Binding(manifest, query)
        if binding.own(form or "") or not terms(without_references(words)):
            return binding.arguments({}).get(name)
        return ([words] if field.schema.get("type") == "array" else words) if form == "text" else None
    if dated := Dating(words, query.context).settle({}, [field])[0]:
        return dated[name]
    if choices := field.schema.get("enum"):
        named = [choice for choice in choices if Evidence(words).quotes(choice)]
        return max(named, key=lambda choice: len(str(choice))) if named else pointed_at(words, choices)
    if field.schema.get("type") == "string":
        return words
    try:
        return check(manifest, {name: json.loads(words)}, query.context)[name]
    except (ValueError, SkillError):
        return None


def _completed(reading: Reading, written: Json, unfound: Sequence[Handle]) -> Json:
    """What the model wrote, with what code fills."""
    binding, earlier, arguments = reading.binding, reading.earlier, dict(written)
    for name in binding.parameters("destination"):
        if new_name := _new_name(reading, str(written.get(name, "")), unfound):
            arguments[name] = os.path.join(written.get(name, ""), new_name)
        if name not in arguments:
            continue
        places = binding.named_by(str(arguments[name]))
        if _is_source(reading, places, unfound):
            del arguments[name]
            continue
        binding = binding.without(places)
        for place in places:
            if place.kind == "folder" and place.typed == arguments[name] and not os.path.dirname(place.typed):
                arguments[name] = place.value
    if reading.copies and any(name in written for name in binding.parameters("text")):
        binding = binding.without([handle for handle in binding.own("text") if handle.kind == "text"])
    for name in binding.parameters("request"):
        arguments[name] = "\n".join(filter(None, (earlier.get(name), reading.query.text)))
    passwords = binding.parameters("password")
    kept = {name: v for name, v in earlier.items() if not binding.own_for(name) and name not in passwords}
    arguments = kept | arguments
    # "Rename to a.pdf" and 放到桌面 say where to and not what, so they mean the latest result.
    copied = {name for name in written if not reading.form.fields[name].choices}
    implicit = bool(copied) and copied <= set(binding.parameters("destination"))
    return arguments | binding.arguments(arguments, implicit=implicit)


def _new_name(reading: Reading, place: str, unfound: Sequence[Handle]) -> str | None:
    """The name in "save this as trip.docx on my desktop", if the model gave only the folder."""
    saves_a_result = reading.binding.parameters("text") and points(reading.query.text)
    if saves_a_result and len(unfound) == 1 and not unfound_files(Query(place)):
        return unfound[0].typed
    return None


def _is_source(reading: Reading, places: Sequence[Handle], unfound: Sequence[Handle]) -> bool:
    """Whether the file that the model took for a destination is the one to work on: "shrink thesis.pdf"."""
    binding = reading.binding
    if binding.parameters("text") or not places or binding.own("file") != list(places):
        return False
    if not binding.parameters("file") or points(reading.query.text):
        return False
    return places[0] not in unfound or not binding.without(places).arguments({})


def _checked(reading: Reading, arguments: Json, unfound: Sequence[Handle]) -> Filled:
    for name in (*reading.binding.parameters("file"), *reading.binding.parameters("text")):
        values = arguments[name] if isinstance(arguments.get(name), list) else [arguments.get(name)]
        for handle in unfound:
            if handle.value in values:
                message = f"I cannot find {handle.typed}. Attach it, or give its whole path."
                return Filled(arguments, SkillError("file_not_found", message, name))
    try:
        return Filled(check(reading.form.manifest, arguments, reading.query.context))
    except SkillError as problem:
        state = reading.models.state
        if problem.code == "missing_argument" and problem.field in reading.open and not state.usable:
            problem.message += f" {state.detail}"
        return Filled({name: value for name, value in arguments.items() if name != problem.field}, problem)
