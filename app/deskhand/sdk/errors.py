"""Failures that become the `error` of an envelope."""

from typing import Any

Json = dict[str, Any]


class SkillError(Exception):
    """A failure that the user can act on: `message` is shown to them as written."""

    def __init__(
        self, code: str, message: str, field: str | None = None, expected: Any = None, example: Any = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.field = field
        self.expected = expected
        self.example = example

    def as_json(self) -> Json:
        return {key: getattr(self, key) for key in ("code", "message", "field", "expected", "example")}


class Denied(SkillError):
    """The user, a switch or a permission did not allow it."""
