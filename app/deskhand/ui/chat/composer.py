"""The message being written: its text, its attachments, and Send or Stop."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QWidget

from deskhand.ui.chat.draft import Draft
from deskhand.ui.chat.editor import LONG_TEXT, Editor
from deskhand.ui.chat.slash import SlashMenu
from deskhand.ui.kit.controls import Action, label, picture, shorten, tool
from deskhand.ui.kit.files import file_icon, pick_files
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import Panel, column, refill, row
from deskhand.ui.session import Session

_SHOWN_FILES = 2


def _chip(image: str, text: str, remove: Action) -> QWidget:
    parts = picture(image, 16), label(shorten(text, 24), "small"), tool("close", tr("Remove"), remove)
    return Panel("sunken", row(*parts, gap=4, margins=(8, 1, 1, 1)))


def stop_tool(session: Session) -> QWidget:
    """In sight while a request runs."""
    stop = tool("stop", tr("Stop"), session.jobs.stop, "primary")
    session.jobs.busy.connect(stop.setVisible)
    stop.hide()
    session.tasks.post(stop, lambda: stop.setVisible(session.jobs.running is not None))
    return stop


class Composer(Panel):
    sent = Signal()
    edited = Signal()
    files_picked = Signal(list)

    def __init__(self, session: Session) -> None:
        self._jobs = session.jobs
        self.attachments: list[Path] = []
        self._passages: list[str] = []
        self.editor = Editor()
        self.slash = SlashMenu(self.editor, session)
        self._chips = row(gap=6)
        self.stop = stop_tool(session)
        self.send = tool("send", tr("Send"), self._enter, "primary")
        attach = tool("attach", tr("Attach files"), self.pick)
        skills = tool("skill", tr("Run a skill by hand"), self.slash.open)
        buttons = row(attach, skills, None, self.stop, self.send, gap=4)
        super().__init__(
            "composer", column(self.slash, self._chips, self.editor, buttons, gap=4, margins=(10, 8, 8, 8))
        )
        self.editor.entered.connect(self._enter)
        self.editor.textChanged.connect(self._changed)
        self.editor.passage_pasted.connect(self._add_passage)
        session.jobs.changed.connect(self._show_buttons)
        self._show_buttons()

    @property
    def draft(self) -> Draft:
        text = "\n\n".join(filter(None, (self.editor.toPlainText().strip(), *self._passages)))
        return Draft(text, [str(path) for path in self.attachments])

    def set(self, draft: Draft) -> None:
        text, self.attachments, self._passages = draft.text, list(map(Path, draft.attachments)), []
        if len(text) > LONG_TEXT:
            typed, _, passage = text.partition("\n\n")
            text, self._passages = (typed, [passage]) if len(typed) <= LONG_TEXT else ("", [text])
        self.editor.setPlainText(text)
        self.editor.moveCursor(QTextCursor.MoveOperation.End)
        self._show_chips()

    def pick(self) -> None:
        pick_files(self, tr("Attach files"), self.files_picked.emit)

    def attach(self, paths: list[Path]) -> None:
        self.attachments = list(dict.fromkeys([*self.attachments, *paths]))
        self._show_chips()

    def detach(self, paths: list[Path]) -> None:
        self.attachments = [path for path in self.attachments if path not in paths]
        self._show_chips()

    def _add_passage(self, passage: str) -> None:
        self._passages.append(passage)
        self._show_chips()

    def _drop_passages(self) -> None:
        self._passages.clear()
        self._show_chips()

    def _show_chips(self) -> None:
        chips = [
            _chip(file_icon(path), path.name, partial(self.detach, [path]))
            for path in self.attachments[:_SHOWN_FILES]
        ]
        if rest := self.attachments[_SHOWN_FILES:]:
            chips.append(_chip("file", tr("and {count} more", count=len(rest)), partial(self.detach, rest)))
        if size := sum(map(len, self._passages)):
            chips.append(_chip("quote", tr("{count:,} characters", count=size), self._drop_passages))
        refill(self._chips, *chips, None)
        self._changed()

    def _changed(self) -> None:
        self._show_buttons()
        self.edited.emit()

    def _ready(self) -> bool:
        return bool(self._passages or self.attachments or self.editor.toPlainText().strip())

    def _show_buttons(self) -> None:
        self.send.setVisible(self._ready() or self._jobs.running is None)
        self.send.setEnabled(self._ready())

    def _enter(self) -> None:
        if self._ready():
            self.sent.emit()
