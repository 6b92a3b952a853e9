"""A skill's parameters as the model sees them: the prompt that teaches them, and their grammar."""

import itertools
import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from deskhand.engine.interface import Turn
from deskhand.registry.manifest import PATH_FORMATS, Manifest, format_of
from deskhand.routing import prompts
from deskhand.sdk import Json
from deskhand.sdk.terms import terms

_BY_CODE = (*PATH_FORMATS, "uri", "request", "password")
_QUOTED = re.compile(r"""(?<!\w)['"]([^'"]+)['"](?!\w)""")
_TWO_NAMES = re.compile(r"[A-Z][^,]*, [A-Z][^,]*")
_COMMON = 3
_MOST_SHOTS = 10
_FEW_DOCUMENTS = 0.1
_LONGEST_DESCRIPTION = 600
_DEEPEST = 4
_MOST_PARTS = 2000
"""A schema may refer to itself."""


def wording() -> dict[str, str]:
    return prompts.read("arguments")


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


@dataclass(frozen=True)
class Field:
    """One value that the model may write."""

    name: str
    schema: Json
    required: bool
    shown: tuple[tuple[str, Any], ...] = ()
    """The requests of the examples that set it, each with its value."""

    always: bool = False
    """Whether there are examples, and all of them set it."""

    @property
    def choices(self) -> list[Any]:
        if self.schema.get("type") == "boolean":
            return [True, False]
        return [self.schema["const"]] if "const" in self.schema else list(self.schema.get("enum", ()))

    @property
    def has_two_parts(self) -> bool:
        """Whether its description shows only values such as "Austin, TX", whose end small models forget."""
        is_free = self.schema.get("type") == "string" and not (self.choices or self.shown)
        return is_free and len(self.suggested) > 1 and all(map(_TWO_NAMES.fullmatch, self.suggested))

    @property
    def suggested(self) -> list[str]:
        """The values that its description quotes."""
        return _QUOTED.findall(self._description)

    def defaults_to(self, value: Any) -> bool:
        """Going by the schema or, as many tools have it, by the description."""
        told = rf"default\w*\W+(?:\w+\W+){{0,2}}?{re.escape(str(value))}(?!\w|\.\d)"
        return value == self.schema.get("default") or bool(re.search(told, self._description, re.IGNORECASE))

    @property
    def _description(self) -> str:
        return str(self.schema.get("description", ""))[:_LONGEST_DESCRIPTION]

    @property
    def parts(self) -> dict[str, "Field"]:
        """The fields of an object."""
        required = self.schema.get("required", ())
        return {n: Field(n, s, n in required) for n, s in self.schema.get("properties", {}).items()}

    @property
    def item(self) -> "Field":
        """What stands for each item of a list."""
        shown = [(text, item) for text, items in self.shown if isinstance(items, list) for item in items]
        return Field(self.name, self.schema.get("items", {}), self.required, tuple(shown))


def _plain(schema: Any, definitions: Json, seen: Iterator[int], depth: int = _DEEPEST) -> Json:
    """With local references followed, and without the null that generators add to whatever is optional."""
    if not isinstance(schema, dict) or not depth or next(seen) > _MOST_PARTS:
        return {}
    branches = [
        b for key in ("anyOf", "oneOf", "allOf") for b in schema.get(key, ()) if b != {"type": "null"}
    ]
    if "$ref" in schema:
        branches = [definitions.get(str(schema["$ref"]).rpartition("/")[2])]
    plain = dict(schema)
    if len(branches) == 1:
        own = {key: value for key, value in plain.items() if key not in ("anyOf", "oneOf", "allOf", "$ref")}
        plain = _plain(branches[0], definitions, seen, depth - 1) | own
    if "items" in plain:
        plain["items"] = _plain(plain["items"], definitions, seen, depth - 1)
    if "properties" in plain:
        plain["properties"] = {
            n: _plain(s, definitions, seen, depth - 1) for n, s in plain["properties"].items()
        }
    return plain


def _writable(schema: Any) -> Any:
    """With no room for keys that it does not name, and without formats, which code checks or resolves."""
    if isinstance(schema, list):
        return [_writable(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    written = {key: value if key in ("enum", "const") else _writable(value) for key, value in schema.items()}
    if isinstance(schema.get("format"), str):
        del written["format"]
    if schema.get("type") == "object" and schema.get("properties"):
        written.setdefault("additionalProperties", False)
    return written


class Form:
    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self._definitions = {k: v for k, v in manifest.parameters.items() if k in ("$defs", "definitions")}
        named = {name: schema for group in self._definitions.values() for name, schema in group.items()}
        seen = itertools.count()
        schemas = {
            name: _plain(schema, named, seen)
            for name, schema in manifest.properties.items()
            if format_of(schema) not in _BY_CODE and not schema.get("x-manual")
        }
        self.shots = [
            (example.text, {name: example.arguments[name] for name in schemas if name in example.arguments})
            for example in manifest.examples
            if example.arguments is not None
        ][:_MOST_SHOTS]
        fields = (self._field(name, schema) for name, schema in schemas.items())
        # A passage comes from a handle, unless the examples show it being copied from the request.
        self.fields = {
            field.name: field
            for field in fields
            if format_of(field.schema) != "text" or field.shown or not self.shots
        }
        """What the model may write."""

    def insists_on(self, field: Field) -> bool:
        """Whether the model must write a field. One that an example goes without, it may leave out."""
        return (field.always or (field.required and not self.shots)) and format_of(field.schema) != "text"

    @property
    def takes_own_words(self) -> bool:
        """Whether its passage is nearly always the user's words, which merely mention a link or a file."""
        examples = self.manifest.examples
        documents = sum(bool(example.attachments) or "://" in example.text for example in examples)
        return bool(self.shots) and documents < _FEW_DOCUMENTS * len(examples)

    @property
    def idle_terms(self) -> set[str]:
        """The words of the examples that set nothing."""
        return {term for text, arguments in self.shots if not arguments for term in terms(text)}

    @property
    def common_terms(self) -> set[str]:
        """The words that many examples share, and which so belong to the instruction."""
        counts = Counter(term for example in self.manifest.examples for term in set(terms(example.text)))
        return {term for term, count in counts.items() if count >= _COMMON}

    def cues(self, field: Field) -> set[str]:
        """The words of a field's name and description, and those that only its examples have."""
        told = [field.name, field.schema.get("description", ""), *(text for text, _ in field.shown)]
        others = (text for text, arguments in self.shots if field.name not in arguments)
        return set(terms(" ".join(told))) - set(terms(" ".join(others)))

    def instruction_terms(self, name: str) -> set[str]:
        """The words that the examples put around this field's value."""
        around = (text.replace(str(arguments.get(name, " ")), " ") for text, arguments in self.shots)
        return {term for text in around for term in terms(text)}

    @cached_property
    def prefix(self) -> list[Turn]:
        """The same for every request, so that its state can be cached."""
        description = self.manifest.description[:_LONGEST_DESCRIPTION]
        if not self.shots:
            function = {"name": self.manifest.name, "description": description, "parameters": self._shape()}
            tools = as_json([{"type": "function", "function": function}])
            return [Turn(role="system", content=wording()["without_examples"].format(tools=tools))]
        lines = "\n".join(map(_describe, self.fields.values()))
        system = wording()["with_examples"].format(description=description, parameters=lines)
        shown = (turn for text, arguments in self.shots for turn in self.exchange(text, arguments))
        return [Turn(role="system", content=system), *shown]

    @property
    def lead(self) -> str:
        """How the model's answer begins, ahead of the arguments."""
        return "" if self.shots else wording()["lead"].format(name=as_json(self.manifest.name))

    def exchange(self, request: str, arguments: Json) -> list[Turn]:
        answer = self.lead + as_json(arguments) + ("" if self.shots else wording()["close"])
        return [Turn(role="user", content=request), Turn(role="assistant", content=answer)]

    def schema(self, names: Collection[str], required: Collection[str]) -> Json:
        properties = {name: field.schema for name, field in self.fields.items() if name in names}
        shape = {"properties": properties, "required": [name for name in properties if name in required]}
        return dict(_writable(self._definitions | self._shape() | shape))

    def _field(self, name: str, schema: Json) -> Field:
        shown = tuple((text, arguments[name]) for text, arguments in self.shots if name in arguments)
        return Field(name, schema, name in self.manifest.required, shown, 0 < len(shown) == len(self.shots))

    def _shape(self) -> Json:
        return {
            "type": "object",
            "properties": {name: field.schema for name, field in self.fields.items()},
            "required": [name for name, field in self.fields.items() if field.required],
        }


def _describe(field: Field) -> str:
    choices = " | ".join(map(str, field.schema.get("enum", ())))
    told = ": ".join(filter(None, (field.schema.get("description"), choices)))
    return f"- {field.name}: {told or field.schema.get('type', '')}"
