"""The list of chats, and searching them."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt, Signal

from deskhand.store.chats import Chat, Chats
from deskhand.ui.kit.controls import Action, button, delay, field, label, picture
from deskhand.ui.kit.language import request_title, tr
from deskhand.ui.kit.layout import Panel, column, row
from deskhand.ui.kit.lines import Lines
from deskhand.ui.session import Session

_PAGE = 60


class _Line(NamedTuple):
    text: str
    chat: int | None = None
    """None for a heading."""

    message: int | None = None


def chat_title(chat: Chat | None) -> str:
    return request_title(chat.title) if chat and chat.title else tr("New chat")


def _period(chat: Chat) -> str:
    days = (date.today() - date.fromtimestamp(chat.updated)).days
    if chat.pinned:
        return tr("Pinned")
    return tr("Today") if days < 1 else tr("The last week") if days < 7 else tr("Earlier")


def _excerpt(text: str, words: str) -> str:
    found = max(0, text.lower().find(words.lower().split()[0]))
    start = 0 if found < 12 else text.find(" ", found - 12, found) + 1 or found - 4
    return "…" * bool(start) + " ".join(text[start : start + 160].split())


def _lines(chats: Chats, words: str, limit: int) -> Iterator[_Line]:
    """The chats by age. For a search, those with the words in their title; then messages, by chat."""
    sections = defaultdict(list)
    for chat in chats.all(limit, words):
        sections[tr("Chats") if words else _period(chat)].append(_Line(chat_title(chat), chat.id))
    for message in chats.search(words):
        found = _Line(_excerpt(message.text, words), message.chat, message.id)
        sections[chat_title(chats.get(message.chat))].append(found)
    for heading, lines in sections.items():
        yield from (_Line(heading), *lines)
    if words and not sections:
        yield _Line(tr("Nothing found"))


class Sidebar(Panel):
    chosen = Signal(int, object)
    """A chat, and the message in it that a search found."""

    menu_wanted = Signal(int, QPoint)

    def __init__(self, session: Session, new_chat: Action, open_settings: Action) -> None:
        self._session = session
        self._current: int | None = None
        self._limit = _PAGE
        self.lines: list[_Line] = []
        self.searched = ""
        """The words that `lines` were found by."""

        self.search = field(tr("Search chats"), hint=tr("Search chats"), image="search")
        self.list = Lines(tr("Chats"))
        parts = (
            row(picture("deskhand", 24), label("Deskhand", "title"), None, margins=(8, 2, 0, 8)),
            button(tr("New chat"), new_chat, "flat", "new"),
            self.search,
            self.list,
            button(tr("Settings"), open_settings, "flat", "settings"),
        )
        super().__init__("side", column(*parts, gap=6, margins=10))
        self.setMinimumWidth(190)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._menu)
        # Not the current row: Qt moves that to the first chat when Tab reaches the list.
        self.list.itemSelectionChanged.connect(self._choose)
        self.list.verticalScrollBar().valueChanged.connect(self._scrolled)
        typing = delay(self, 80, self.refresh)
        self.search.textChanged.connect(lambda: typing.start())
        self.search.returnPressed.connect(lambda: self.step(1))

    def mark(self, chat: int | None) -> None:
        self._current = chat
        self.refresh()

    def _selected(self) -> int:
        return next((index.row() for index in self.list.selectedIndexes()), -1)

    def step(self, by: int) -> None:
        ahead = range(self._selected() + by, len(self.lines) if by > 0 else -1, by)
        self.list.setCurrentRow(next((at for at in ahead if self.lines[at].chat), self._selected()))

    def refresh(self) -> None:
        words, limit, chats = self.search.text().strip(), self._limit, self._session.core.chats
        self._session.tasks.latest(
            self, lambda: list(_lines(chats, words, limit)), lambda lines: self._show(words, lines)
        )

    def _show(self, words: str, lines: list[_Line]) -> None:
        self.list.blockSignals(True)
        # A longer page only adds to the list, which keeps its place.
        if lines[: len(self.lines)] != self.lines:
            self.list.clear()
        for line in lines[self.list.count() :]:
            (self.list.add if line.chat else self.list.add_heading)(line.text)
        self.lines, self.searched = lines, words
        rows = (at for at, line in enumerate(lines) if line.chat and line.chat == self._current)
        if not words and (current := next(rows, -1)) != self._selected():
            self.list.setCurrentRow(current)
        self.list.blockSignals(False)

    def _scrolled(self, value: int) -> None:
        if value == self.list.verticalScrollBar().maximum() and len(self.lines) > self._limit:
            self._limit += _PAGE
            self.refresh()

    def _choose(self) -> None:
        if (at := self._selected()) >= 0 and self.lines[at].chat:
            self.chosen.emit(self.lines[at].chat, self.lines[at].message)

    def _menu(self, point: QPoint) -> None:
        if (at := self.list.indexAt(point).row()) >= 0 and self.lines[at].chat:
            self.menu_wanted.emit(self.lines[at].chat, self.list.viewport().mapToGlobal(point))
