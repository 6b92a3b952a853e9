"""What passes between a running request and the front end that shows it."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from deskhand.calls import Call, Cancelled
from deskhand.sdk import Json


@dataclass(frozen=True)
class Message:
    chat: int
    role: Literal["user", "assistant"]
    text: str
    request: str
    attachments: list[str] = field(default_factory=list)
    citations: list[Json] = field(default_factory=list)
    """Each is {file, page, quote}."""

    offers: list[Json] = field(default_factory=list)
    """Buttons. Each has a `label`; a click hands the whole offer to `Assistant.accept`."""

    pending: Json | None = None
    """What the assistant waits for: `kind` is "question" or "approval"."""

    prose: bool = False
    """Whether the model wrote it as conversation, so that "save that" can mean it."""

    id: int = 0
    created: float = field(default_factory=time.time)


@dataclass(frozen=True)
class MessageSaved:
    message: Message


@dataclass(frozen=True)
class TextWritten:
    """More of the reply. The saved message replaces all that was streamed."""

    text: str


@dataclass(frozen=True)
class CallChanged:
    """A call started or ended."""

    call: Call


@dataclass(frozen=True)
class Progress:
    note: str
    done: float = 0
    total: float | None = None


Event = MessageSaved | TextWritten | CallChanged | Progress


@dataclass(frozen=True)
class Approval:
    """Something that happens only if the user agrees. All of it is plain text."""

    title: str
    lines: list[str]


@dataclass(frozen=True)
class Frontend:
    """One request's link to the user. Its functions are called from worker threads, and may block."""

    emit: Callable[[Event], None] = lambda event: None
    approve: Callable[[Approval], bool] = lambda approval: False
    ask_password: Callable[[str], str | None] = lambda prompt: None
    cancel: threading.Event = field(default_factory=threading.Event)

    def raise_if_cancelled(self) -> None:
        if self.cancel.is_set():
            raise Cancelled
