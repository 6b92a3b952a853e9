"""What one request may touch, and what a host service is given."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from deskhand.calls import Call, new_id
from deskhand.events import Frontend
from deskhand.registry.manifest import Skill
from deskhand.sdk import Denied, Json


@dataclass(frozen=True)
class Scope:
    front: Frontend = field(default_factory=Frontend)
    request: str = field(default_factory=new_id)
    chat: int | None = None
    paths: frozenset[Path] = frozenset()
    """Resolved files and folders that the user attached, typed or granted, or that this chat made."""

    urls: frozenset[str] = frozenset()
    """Addresses that the user typed. Only these, and configured ones, may be private or loopback."""

    context: Json = field(default_factory=dict)
    """Every context field. A skill gets a copy of those that it declares."""

    reachable: set[str] = field(default_factory=set)
    """Addresses that a private service, itself typed or configured, supplied during this request."""

    quoted: set[str] = field(default_factory=set)
    """Texts that results held. A page whose whole text is a path is still a text, and opens no file."""

    superseded: Json = field(default_factory=dict)
    """The `meta.added` of the call that this one corrects. A service replaces that, and adds no second."""

    def allows(self, path: Path) -> bool:
        real = path.resolve()
        return real in self.paths or not self.paths.isdisjoint(real.parents)


@dataclass(frozen=True)
class Caller:
    """The running call on whose behalf a service acts."""

    skill: Skill
    call: Call
    scope: Scope
    scratch: Path
    run: Callable[[str, Json], Call]
    """Runs another skill as a nested, logged call that honours its switch."""

    meta: Json = field(default_factory=dict)
    """Goes into the envelope's `meta`."""

    def require(self, permission: str) -> None:
        if not getattr(self.skill.manifest.permissions, permission):
            raise Denied("not_permitted", f"{self.skill.name} does not declare the {permission} permission.")


Service = Callable[[Caller, Json], Any]
"""Does something for a skill. Its arguments are untrusted JSON; it refuses with a `SkillError`."""
