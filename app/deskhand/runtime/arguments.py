"""Checking a call's arguments and its result against the manifest. Nothing here touches a file."""

import copy
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import referencing
from jsonschema import Draft202012Validator, FormatChecker, ValidationError, validators
from jsonschema.exceptions import best_match

from deskhand.registry.manifest import PATH_FORMATS, Manifest, format_of
from deskhand.sdk import Json, SkillError

_NEVER_BLANK = (*PATH_FORMATS, "text", "uri", "date-time")
_FORMATS = FormatChecker(["date", "email"])
_MAX_MESSAGE = 200
_PATTERN_SECONDS = 2.0

Change = Callable[[Any, Json, str], Any]
"""Given a value, its schema and the name of its parameter, gives the value to put in its place."""


def rewrite(manifest: Manifest, arguments: Json, change: Change) -> Json:
    """A copy in which each single value, in lists and objects too, has been through `change`."""

    def visit(value: Any, schema: Any, name: str) -> Any:
        schema = schema if isinstance(schema, dict) else {}
        if isinstance(value, list):
            items = schema.get("items")
            inherited = {"format": schema.get("format")} | (items if isinstance(items, dict) else {})
            return [visit(item, inherited, name) for item in value]
        if isinstance(value, dict):
            fields = schema["properties"] if isinstance(schema.get("properties"), dict) else {}
            return {key: visit(part, fields.get(key), name) for key, part in value.items()}
        return change(value, schema, name)

    properties = manifest.properties
    return {name: visit(value, properties.get(name), name) for name, value in arguments.items()}


def check(manifest: Manifest, arguments: Json, context: Json) -> Json:
    """The arguments as a skill would get them, with dates resolved but without defaults."""
    if not isinstance(arguments, dict):
        raise SkillError("invalid_argument", "The arguments must be a JSON object.", expected="object")
    properties = manifest.properties
    given = {name: v for name, v in arguments.items() if not _left_out(v, properties.get(name, {}))}
    # A misspelt name would otherwise be ignored, and the result be silently wrong.
    if properties and not {"additionalProperties", "patternProperties"} & manifest.parameters.keys():
        for name in given.keys() - properties.keys():
            raise SkillError(
                "invalid_argument", f"{manifest.name} has no argument named {name}.", name, list(properties)
            )
    for name in manifest.required:
        if name not in given and "default" not in properties.get(name, {}):
            raise _about(manifest, name, "missing_argument", f"{manifest.name} needs a value for {name}.")
    required = {name: value for name, value in defaults(manifest).items() if name in manifest.required}
    if fault := _fault(manifest.parameters, required | given):
        if not fault.absolute_path:
            raise SkillError("invalid_argument", f"The arguments do not fit together: {_brief(fault)}.")
        name = str(fault.absolute_path[0])
        told = "it is not valid" if format_of(properties.get(name, {})) == "password" else _brief(fault)
        raise _about(manifest, name, "invalid_argument", f"{name}: {told}.")
    return rewrite(manifest, given, lambda value, schema, name: _meaning(value, schema, name, context))


def defaults(manifest: Manifest) -> Json:
    return {name: copy.deepcopy(s["default"]) for name, s in manifest.properties.items() if "default" in s}


def check_result(skill: str, schema: Json | None, data: Any) -> None:
    if schema and (fault := _fault(schema, data)):
        raise SkillError(
            "invalid_result",
            f"The result of {skill} is not what its manifest promises: {_brief(fault)}.",
            ".".join(map(str, fault.absolute_path)) or None,
        )


def _left_out(value: Any, schema: Json) -> bool:
    if value is None:
        return not schema or _fault(schema, None) is not None
    return isinstance(value, str) and not value.strip() and format_of(schema) in _NEVER_BLANK


def _pattern(validator: Any, pattern: str, value: Any, schema: Json) -> Iterator[ValidationError]:
    """`re` has no timeout, and holds every thread while a careless pattern backtracks."""
    import regex

    if isinstance(value, str) and not regex.search(pattern, value, timeout=_PATTERN_SECONDS, concurrent=True):
        yield ValidationError(f"{value!r} does not match {pattern!r}")


_Validator = validators.extend(Draft202012Validator, {"pattern": _pattern})  # type: ignore[no-untyped-call]


def _fault(schema: Json, value: Any) -> ValidationError | None:
    # With an empty registry, a `$ref` cannot make the host fetch an address.
    validator = _Validator(schema, registry=referencing.Registry(), format_checker=_FORMATS)
    try:
        found: ValidationError | None = best_match(validator.iter_errors(value))
    except Exception as error:  # a faulty schema can fail in any way
        raise SkillError("invalid_manifest", f"The skill's schema cannot be used: {error}") from error
    return found


def _brief(fault: ValidationError) -> str:
    """The message quotes the whole value, which may be a document or hold a password."""
    value = repr(fault.instance)
    long = len(value) > _MAX_MESSAGE or isinstance(fault.instance, dict)
    return (fault.message.replace(value, "the value") if long else fault.message)[: 2 * _MAX_MESSAGE]


def _about(manifest: Manifest, name: str, code: str, message: str) -> SkillError:
    schema = manifest.properties.get(name, {})
    shown = [e.arguments[name] for e in manifest.examples if e.arguments and name in e.arguments]
    example = next(iter([*schema.get("examples", []), *shown, *schema.get("enum", [])]), None)
    expected = schema.get("enum") or schema.get("description") or format_of(schema) or schema.get("type")
    return SkillError(code, message, name, expected, example)


def _meaning(value: Any, schema: Json, name: str, context: Json) -> Any:
    if isinstance(value, float) and schema.get("type") == "integer":
        return int(value)
    if not isinstance(value, str):
        return value
    if schema.get("format") == "date-time":
        return _moment(value, name, context)
    if schema.get("format") in PATH_FORMATS and ("\0" in value or not value):
        raise SkillError("invalid_argument", f"{name} is not a path.", name, "a path")
    if schema.get("format") == "uri":
        try:
            urlsplit(value)
        except ValueError as error:
            raise SkillError(
                "invalid_argument", f"{name} is not an address.", name, "an address", "https://example.com"
            ) from error
        return value.strip()
    return value


def _moment(phrase: str, name: str, context: Json) -> str:
    from deskhand.sdk import dates

    now = datetime.fromisoformat(context["now"]) if context.get("now") else datetime.now().astimezone()
    # A zone, unlike an offset, knows when the clocks change.
    if zone := context.get("timezone"):
        now = now.astimezone(ZoneInfo(zone))
    try:
        return dates.resolve(phrase, now).isoformat(timespec="seconds")
    except SkillError as error:
        raise SkillError(error.code, error.message, name, error.expected, error.example) from error
