"""The pipe between a skill and the host: one JSON object a line, in UTF-8.

host   {"args": {...}, "context": {...}, "sources": {...}, "scratch": "/path"}
skill  {"request": "http", "arguments": {...}}     any number of these, each answered by the host
either {"data": ...}  or  {"error": {"code", "message", ...}, "denied": false}
"""

import json
import math
import numbers
import os
import re
from typing import Any

from deskhand.sdk.errors import Denied, Json, SkillError

MAX_BYTES = 64 * 2**20
MAX_VALUES = 4_000_000
MAX_DEPTH = 64
_MAX_ERROR = 2000
_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")


class ProtocolError(SkillError):
    def __init__(self, fault: str) -> None:
        super().__init__("bad_output", f"The skill's output {fault}.")


def _as_text(value: Any) -> str:
    """Paths, decimals and dates have one obvious text. Python's text for a set or an object is no result."""
    if isinstance(value, os.PathLike | numbers.Number) or hasattr(value, "isoformat"):
        return str(value)
    raise TypeError(f"A {type(value).__name__} cannot be sent as JSON.")


def encode(message: Json) -> bytes:
    # A lone surrogate, as in a file name that is not UTF-8, becomes its own JSON escape.
    return json.dumps(message, ensure_ascii=False, default=_as_text).encode(errors="backslashreplace") + b"\n"


def decode(line: bytes) -> Json:
    """Read an untrusted line. What it gives can be stored, printed and walked without a further check."""
    # An empty list costs twenty times its two bytes, so the size alone does not bound the host's memory.
    if len(line) > MAX_BYTES or sum(map(line.count, b",[{")) > MAX_VALUES:
        raise SkillError(
            "output_too_large",
            f"The skill's output is over the limit of {MAX_BYTES >> 20} MB or {MAX_VALUES:,} values.",
        )
    try:
        message = json.loads(line.decode(), parse_constant=_finite, parse_float=_finite)
        if _SURROGATE.search(line):
            message = json.loads(json.dumps(message, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError) as error:
        raise ProtocolError("is not JSON") from error
    if not isinstance(message, dict):
        raise ProtocolError("is not a JSON object")
    level: list[Any] = [message]
    for _ in range(MAX_DEPTH):
        inner = (part.values() if isinstance(part, dict) else part for part in level)
        if not (level := [value for values in inner for value in values if isinstance(value, dict | list)]):
            return message
    raise ProtocolError(f"is nested more than {MAX_DEPTH} deep")


def _finite(text: str) -> float | None:
    number = float(text)
    return number if math.isfinite(number) else None


def failure(error: SkillError) -> Json:
    return {"error": error.as_json(), "denied": isinstance(error, Denied)}


def outcome(message: Json) -> Any:
    """The data of an answer. Its error is raised."""
    error = message.get("error")
    if error is None:
        if "data" not in message:
            raise ProtocolError('has none of "data", "error" and "request"')
        return message["data"]
    if not isinstance(error, dict):
        error = {"message": error}
    field = error.get("field")
    raise (Denied if message.get("denied") is True else SkillError)(
        str(error.get("code") or "skill_failed")[:64],
        str(error.get("message") or "The skill failed without saying why.")[:_MAX_ERROR],
        field if isinstance(field, str) else None,
        error.get("expected"),
        error.get("example"),
    )
