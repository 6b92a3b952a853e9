"""Tools that name their parameters' types as Python does, where JSON Schema has other words."""

from typing import Any

from deskhand.registry.manifest import Manifest

_TYPES = {
    "dict": "object",
    "list": "array",
    "tuple": "array",
    "float": "number",
    "int": "integer",
    "str": "string",
    "bool": "boolean",
}


def with_json_types(manifest: Manifest) -> Manifest:
    return manifest.model_copy(update={"parameters": _translated(manifest.parameters)})


def _translated(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    written = dict(schema)
    if (kind := schema.get("type")) == "any":
        del written["type"]
    elif isinstance(kind, str):
        written["type"] = _TYPES.get(kind, kind)
    if "items" in schema:
        written["items"] = _translated(schema["items"])
    if "properties" in schema:
        written["properties"] = {name: _translated(part) for name, part in schema["properties"].items()}
    return written
