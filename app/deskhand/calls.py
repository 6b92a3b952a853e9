"""A call to a skill, and the envelope that it ends in."""

import time
import uuid
from dataclasses import dataclass, field
from typing import Any, Literal

from deskhand.sdk import Json

Status = Literal["ok", "error", "timeout", "denied", "cancelled"]


class Cancelled(Exception):
    """The user pressed Stop."""


def new_id() -> str:
    return uuid.uuid4().hex


@dataclass(frozen=True)
class Envelope:
    status: Status
    data: Any = None
    error: Json | None = None
    meta: Json = field(default_factory=dict)
    """`skill`, `version`, `seconds`, `stages` (name to seconds) and what services add."""

    def as_json(self) -> Json:
        return {"status": self.status, "data": self.data, "error": self.error, "meta": self.meta}


@dataclass(frozen=True)
class Call:
    skill: str
    arguments: Json
    """As logged: without passwords, and with secrets masked."""

    request: str
    """Shared by all the calls, and both messages, of one turn."""

    chat: int | None = None
    parent: str | None = None
    routing: Json | None = None
    """Why this skill: `candidates` ([{name, score}]), `decided_by` and `stages` (name to seconds)."""

    envelope: Envelope | None = None
    """None while the call runs."""

    id: str = field(default_factory=new_id)
    started: float = field(default_factory=time.time)

    @property
    def status(self) -> str:
        return self.envelope.status if self.envelope else "running"

    @property
    def data(self) -> Json:
        """The result's fields; none for a call that failed or returned a bare value."""
        data = self.envelope.data if self.envelope and self.envelope.status == "ok" else None
        return data if isinstance(data, dict) else {}
