"""Choosing the skill that a request should have gone to."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidgetItem, QWidget

from deskhand.ui.kit.controls import Lines, field, label, tip
from deskhand.ui.kit.dialogs import Dialog
from deskhand.ui.kit.language import description_of, title_of, tr
from deskhand.ui.session import Session

if TYPE_CHECKING:
    from deskhand.registry.manifest import Skill

_NAME = Qt.ItemDataRole.UserRole


class SkillPicker(Dialog):
    def __init__(self, parent: QWidget, session: Session, picked: Callable[[str | None], object]) -> None:
        self.search = search = field(tr("Find a skill"), hint=tr("Find a skill"), image="search")
        self.skills = Lines(tr("Skills"))
        note = label(
            tr("Deskhand runs the one that you choose, and remembers it for requests like this."),
            "muted",
            wrap=True,
        )
        super().__init__(parent, tr("Which skill was right?"), note, search, self.skills, accept=tr("Run"))
        self.resize(480, 520)
        self.skills.addItem(tr("No skill: just answer"))
        self.skills.setCurrentRow(0)
        self.skills.itemDoubleClicked.connect(self.accept)
        self.accepted.connect(lambda: picked(self.skills.currentItem().data(_NAME)))
        search.textChanged.connect(self._narrow)
        search.setFocus()
        session.tasks.run(self, session.enabled_skills, self._fill)

    def _fill(self, skills: list["Skill"]) -> None:
        for skill in skills:
            item = QListWidgetItem(title_of(skill.name), self.skills)
            item.setData(_NAME, skill.name)
            item.setToolTip(tip(description_of(skill.manifest)))

    def _narrow(self, words: str) -> None:
        items = [self.skills.item(at) for at in range(self.skills.count())]
        for item in items:
            item.setHidden(words.lower() not in f"{item.text()} {item.data(_NAME) or ''}".lower())
        shown = [item for item in items if not item.isHidden()]
        self.confirm.setEnabled(bool(shown))
        if shown:
            self.skills.setCurrentItem(shown[0])
