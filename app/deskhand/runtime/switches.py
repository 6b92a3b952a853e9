"""Whether a skill may run at all."""

from deskhand.registry.manifest import Skill
from deskhand.registry.registry import Registry
from deskhand.registry.workflows import dependencies
from deskhand.sandbox.process import require_confinement
from deskhand.sdk import Denied


def require_runnable(registry: Registry, skill: Skill) -> None:
    """Refuse a skill that is off or cannot be confined, or a workflow with such a step, before any work."""
    enabled, seen, waiting = registry.enabled(), {skill.name}, [skill]
    while waiting:
        needed = waiting.pop()
        if needed.name not in enabled:
            who = skill.name if needed is skill else f"{skill.name} needs {needed.name}, which"
            consent = "" if needed.source == "builtin" else ", or waits for your consent"
            remedy = f"Switch it on in Settings, or with: deskhand skills enable {needed.name}"
            raise Denied("disabled", f"{who} is switched off{consent}. {remedy}", expected=needed.name)
        if needed.source != "builtin":
            require_confinement(needed.name)
        waiting += map(registry.get, dependencies(needed.manifest) - seen)
        seen |= dependencies(needed.manifest)
