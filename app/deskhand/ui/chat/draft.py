"""What was written in a chat and not sent, kept over a restart."""

import json
from dataclasses import asdict, dataclass, field
from typing import Self

from deskhand.assistant.core import Core

_NEW_CHAT = "window.draft"


@dataclass(frozen=True)
class Draft:
    text: str = ""
    attachments: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, core: Core, chat: int | None) -> Self:
        """None is the chat that has no message yet."""
        kept = core.chats.get(chat).draft if chat else core.settings.get(_NEW_CHAT)
        return cls(**json.loads(kept)) if kept else cls()

    def save(self, core: Core, chat: int | None) -> None:
        kept = json.dumps(asdict(self)) if self != Draft() else ""
        if chat:
            core.chats.save_draft(chat, kept)
        else:
            core.settings.set(_NEW_CHAT, kept or None)

    def joined(self, later: "Draft") -> "Draft":
        text = "\n\n".join(filter(None, (self.text, later.text)))
        return Draft(text, list(dict.fromkeys(self.attachments + later.attachments)))
