"""Typing / lists the skills, to fill one's form by hand."""

import re
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidgetItem

from deskhand.ui.chat.editor import Editor
from deskhand.ui.kit.controls import Lines
from deskhand.ui.kit.language import description_of, title_of, tr
from deskhand.ui.session import Session

if TYPE_CHECKING:
    from deskhand.registry.manifest import Skill

_TYPED = re.compile(r"/([\w ]{0,40})")
_IN_SIGHT = 7


class SlashMenu(Lines):
    """The editor keeps the focus, so that typing and input methods go on working."""

    picked = Signal(object)

    def __init__(self, editor: Editor, session: Session) -> None:
        super().__init__(tr("Skills"))
        self._editor, self._session = editor, session
        self._skills: list[Skill] | None = None
        self._matches: list[Skill] = []
        self._words: str | None = None
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.hide()
        self.itemClicked.connect(self._pick)
        editor.textChanged.connect(self._narrow)
        editor.installEventFilter(self)

    def open(self) -> None:
        self._editor.setFocus()
        self._list("")

    def _narrow(self) -> None:
        if typed := _TYPED.fullmatch(self._editor.toPlainText()):
            self._list(typed[1].lower())
        else:
            self._close()

    def _close(self) -> None:
        self._words, self._skills = None, None
        self.hide()

    def _list(self, words: str) -> None:
        self._words = words
        if self._skills is None:
            self._skills = []
            self._session.tasks.run(self, self._session.enabled_skills, self._loaded)
        found = {f" {title_of(s.name)} {s.name}".lower(): s for s in self._skills}
        ranked = sorted((text for text in found if words in text), key=lambda text: f" {words}" not in text)
        self._matches = [found[text] for text in ranked]
        self.clear()
        for skill in self._matches:
            about = " ".join(description_of(skill.manifest).split())
            QListWidgetItem(f"{title_of(skill.name)}  —  {about}", self)
        self.setCurrentRow(0)
        self.setFixedHeight(max(0, self.sizeHintForRow(0)) * min(_IN_SIGHT, self.count()) + 2)
        self.setVisible(bool(self._matches))

    def _loaded(self, skills: list["Skill"]) -> None:
        if self._words is not None:
            self._skills = skills
            self._list(self._words)

    def _pick(self) -> None:
        skill = self._matches[self.currentRow()]
        if _TYPED.fullmatch(self._editor.toPlainText()):
            self._editor.clear()
        self._close()
        self.picked.emit(skill)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or watched is not self._editor or self.isHidden():
            return False
        if event.key() not in (
            Qt.Key.Key_Up,
            Qt.Key.Key_Down,
            Qt.Key.Key_Return,
            Qt.Key.Key_Enter,
            Qt.Key.Key_Escape,
        ):
            return False
        event.accept()  # Also keeps Escape from the window's shortcut.
        if event.type() == QEvent.Type.KeyPress:
            if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
                self.keyPressEvent(event)
            elif event.key() == Qt.Key.Key_Escape:
                self._close()
            else:
                self._pick()
        return True
