"""Checking a call's arguments and its result against the manifest. Nothing here touches a file."""

import copy
from collections.abc import Callable
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from deskhand.registry.manifest import PATH_FORMATS, Manifest, format_of
from deskhand.runtime import schemas
from deskhand.sdk import Json, SkillError

_NEVER_BLANK = (*PATH_FORMATS, "text", "uri", "date-time")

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


def check(manifest: Manifest, arguments: Json, context: Json, *, patient: bool = False) -> Json:
    """The arguments as a skill would get them, with dates resolved but without defaults.

    Only a `patient` check applies a schema that could take long. The runner makes one before every call.
    """
    if not isinstance(arguments, dict):
        raise SkillError("invalid_argument", "The arguments must be a JSON object.", expected="object")
    properties = manifest.properties
    thorough = patient or schemas.is_quick(manifest.parameters, arguments)
    given = _without_blanks(manifest, arguments, thorough)
    # A misspelt name would otherwise be ignored, and the result be silently wrong.
    if properties and not {"additionalProperties", "patternProperties"} & manifest.parameters.keys():
        for name in given.keys() - properties.keys():
            raise SkillError(
                "invalid_argument", f"{manifest.name} has no argument named {name}.", name, list(properties)
            )
    for name in manifest.required:
        if name not in given and "default" not in properties.get(name, {}):
            raise _about(manifest, name, "missing_argument", f"{manifest.name} needs a value for {name}.")
    if thorough:
        _require_valid(manifest, given)
    return rewrite(manifest, given, lambda value, schema, name: _meaning(value, schema, name, context))


def defaults(manifest: Manifest) -> Json:
    return {name: copy.deepcopy(s["default"]) for name, s in manifest.properties.items() if "default" in s}


def check_result(manifest: Manifest, data: Any) -> None:
    if manifest.returns and (fault := schemas.main_fault(manifest.returns, data)):
        raise SkillError(
            "invalid_result",
            f"The result of {manifest.name} is not what its manifest promises: {schemas.brief(fault)}.",
            ".".join(map(str, fault.absolute_path)) or None,
        )


def _without_blanks(manifest: Manifest, arguments: Json, thorough: bool) -> Json:
    """A null counts as left out unless its schema allows it, and so does an empty path, text or date."""
    properties = manifest.properties
    nulls = {name for name, value in arguments.items() if value is None}
    if nulls and thorough:
        faults = schemas.faults(manifest.parameters, dict.fromkeys(nulls))
        refused = {fault.absolute_path[0] for fault in faults if fault.absolute_path}
        nulls = {name for name in nulls if name in refused or not properties.get(name)}
    never_blank = {name for name, schema in properties.items() if format_of(schema) in _NEVER_BLANK}
    return {
        name: value
        for name, value in arguments.items()
        if name not in nulls and not (name in never_blank and isinstance(value, str) and not value.strip())
    }


def _require_valid(manifest: Manifest, given: Json) -> None:
    required = {name: value for name, value in defaults(manifest).items() if name in manifest.required}
    if not (fault := schemas.main_fault(manifest.parameters, required | given)):
        return
    told = schemas.brief(fault)
    if not fault.absolute_path:
        raise SkillError("invalid_argument", f"The arguments do not fit together: {told}.")
    name = str(fault.absolute_path[0])
    if format_of(manifest.properties.get(name, {})) == "password":
        told = "it is not valid"
    raise _about(manifest, name, "invalid_argument", f"{name}: {told}.")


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

    now = dates.clock(context) if context.get("now") else datetime.now().astimezone()
    try:
        return dates.resolve(phrase, now).isoformat(timespec="seconds")
    except SkillError as error:
        raise SkillError(error.code, error.message, name, error.expected, error.example) from error
