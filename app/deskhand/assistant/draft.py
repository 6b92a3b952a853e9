"""A reply while it is being written."""

from dataclasses import dataclass, field

from deskhand.events import Frontend, Message, TextWritten
from deskhand.sdk import Json, SkillError


@dataclass
class Draft:
    front: Frontend
    text: str = ""
    attachments: list[str] = field(default_factory=list)
    citations: list[Json] = field(default_factory=list)
    offers: list[Json] = field(default_factory=list)
    pending: Json | None = None
    prose: bool = False
    failed: bool = False

    def write(self, text: str) -> None:
        self.text += text
        self.front.emit(TextWritten(text))

    def add(self, paragraph: str, *, streamed: bool = False) -> None:
        """Begin a paragraph. One that a skill has `streamed` is on the screen already."""
        if self.text and not self.text.endswith("\n\n"):
            paragraph = f"\n\n{paragraph}"
        if streamed:
            self.text += paragraph
        else:
            self.write(paragraph)

    def fail(self, error: SkillError) -> None:
        self.failed = True
        self.add(error.message)

    def message(self, chat: int, request: str) -> Message:
        return Message(
            chat,
            "assistant",
            self.text.strip(),
            request,
            attachments=self.attachments,
            citations=self.citations,
            offers=self.offers,
            pending=self.pending,
            prose=self.prose,
        )
