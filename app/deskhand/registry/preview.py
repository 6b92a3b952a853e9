"""The registry as it would be with other skills, for trying one before it is installed."""

from collections.abc import Iterable

from deskhand.registry.manifest import Skill
from deskhand.registry.registry import Registry, Snapshot


class Preview(Registry):
    """It never reloads, and changes nothing that is stored."""

    def __init__(self, real: Registry, *added: Skill, without: str = "", off: Iterable[str] = ()) -> None:
        """The `added` skills are on, and take the place of any with their names."""
        skills = {name: skill for name, skill in real.snapshot.skills.items() if name != without}
        self.snapshot = Snapshot(skills | {skill.name: skill for skill in added})
        self._enabled = real.enabled() - {without, *off} | {skill.name for skill in added}

    def enabled(self, snapshot: Snapshot | None = None) -> set[str]:
        return self._enabled

    def mend(self, skill: Skill) -> None:
        """That is left to the real registry."""

    def on_trial(self, name: str) -> bool:
        return False
