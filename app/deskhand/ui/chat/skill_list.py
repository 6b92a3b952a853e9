"""The enabled skills as a list that typing narrows."""

from typing import TYPE_CHECKING

from deskhand.ui.kit.language import description_of, title_of, tr
from deskhand.ui.kit.lines import Lines

if TYPE_CHECKING:
    from deskhand.registry.manifest import Skill


class SkillList(Lines):
    def __init__(self) -> None:
        super().__init__(tr("Skills"))
        self._matches: list[Skill] = []

    def narrow(self, skills: list["Skill"], words: str) -> None:
        """Names in which a word starts with `words` come first."""
        words = words.lower()
        named = {f" {title_of(skill.name)} {skill.name}".lower(): skill for skill in skills}
        found = sorted((name for name in named if words in name), key=lambda name: f" {words}" not in name)
        self._matches = [named[name] for name in found]
        self.clear()
        for skill in self._matches:
            self.add(title_of(skill.name), note=description_of(skill.manifest))
        self.setCurrentRow(0)

    @property
    def chosen(self) -> "Skill":
        return self._matches[self.currentRow()]
