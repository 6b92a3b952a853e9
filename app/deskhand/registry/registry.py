"""The installed skills, and their switches."""

from dataclasses import dataclass, field
from pathlib import Path

from deskhand import paths
from deskhand.registry.loading import ManifestError, load_skill
from deskhand.registry.manifest import Skill
from deskhand.sdk import SkillError
from deskhand.store.settings import Settings


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Never changed: a reload that finds a difference makes a new one."""

    skills: dict[str, Skill] = field(default_factory=dict)
    problems: dict[Path, str] = field(default_factory=dict)
    """Why each broken folder was left out."""


class Registry:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.snapshot = Snapshot()
        self.reload()

    def reload(self) -> None:
        """Look for new, changed and removed skills. Called before each request."""
        found = Snapshot()
        for source, root in (("builtin", paths.bundled("skills")), ("user", paths.home() / "skills")):
            for manifest in sorted(root.glob("*/skill.yaml")):
                try:
                    skill = load_skill(manifest.parent, source)
                    if skill.name in found.skills:
                        raise ManifestError(
                            f"the name {skill.name} is taken by {found.skills[skill.name].folder}"
                        )
                    found.skills[skill.name] = skill
                except ManifestError as error:
                    found.problems[manifest.parent] = error.message
        if vars(found) != vars(self.snapshot):
            self.snapshot = found

    def get(self, name: str) -> Skill:
        if skill := self.snapshot.skills.get(name):
            return skill
        raise SkillError("unknown_skill", f"There is no skill named {name}.")

    def enabled(self) -> set[str]:
        """The skills that may run: switched on, and consented to where they ask for a permission."""
        switches, consents = self._settings.under("switch"), self._settings.under("consent")
        return {
            name
            for name, skill in self.snapshot.skills.items()
            if switches.get(name, True)
            and (skill.source == "builtin" or skill.manifest.permissions.asked() in ({}, consents.get(name)))
        }

    def switch(self, name: str, on: bool) -> None:
        """Switching a skill on records consent to the permissions that it asks for now."""
        skill = self.get(name)
        self._settings.set(f"switch.{name}", on)
        if on:
            self._settings.set(f"consent.{name}", skill.manifest.permissions.asked())
