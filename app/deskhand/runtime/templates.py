"""Rendering a skill's `reply`. Jinja's sandbox guards attributes, but neither time nor memory."""

from pathlib import Path

from deskhand.calls import Call
from deskhand.registry.manifest import Manifest, Skill
from deskhand.runtime.exchange import data_of
from deskhand.runtime.runner import Runner
from deskhand.runtime.scope import Scope
from deskhand.sdk import Json
from deskhand.sdk.expressions import render

_RENDERER = Skill(
    Manifest(name="render_reply", version="1", description="Renders a reply.", parameters={}, timeout=10),
    Path(__file__).parent / "renderer",
    "builtin",
)


def values_of(skill: Skill, call: Call, context: Json) -> Json:
    """What the `reply` of a call that succeeded may name."""
    assert call.envelope
    declared = {name: context.get(name) for name in ("language", *skill.manifest.context)}
    return {"data": call.envelope.data, **call.arguments, **call.data, "context": declared}


def reply(runner: Runner, skill: Skill, values: Json) -> str:
    """A built-in skill's template is rendered here. Any other is code like its executor, and is confined."""
    template = skill.manifest.reply or ""
    if skill.source == "builtin":
        return render(template, values)
    return str(
        data_of(runner.run(_RENDERER, {"template": template, "values": values}, Scope(), logged=False))
    )
