"""The user's messages, saved and waiting."""

import re
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from deskhand.events import Message
from deskhand.ui.kit.controls import Action, Elided, button, copy_tool, label, picture, shorten, tool
from deskhand.ui.kit.dialogs import show_text
from deskhand.ui.kit.files import file_icon, open_path
from deskhand.ui.kit.language import request_title, tr
from deskhand.ui.kit.layout import Panel, add, column, row
from deskhand.ui.kit.text import Text

_SHOWN_CHARS = 900
_SHOWN_FILES = 4


def is_typed(message: Message) -> bool:
    """Whether it is a request in the user's words, not a bare drop or the `/name` of a form or a button."""
    return message.role == "user" and not re.fullmatch(r"(/\w+)?", message.text)


class UserView(QWidget):
    def __init__(self, message: Message, edit: Action) -> None:
        super().__init__()
        self.message = message
        content = column(gap=4, margins=(14, 9, 14, 8))
        for name in message.attachments[:_SHOWN_FILES]:
            content.addLayout(row(self._attachment(Path(name)), None))
        if (more := len(message.attachments) - _SHOWN_FILES) > 0:
            content.addWidget(label(tr("and {count} more", count=more), "small"))
        tools = row(None, gap=2, margins=(40, 0, 4, 0))
        if (text := message.text) and not is_typed(message):
            content.addLayout(row(picture("skill"), label(request_title(text))))
        elif text:
            content.addWidget(Text(shorten(text, _SHOWN_CHARS)).hug(460))
            add(tools, copy_tool(lambda: text), tool("edit", tr("Edit and resend"), edit))
        if len(text) > _SHOWN_CHARS:
            whole = button(tr("Show all"), lambda: show_text(self, tr("Your message"), text), "source")
            content.addLayout(row(whole, None))
        tools.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        line = row(tools, Panel("bubble", content), gap=0)
        line.setStretch(0, 1)
        self.setLayout(line)

    def _attachment(self, path: Path) -> QWidget:
        return button(shorten(path.name, 44), lambda: open_path(self, path), "source", file_icon(path))


class WaitingView(Panel):
    def __init__(self, title: str, withdraw: Action) -> None:
        parts = picture("timeout"), Elided(title), label(tr("Waiting its turn"), "small")
        super().__init__("sunken", row(*parts, tool("close", tr("Remove"), withdraw), margins=(12, 6, 6, 6)))
