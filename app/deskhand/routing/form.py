"""A skill's parameters as the model sees them: the prompt that teaches them, and the schema that it writes under."""

import json
from collections.abc import Collection
from functools import cache, cached_property
from typing import Any

from deskhand import paths
from deskhand.engine.interface import Turn
from deskhand.registry.loading import read_yaml
from deskhand.registry.manifest import PATH_FORMATS, Manifest, format_of
from deskhand.sdk import Json
from deskhand.sdk.terms import terms

_BY_CODE = (*PATH_FORMATS, "uri", "request", "password")
_KEPT_FORMATS = ("date", "email")
_MOST_SHOTS = 10
_FEW_DOCUMENTS = 0.1
_LONGEST_DESCRIPTION = 600


@cache
def wording() -> dict[str, str]:
    return dict(read_yaml(paths.bundled("resources") / "prompts" / "arguments.yaml"))


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _writable(schema: Any) -> Any:
    """With no room for keys that the schema does not name, and without formats that code resolves later."""
    if isinstance(schema, list):
        return [_writable(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    written = {key: value if key in ("enum", "const") else _writable(value) for key, value in schema.items()}
    if isinstance(schema.get("format"), str) and schema["format"] not in _KEPT_FORMATS:
        del written["format"]
    if schema.get("type") == "object" and schema.get("properties"):
        written.setdefault("additionalProperties", False)
    return written


class Form:
    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self.fields = {
            name: schema
            for name, schema in manifest.properties.items()
            if format_of(schema) not in _BY_CODE and not schema.get("x-manual")
        }
        """What the model may write."""

        self.shots = [
            (
                example.text,
                {name: example.arguments[name] for name in self.fields if name in example.arguments},
            )
            for example in manifest.examples
            if example.arguments is not None
        ][:_MOST_SHOTS]
        if self.shots:
            # A passage comes from a handle, unless the examples show it being copied from the request.
            self.fields = {n: s for n, s in self.fields.items() if format_of(s) != "text" or self.shown(n)}

    def shown(self, name: str) -> list[tuple[str, Any]]:
        """The examples' requests that set this field, with its value."""
        return [(text, arguments[name]) for text, arguments in self.shots if name in arguments]

    def insists_on(self, name: str) -> bool:
        """Whether the model must write a required field. One that an example goes without, it may leave out."""
        return format_of(self.fields.get(name, {})) != "text" and len(self.shown(name)) == len(self.shots)

    @property
    def takes_own_words(self) -> bool:
        """Whether its passage is nearly always the user's own words, in which a link or a file is just mentioned."""
        examples = self.manifest.examples
        documents = sum(bool(example.attachments) or "://" in example.text for example in examples)
        return bool(self.shots) and documents < _FEW_DOCUMENTS * len(examples)

    def instruction_terms(self, name: str) -> set[str]:
        """The words that the examples put around this field's value."""
        around = (text.replace(str(arguments.get(name, " ")), " ") for text, arguments in self.shots)
        return {term for text in around for term in terms(text)}

    @cached_property
    def prefix(self) -> list[Turn]:
        """The same for every request, so that its state can be cached."""
        description = self.manifest.description[:_LONGEST_DESCRIPTION]
        if not self.shots:
            parameters = self.manifest.parameters | {
                "properties": self.fields,
                "required": [name for name in self.manifest.required if name in self.fields],
            }
            function = {"name": self.manifest.name, "description": description, "parameters": parameters}
            tools = _json([{"type": "function", "function": function}])
            return [Turn(role="system", content=wording()["without_examples"].format(tools=tools))]
        lines = "\n".join(self._describe(name) for name in self.fields)
        turns = [
            Turn(
                role="system",
                content=wording()["with_examples"].format(description=description, parameters=lines),
            )
        ]
        for text, arguments in self.shots:
            turns += [Turn(role="user", content=text), Turn(role="assistant", content=_json(arguments))]
        return turns

    @property
    def lead(self) -> str:
        return "" if self.shots else wording()["lead"].format(name=_json(self.manifest.name))

    def schema(self, names: Collection[str], required: Collection[str]) -> Json:
        definitions = {k: v for k, v in self.manifest.parameters.items() if k in ("$defs", "definitions")}
        properties = {name: schema for name, schema in self.fields.items() if name in names}
        shape = {
            "type": "object",
            "properties": properties,
            "required": [n for n in properties if n in required],
        }
        return dict(_writable(definitions | shape))

    def _describe(self, name: str) -> str:
        schema = self.fields[name]
        choices = " | ".join(map(str, schema.get("enum", ())))
        told = ": ".join(filter(None, (schema.get("description"), choices))) or schema.get("type", "")
        return f"- {name}: {told}"
