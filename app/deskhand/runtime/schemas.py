"""Applying a JSON Schema, and telling beforehand whether that could take long."""

import json
from typing import Any

import referencing
from jsonschema import Draft202012Validator, FormatChecker, ValidationError
from jsonschema.exceptions import best_match

from deskhand.sdk import Json, SkillError

_FORMATS = FormatChecker(["date", "email"])
_MAX_MESSAGE = 200
_UNBOUNDED = (
    *("pattern", "patternProperties", "uniqueItems", "unevaluatedItems", "unevaluatedProperties"),
    *("$ref", "$dynamicRef", "$recursiveRef"),
)
"""Without these keywords, each part of a schema meets each part of a value at most once."""

_MOST_WORK = 4_000_000
"""The schema's characters times the value's."""


def is_quick(schema: Json | None, value: Any) -> bool:
    if not schema:
        return True
    text = json.dumps(schema, default=str)
    if any(f'"{keyword}":' in text for keyword in _UNBOUNDED):
        return False
    return len(text) * len(json.dumps(value, default=str)) <= _MOST_WORK


def faults(schema: Json, value: Any) -> list[ValidationError]:
    # With an empty registry, a `$ref` cannot make the host fetch an address.
    validator = Draft202012Validator(schema, registry=referencing.Registry(), format_checker=_FORMATS)
    try:
        return list(validator.iter_errors(value))
    except Exception as error:  # a faulty schema can fail in any way
        raise SkillError("invalid_manifest", f"The skill's schema cannot be used: {error}") from error


def main_fault(schema: Json, value: Any) -> ValidationError | None:
    found: ValidationError | None = best_match(faults(schema, value))
    return found


def brief(fault: ValidationError) -> str:
    """The message quotes the whole value, which may be a document or hold a password."""
    value = repr(fault.instance)
    long = len(value) > _MAX_MESSAGE or isinstance(fault.instance, dict)
    return (fault.message.replace(value, "the value") if long else fault.message)[: 2 * _MAX_MESSAGE]
