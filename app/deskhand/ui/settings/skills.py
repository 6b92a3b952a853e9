"""The skills by group, with a switch each."""

from collections import defaultdict
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox

from deskhand.ui.kit.controls import delay, field, picture, shorten, switch
from deskhand.ui.kit.dialogs import confirm
from deskhand.ui.kit.language import description_of, title_of, tr
from deskhand.ui.kit.layout import Item, column, refill
from deskhand.ui.session import Session
from deskhand.ui.settings.consent import permission_lines
from deskhand.ui.settings.page import Page, group, note, setting

if TYPE_CHECKING:
    from deskhand.registry.manifest import Skill

_MOST_SHOWN = 60


class SkillsPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.switches: dict[str, QCheckBox] = {}
        self.search = field(tr("Find a skill"), hint=tr("Find a skill"), image="search")
        self._groups = column(gap=10)
        self.fill(self.search, self._groups)
        typing = delay(self, 120, self.refresh)
        self.search.textChanged.connect(lambda: typing.start())

    def refresh(self) -> None:
        self.session.tasks.run(self, self.session.enabled_skills, lambda on: self._show({s.name for s in on}))

    def _show(self, enabled: set[str]) -> None:
        snapshot, words = self.core.registry.snapshot, self.search.text().strip().lower()
        skills = [
            skill
            for skill in sorted(
                snapshot.skills.values(), key=lambda s: (s.source == "builtin", s.manifest.group, s.name)
            )
            if words in f"{skill.name} {title_of(skill.name)} {description_of(skill.manifest)}".lower()
        ]
        self.switches = {}
        groups = defaultdict(list)
        for skill in skills[:_MOST_SHOWN]:
            groups[skill.manifest.group].append(self._line(skill, skill.name in enabled))
        broken = [
            setting(folder.name, problem, picture("error")) for folder, problem in snapshot.problems.items()
        ]
        hidden = len(skills) - _MOST_SHOWN
        refill(
            self._groups,
            *([group(tr("Could not be loaded"), broken)] if broken else []),
            *(group(title_of(name), lines) for name, lines in groups.items()),
            *([note(tr("Search to find {count} more.", count=hidden))] if hidden > 0 else []),
            *([] if skills else [note(tr("Nothing found"))]),
        )

    def _line(self, skill: "Skill", on: bool) -> Item:
        title = title_of(skill.name)
        self.switches[skill.name] = toggle = switch(title, on, partial(self._switch, skill))
        return setting(title, shorten(description_of(skill.manifest), 240), toggle)

    def _switch(self, skill: "Skill", on: bool) -> None:
        def apply() -> None:
            self.core.registry.switch(skill.name, on)
            self.switches[skill.name].setChecked(on)

        asked = skill.manifest.permissions.asked()
        if on and asked and skill.source != "builtin":
            self.switches[skill.name].setChecked(False)
            confirm(
                self,
                tr("{name} asks to:", name=title_of(skill.name)),
                permission_lines(asked),
                tr("Allow"),
                apply,
            )
        else:
            apply()
