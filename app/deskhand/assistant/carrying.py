"""What a step takes from the last result beyond its handles: a question, a value or a table."""

import re
from dataclasses import replace

from deskhand.assistant.grammar import operation
from deskhand.assistant.recall import Recall
from deskhand.assistant.results import string
from deskhand.calls import Call
from deskhand.registry.manifest import Manifest, format_of
from deskhand.routing.ordinals import in_place_of_pronoun, points
from deskhand.routing.query import Query
from deskhand.sdk import Json
from deskhand.sdk.numbers import to_digits

_NUMBER = re.compile(r"\d[\d.,]*")


def question(previous: Call | None, manifest: Manifest, query: Query) -> Json | None:
    """In "chart that", "that" is the question which another skill has just answered about a file."""
    brings_more = any(handle.origin == "message" for handle in query.handles)
    if not previous or previous.skill == manifest.name or brings_more or not points(query.text):
        return None
    shared = {name: value for name, value in previous.arguments.items() if name in manifest.properties}
    formats = {format_of(manifest.properties[name]) for name in shared}
    return shared if {"request", "file"} <= formats else None


def gives_result(manifest: Manifest) -> bool:
    return "result" in (manifest.returns or {}).get("properties", {})


def with_value(previous: Call | None, manifest: Manifest, query: Query) -> Query:
    """Between skills that give a `result`, "that" is the last one: "add 20 to that", "that in miles"."""
    data = previous.data if previous else {}
    value = string(data, "result")
    if not value or not gives_result(manifest):
        return query
    # A skill with a single parameter takes an expression: of two operands or more, and with no unit.
    computes = len(manifest.required) == 1
    if computes:
        value = string(data, "value") or value
        value = f"({value})" if value.startswith("-") else value
    # A pronoun may also mean the request's own number: "70 °F, what is that in Celsius?"
    if len(_NUMBER.findall(query.text)) >= (2 if computes else 1):
        return query
    text = in_place_of_pronoun(query.text, value)
    return replace(query, text=_continued(text, value) if computes and text == query.text else text)


def _continued(words: str, value: str) -> str:
    """With the operand that "multiply by 3" leaves out."""
    rest = operation(words)
    return f"{value} {rest}" if rest and len(_NUMBER.findall(to_digits(words))) == 1 else words


def with_tables(recalled: Recall, manifest: Manifest, query: Query) -> Query:
    """A skill that takes spreadsheets gets the tables that are only on the latest card."""
    if "xlsx" not in manifest.accepts or not (tables := recalled.file_tables()):
        return query
    given = [handle for handle in query.handles if handle.origin == "message"]
    return replace(query, handles=(*given, tables, *query.handles[len(given) :]))
