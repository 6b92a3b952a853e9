"""The checks that need more than the manifest's own types. None of them runs a skill's code."""

import ast
import json
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from deskhand.registry.manifest import CONTEXT_FIELDS, Manifest
from deskhand.sdk import Json

NAME = re.compile(r"[a-z][a-z0-9]*(_[a-z0-9]+)*")
LONGEST_NAME = 80
_LARGEST_SOURCE = 2**21
_REQUIREMENT = re.compile(r"[A-Za-z0-9][\w.-]*(\[[\w., -]+\])?( *[<>=!~][\w<>=!~,.*+ ]+)?")


def name_fault(name: str) -> str | None:
    if NAME.fullmatch(name) and len(name) <= LONGEST_NAME:
        return None
    return f"name: {name[:LONGEST_NAME]!r} must be short and in snake_case, such as convert_units"


def manifest_faults(manifest: Manifest) -> Iterator[str]:
    if fault := name_fault(manifest.name):
        yield fault
    if manifest.parameters["type"] != "object":
        yield "parameters: its type must be object"
    for where, schema in (("parameters", manifest.parameters), ("returns", manifest.returns)):
        if schema and (fault := _schema_fault(json.dumps(schema))):
            yield where + fault
    if not manifest.parameters["properties"] and (stray := _stray_parameters(manifest.parameters)):
        yield f"parameters: {', '.join(stray)} must stand under properties"
    if manifest.requirements and (manifest.steps or manifest.command):
        yield "requirements: only a skill with an executor.py can have Python packages"
    for field in manifest.context:
        if field not in CONTEXT_FIELDS:
            yield f"context: there is no field named {field}; there are {', '.join(CONTEXT_FIELDS)}"
    for requirement in manifest.requirements:
        if not _REQUIREMENT.fullmatch(requirement):
            yield f"requirements: {requirement!r} must be a package's name and version, such as rich>=13"
    if manifest.reply and (fault := _template_fault(manifest.reply)):
        yield fault


def _stray_parameters(schema: Json) -> list[str]:
    """JSON Schema ignores keys that it does not know, so the skill would silently have no parameters."""
    from jsonschema import Draft202012Validator

    return [
        key
        for key, value in schema.items()
        if key not in Draft202012Validator.VALIDATORS and isinstance(value, dict) and "type" in value
    ]


def code_faults(manifest: Manifest, folder: Path) -> Iterator[str]:
    """An empty or cut-off file is what a half-saved edit looks like."""
    if manifest.steps or manifest.command:
        return
    executor = folder / "executor.py"
    if not executor.is_file():
        yield "there is no executor.py, and the manifest has neither steps nor a command"
    for path in sorted(folder.glob("*.py")):
        try:
            if path.stat().st_size > _LARGEST_SOURCE:
                continue
            tree = ast.parse(path.read_bytes(), path.name)
        except SyntaxError as error:
            yield f"{path.name}, line {error.lineno}: {error.msg}"
        except (ValueError, RecursionError, MemoryError) as error:
            yield f"{path.name} is not Python: {error}"
        else:
            if path == executor and not any(map(_binds_run, ast.walk(tree))):
                yield "executor.py does not define run(args, ctx)"


def _binds_run(node: ast.AST) -> bool:
    match node:
        case ast.FunctionDef(name="run") | ast.Name(id="run", ctx=ast.Store()):
            return True
        case ast.alias(name="run" | "*") | ast.alias(asname="run"):
            return True
    return False


@lru_cache(maxsize=256)
def _schema_fault(text: str) -> str | None:
    from jsonschema import Draft202012Validator, SchemaError

    schema = json.loads(text)
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        return "".join(f".{part}" for part in error.absolute_path) + f": {error.message[:200]}"
    for target in _references(schema):
        if not target.startswith("#"):
            return f": $ref {target!r} must point inside the schema, as #/$defs/name does"
    return None


def _references(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from (value[key] for key in ("$ref", "$dynamicRef") if isinstance(value.get(key), str))
        value = list(value.values())
    if isinstance(value, list):
        for part in value:
            yield from _references(part)


def _template_fault(template: str) -> str | None:
    from jinja2 import TemplateSyntaxError

    from deskhand.sdk.expressions import ENVIRONMENT

    try:
        ENVIRONMENT.parse(template)
    except TemplateSyntaxError as error:
        return f"reply, line {error.lineno}: {error.message}"
    return None
