"""A request as routing sees it, and what routing makes of it."""

from dataclasses import dataclass, field
from typing import Literal

from deskhand.sdk import Json, SkillError

Kind = Literal["skill", "action", "chat", "unsupported", "tie", "disabled"]


@dataclass(frozen=True)
class Handle:
    """Something that an argument can name, so that the model never retypes it."""

    kind: Literal["file", "folder", "url", "text"]
    value: str
    """An absolute path (which need not exist), an address, or the text itself."""

    origin: Literal["message", "result", "chat"] = "message"
    """This message or its attachments; the latest result; or something earlier in the chat."""

    typed: str = ""
    """The characters that stand for it in the request, if any."""


@dataclass(frozen=True)
class Query:
    text: str
    """The user's words, less a long pasted passage, which is a handle."""

    handles: tuple[Handle, ...] = ()
    """The message's own first, in order; then the latest result's; then older ones, newest first."""

    previous: str | None = None
    """The skill that the last turn called."""

    context: Json = field(default_factory=dict)
    """`language`, `timezone`, `now`, `home_city` and the other context fields."""


@dataclass(frozen=True)
class Candidate:
    name: str
    score: float


@dataclass(frozen=True)
class Choice:
    kind: Kind
    name: str | None
    """The skill to run, the host's own action, or the skill that is switched off."""

    candidates: list[Candidate]
    """Enabled skills, best first."""

    confidence: float
    decided_by: Literal["retrieval", "model", "user"]
    stages: dict[str, float] = field(default_factory=dict)
    or_chat: bool = False
    """The request may be a general question after all: if the skill finds no answer, chat gives one."""


@dataclass(frozen=True)
class Filled:
    arguments: Json
    """With handles replaced by their values."""

    problem: SkillError | None = None
    """What to ask the user: a required value is missing, or one is still wrong after a repair."""
