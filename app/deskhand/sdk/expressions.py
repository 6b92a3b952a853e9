"""The Jinja in manifests. Only the manifest's own strings are parsed, never a value."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from jinja2 import ChainableUndefined, StrictUndefined, Template, Undefined, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from deskhand.sdk.errors import Json, SkillError

MAX_REPLY = 1_000_000


class _Environment(ImmutableSandboxedEnvironment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """A result's field named `items` or `values` comes before the dictionary's method."""
        return (
            obj[attribute] if isinstance(obj, dict) and attribute in obj else super().getattr(obj, attribute)
        )


ENVIRONMENT = _Environment(
    undefined=StrictUndefined, trim_blocks=True, finalize=lambda value: "" if value is None else value
)
_LENIENT = ENVIRONMENT.overlay(undefined=ChainableUndefined)


@lru_cache(maxsize=64)
def _compiled(template: str) -> Template:
    return _LENIENT.from_string(template)


def render(template: str, values: Json) -> str:
    """A `reply`, in which a field that the result lacks is empty."""
    try:
        return _compiled(template).render(values)[:MAX_REPLY]
    except Exception as error:
        raise SkillError("bad_template", f"The reply's template failed: {error}.") from error


def braced(expression: str) -> str:
    """`when` and `for_each` may leave the braces out."""
    return expression if expression.lstrip().startswith("{{") else f"{{{{ {expression} }}}}"


def templates(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from templates(part)


def evaluate(value: Any, variables: Json) -> Any:
    """A string that is one `{{ expression }}` gives that value, of whatever type. Any other gives text."""
    if isinstance(value, dict):
        return {key: evaluate(part, variables) for key, part in value.items()}
    if isinstance(value, list):
        return [evaluate(part, variables) for part in value]
    if not isinstance(value, str):
        return value
    # Jinja's NativeEnvironment would turn a user's text "007" or "[1]" into a number or a list.
    match ENVIRONMENT.parse(value.strip()).body:
        case [nodes.Output(nodes=[only])] if not isinstance(only, nodes.TemplateData):
            assignment = nodes.Template([nodes.Assign(nodes.Name("value", "store"), only)], lineno=1)
            return _plain(vars(ENVIRONMENT.from_string(assignment).make_module(variables))["value"])
    return ENVIRONMENT.from_string(value).render(variables)


def _plain(value: Any) -> Any:
    if isinstance(value, Undefined):
        return str(value)  # raises an error that names what is missing
    if isinstance(value, dict):
        return {key: _plain(part) for key, part in value.items()}
    if isinstance(value, list | tuple | range | Iterator):
        return [_plain(part) for part in value]
    return value
