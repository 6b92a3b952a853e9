"""The list of chats, and searching them."""

from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QListWidgetItem

from deskhand.events import Message
from deskhand.ui.kit.controls import Action, Lines, button, delay, field, label, picture, tip
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import Panel, column, row
from deskhand.ui.kit.theme import icon
from deskhand.ui.session import Session


class _Line(NamedTuple):
    chat: int
    text: str
    image: str = ""
    message: int | None = None


def _found(message: Message, words: str) -> _Line:
    start = max(0, message.text.lower().find(words.lower().split()[0]) - 12)
    excerpt = " ".join(message.text[start : start + 160].split())
    return _Line(message.chat, f"…{excerpt}" if start else excerpt, "", message.id)


class Sidebar(Panel):
    chosen = Signal(int, object)
    """A chat, and the message in it that a search found."""

    menu_wanted = Signal(int, QPoint)

    def __init__(self, session: Session, new_chat: Action, open_settings: Action) -> None:
        self._chats = session.core.chats
        self._lines: list[_Line] | None = None
        self._current: int | None = None
        self.search = field(tr("Search chats"), hint=tr("Search chats"), image="search")
        self.list = Lines(tr("Chats"))
        self._heading = label("", "section")
        self._heading.setIndent(10)
        parts = (
            row(picture("deskhand", 24), label("Deskhand", "title"), None, margins=(8, 2, 0, 8)),
            button(tr("New chat"), new_chat, "flat", "new"),
            self.search,
            self._heading,
            self.list,
            button(tr("Settings"), open_settings, "flat", "settings"),
        )
        super().__init__("side", column(*parts, gap=6, margins=10))
        self.setMinimumWidth(190)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._menu)
        self.list.currentRowChanged.connect(self._choose)
        typing = delay(self, 120, self.refresh)
        self.search.textChanged.connect(lambda: typing.start())
        self.search.returnPressed.connect(lambda: self.list.setCurrentRow(0))
        session.store_changed.connect(self.refresh)

    def mark(self, chat: int | None) -> None:
        self._current = chat
        self.refresh()

    def step(self, by: int) -> None:
        self.list.setCurrentRow(max(0, min(self.list.count() - 1, self.list.currentRow() + by)))

    def refresh(self) -> None:
        words, chats = self.search.text().strip(), self._chats.all()
        lines = [
            _Line(chat.id, chat.title or tr("New chat"), "pin" if chat.pinned else "")
            for chat in chats
            if words.lower() in chat.title.lower()
        ]
        if words:
            lines += [_found(message, words) for message in self._chats.search(words)]
            self._heading.setText(tr("Found") if lines else tr("Nothing found"))
        else:
            self._heading.setText(tr("Chats") if lines else "")
        self.list.blockSignals(True)
        if lines != self._lines:
            self._lines = lines
            self.list.clear()
            for line in lines:
                item = QListWidgetItem(line.text, self.list)
                item.setToolTip(tip(line.text))
                if line.image:
                    item.setIcon(icon(line.image))
        if not words:
            self.list.setCurrentRow(
                next((at for at, line in enumerate(lines) if line.chat == self._current), -1)
            )
        self.list.blockSignals(False)

    def _choose(self, at: int) -> None:
        if self._lines and at >= 0:
            self.chosen.emit(self._lines[at].chat, self._lines[at].message)

    def _menu(self, point: QPoint) -> None:
        if self._lines and (at := self.list.indexAt(point).row()) >= 0:
            self.menu_wanted.emit(self._lines[at].chat, self.list.viewport().mapToGlobal(point))
