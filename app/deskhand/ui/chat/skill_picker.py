"""Choosing the skill that a request should have gone to."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from deskhand.ui.chat.skill_list import SkillList
from deskhand.ui.kit.controls import button, field, label
from deskhand.ui.kit.dialogs import Dialog
from deskhand.ui.kit.language import tr
from deskhand.ui.session import Session

if TYPE_CHECKING:
    from deskhand.registry.manifest import Skill


class SkillPicker(Dialog):
    def __init__(self, parent: QWidget, session: Session, picked: Callable[[str | None], object]) -> None:
        def just_answer() -> None:
            picked(None)
            self.reject()

        self.search = field(tr("Find a skill"), hint=tr("Find a skill"), image="search")
        self.skills = SkillList()
        self._enabled: list[Skill] = []
        about = tr("Deskhand runs the one that you choose, and remembers it for requests like this.")
        body = label(about, "muted", wrap=True), self.search, self.skills
        super().__init__(parent, tr("Which skill was right?"), *body, accept=tr("Run"))
        self.buttons.insertWidget(0, button(tr("No skill: just answer"), just_answer))
        self.resize(680, 520)
        self.skills.itemDoubleClicked.connect(self.accept)
        self.accepted.connect(lambda: picked(self.skills.chosen.name))
        self.search.textChanged.connect(lambda: self._show(self._enabled))
        self.search.setFocus()
        self._show([])
        session.tasks.run(self, session.enabled_skills, self._show)

    def _show(self, enabled: list["Skill"]) -> None:
        self._enabled = enabled
        self.skills.narrow(enabled, self.search.text().strip())
        self.confirm.setEnabled(self.skills.count() > 0)
