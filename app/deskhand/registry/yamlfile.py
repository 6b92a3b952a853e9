"""Reading YAML that anyone may have written. What comes out is plain JSON of bounded size."""

import json
import re
from pathlib import Path
from typing import Any

import yaml

from deskhand.sdk import SkillError

MAX_BYTES = 2**20
MAX_VALUES = 100_000
MAX_DEPTH = 40

_TAG = "tag:yaml.org,2002:"


class ManifestError(SkillError):
    def __init__(self, message: str) -> None:
        super().__init__("invalid_manifest", message)


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Scalars as YAML 1.2 has them: `no`, `on`, `12:30` and `2027-01-01` stay text."""

    def construct_document(self, node: yaml.Node) -> Any:
        """A `version` stays as it was written: 1.10 is not 1.1."""
        for fields in (node, *_values(node, "metadata")):
            for version in _values(fields, "version"):
                if version.tag in (_TAG + "int", _TAG + "float"):
                    version.tag = _TAG + "str"
        _refuse_repeated_keys(node)
        return super().construct_document(node)


def _refuse_repeated_keys(node: yaml.Node) -> None:
    """PyYAML would silently keep only the last."""
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _refuse_repeated_keys(item)
    elif isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            if (name := str(key.value)) in seen:
                raise yaml.MarkedYAMLError(problem=f"{name} is given twice", problem_mark=key.start_mark)
            seen.add(name)
            _refuse_repeated_keys(value)


def _values(node: yaml.Node, key: str) -> list[yaml.Node]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return [value for name, value in pairs if name.value == key]


_Loader.yaml_implicit_resolvers = {}
for _kind, _pattern, _first in (
    ("null", r"~|null|Null|NULL|", ["~", "n", "N", ""]),
    ("bool", r"true|True|TRUE|false|False|FALSE", "tTfF"),
    ("int", r"[-+]?(0|[1-9][0-9]{0,30})", "-+0123456789"),
    ("float", r"[-+]?([0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))([eE][-+]?[0-9]{1,2})?", "-+.0123456789"),
    ("merge", r"<<", "<"),
):
    _Loader.add_implicit_resolver(_TAG + _kind, re.compile(rf"(?:{_pattern})\Z"), list(_first))


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise ManifestError(f"{path.name} is over the limit of {MAX_BYTES >> 20} MB")
        return data.decode(json.detect_encoding(data))
    except UnicodeError as error:
        raise ManifestError(f"{path.name} must be saved as UTF-8") from error
    except OSError as error:
        raise ManifestError(f"{path.name} cannot be read: {error.strerror}") from error


def read_yaml(path: Path) -> Any:
    return parse_yaml(read_text(path), path.name)


def parse_yaml(text: str, name: str) -> Any:
    try:
        _measure(text)
        value = yaml.load(text, _Loader)
        return json.loads(json.dumps(value, allow_nan=False))
    except yaml.MarkedYAMLError as error:
        number = (error.problem_mark.line if error.problem_mark else 0) + 1
        # Its repr shows a tab or a no-break space, which is often the cause.
        line = "".join(f", in {found[:60]!r}" for found in text.splitlines()[number - 1 : number])
        raise ManifestError(f"{name}, line {number}: {error.problem}{line}") from error
    except Exception as error:  # an explicit tag, such as `!!int x`, fails in its constructor's own way
        raise ManifestError(f"{name} cannot be read: {' '.join(str(error).split())}") from error


def _measure(text: str) -> None:
    """Count what aliases would expand to, on the flat stream of events: building it is what could hang."""
    anchors: dict[str, tuple[int, int]] = {}
    opened: list[tuple[str | None, int, int]] = []
    values = size = 0
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.ScalarEvent):
            values, size = values + 1, size + len(event.value)
            if event.anchor:
                anchors[event.anchor] = 1, len(event.value)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values, size))
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before, size_before = opened.pop()
            if anchor:
                anchors[anchor] = values - values_before, size - size_before
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise ValueError(f"the alias *{event.anchor} names nothing that ends before it")
            values, size = values + anchors[event.anchor][0], size + anchors[event.anchor][1]
        if len(opened) > MAX_DEPTH:
            raise ValueError(f"it is nested more than {MAX_DEPTH} deep")
        if values > MAX_VALUES or size > MAX_BYTES:
            raise ValueError(f"it expands to over {MAX_VALUES:,} values or {MAX_BYTES >> 20} MB")
