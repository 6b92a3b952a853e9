"""A reply while it is being written."""

from dataclasses import dataclass, field

from deskhand.events import Frontend, Message, TextWritten
from deskhand.sdk import Json


@dataclass
class Draft:
    front: Frontend
    text: str = ""
    attachments: list[str] = field(default_factory=list)
    citations: list[Json] = field(default_factory=list)
    offers: list[Json] = field(default_factory=list)
    pending: Json | None = None
    prose: bool = False

    def write(self, text: str) -> None:
        self.text += text
        self.front.emit(TextWritten(text))

    def add(self, paragraph: str, *, streamed: bool = False) -> None:
        """Begin a paragraph. One that a skill has `streamed` is on the screen already."""
        paragraph = f"\n\n{paragraph}" if self.text else paragraph
        if streamed:
            self.text += paragraph
        else:
            self.write(paragraph)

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
