"""Whether a skill may run at all."""

import json

from deskhand.calls import Call
from deskhand.events import Approval
from deskhand.registry.consent import visible
from deskhand.registry.manifest import Skill
from deskhand.registry.registry import Registry, Snapshot
from deskhand.registry.workflows import dependencies
from deskhand.runtime.scope import Scope
from deskhand.sandbox.process import require_confinement
from deskhand.sdk import Denied


def require_runnable(registry: Registry, snapshot: Snapshot, skill: Skill) -> None:
    """Refuse a skill that is off or cannot be confined, or a workflow with such a step, before any work."""
    enabled, seen, waiting = registry.enabled(snapshot), {skill.name}, [skill]
    while waiting:
        needed = waiting.pop()
        if needed.name not in enabled:
            who = skill.name if needed is skill else f"{skill.name} needs {needed.name}, which"
            consent = "" if needed.source == "builtin" else ", or waits for your consent"
            remedy = f"Switch it on in Settings, or with: deskhand skills enable {needed.name}"
            raise Denied("disabled", f"{who} is switched off{consent}. {remedy}", expected=needed.name)
        if needed.source in ("user", "agent"):
            require_confinement(needed.name)
            registry.mend(needed)
        waiting += map(snapshot.get, dependencies(needed.manifest) - seen)
        seen |= dependencies(needed.manifest)


def confirm_trial(call: Call, scope: Scope) -> None:
    """A skill on trial asks before each call."""
    lines = [f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in call.arguments.items()]
    if not scope.front.approve(Approval(f"Run {call.skill}? It is on trial.", list(map(visible, lines)))):
        scope.front.raise_if_cancelled()
        raise Denied("not_approved", f"{call.skill} is on trial, and this call was not approved.")
