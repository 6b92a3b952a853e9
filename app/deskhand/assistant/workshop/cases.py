"""A skill's `cases.yaml`: what each case says, and whether a call bears it out."""

import json
from pathlib import Path
from typing import Any, Self

import pydantic

from deskhand.calls import Envelope
from deskhand.registry.loading import ManifestError, read_yaml, told
from deskhand.sdk import Json

CASES = "cases.yaml"


class Case(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    ask: str | None = None
    """A request that must be routed to the skill."""

    never: str | None = None
    """A request that must not."""

    attachments: list[str] = []
    args: Json | None = None
    expect: Any = None
    """The result, or some of its fields."""

    says: str | None = None
    """A part of the reply."""

    error: str | None = None
    """The code with which the call must fail."""

    context: Json = {}
    http: Json = {}
    """Answers by method and path, as in `POST /bookings`."""

    results: Json = {}
    """The results of other skills, by their names."""

    @pydantic.model_validator(mode="after")
    def _tests_something(self) -> Self:
        if self.args is None and (self.expect is not None or self.says or self.error):
            raise ValueError("expect, says and error need args")
        if self.args is None and not (self.ask or self.never):
            raise ValueError("a case needs ask, never or args")
        return self

    def fault(self, envelope: Envelope, reply: str) -> str | None:
        if error := envelope.error:
            printed = envelope.meta.get("printed", "").splitlines()[-4:]
            told = "\n".join([f"it failed with {error['code']}: {error['message']}", *printed])
            return None if error["code"] == self.error else told
        if self.error:
            return f"it should have failed with {self.error}"
        if self.expect is not None and not _holds(envelope.data, self.expect):
            return f"expected {_brief(self.expect)}, got {_brief(envelope.data)}"
        return (
            f"the reply lacks {self.says!r}: {reply[:300]}" if self.says and self.says not in reply else None
        )


def read_cases(folder: Path) -> list[Case]:
    if not (folder / CASES).exists():
        return []
    try:
        return pydantic.TypeAdapter(list[Case]).validate_python(read_yaml(folder / CASES) or [])
    except pydantic.ValidationError as error:
        raise ManifestError(f"{CASES}: {told(error)}") from error


def _holds(got: Any, expected: Any) -> bool:
    if isinstance(expected, dict):
        return isinstance(got, dict) and all(k in got and _holds(got[k], v) for k, v in expected.items())
    if isinstance(expected, list):
        return isinstance(got, list) and len(got) == len(expected) and all(map(_holds, got, expected))
    return bool(got == expected) and isinstance(got, bool) == isinstance(expected, bool)


def _brief(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)[:300]
