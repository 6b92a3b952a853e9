"""Typing / lists the skills, to fill one's form by hand."""

import re
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent

from deskhand.ui.chat.editor import Editor
from deskhand.ui.chat.skill_list import SkillList
from deskhand.ui.session import Session

if TYPE_CHECKING:
    from deskhand.registry.manifest import Skill

_TYPED = re.compile(r"/([\w ]{0,40})")
_IN_SIGHT = 7
_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)


class SlashMenu(SkillList):
    """The editor keeps the focus, so that typing and input methods go on working."""

    picked = Signal(object)

    def __init__(self, editor: Editor, session: Session) -> None:
        super().__init__()
        self._editor, self._session = editor, session
        self._skills: list[Skill] | None = None
        self._words: str | None = None
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.hide()
        self.itemClicked.connect(self._pick)
        editor.textChanged.connect(self._typed)
        editor.installEventFilter(self)

    def open(self) -> None:
        self._editor.setFocus()
        self._list("")

    def _typed(self) -> None:
        if typed := _TYPED.fullmatch(self._editor.toPlainText()):
            self._list(typed[1])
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
        self.narrow(self._skills, words)
        self.setFixedHeight(max(0, self.sizeHintForRow(0)) * min(_IN_SIGHT, self.count()) + 2)
        self.setVisible(self.count() > 0)

    def _loaded(self, skills: list["Skill"]) -> None:
        if self._words is not None:
            self._skills = skills
            self._list(self._words)

    def _pick(self) -> None:
        skill = self.chosen
        if _TYPED.fullmatch(self._editor.toPlainText()):
            self._editor.clear()
        self._close()
        self.picked.emit(skill)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or watched is not self._editor or self.isHidden():
            return False
        if event.key() not in _KEYS:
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
