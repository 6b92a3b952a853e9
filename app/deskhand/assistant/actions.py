"""Replies that run no skill: the host's own actions, and refusals."""

from itertools import groupby

from deskhand.assistant.core import Core
from deskhand.assistant.phrases import Phrases
from deskhand.events import Approval, Frontend
from deskhand.routing.query import Choice
from deskhand.sdk import Json

_NEAREST = 3


def nearest(core: Core, choice: Choice, say: Phrases) -> str:
    names = [candidate.name for candidate in choice.candidates[:_NEAREST]]
    return "\n".join(
        f"- **{say.title(name)}**: {say.description(core.registry.get(name).manifest)}" for name in names
    )


def refusal(core: Core, choice: Choice, say: Phrases) -> str:
    if choice.kind == "disabled":
        return say("disabled", skill=choice.name)
    listed = nearest(core, choice, say)
    return f"{say('unsupported')} {say('nearest')}\n\n{listed}" if listed else say("unsupported")


def buttons(choice: Choice, say: Phrases) -> list[Json]:
    return [
        {"label": say.title(candidate.name), "action": "choose", "skill": candidate.name}
        for candidate in choice.candidates[:_NEAREST]
    ]


def abilities(core: Core, say: Phrases) -> str:
    manifests = sorted(
        (core.registry.get(name).manifest for name in core.registry.enabled()),
        key=lambda m: (m.group, m.name),
    )
    groups = (
        f"- **{say.title(group)}**: {', '.join(say.title(manifest.name) for manifest in members)}"
        for group, members in groupby(manifests, key=lambda manifest: manifest.group)
    )
    return "\n".join([say("abilities"), "", *groups])


def undo(core: Core, chat: int, request: str | None, front: Frontend, say: Phrases) -> str:
    """Undo `request`, or the chat's latest change. Another chat's is undone only if the user agrees."""
    if request is None:
        requests = dict.fromkeys(entry.request for entry in core.log.entries(chat=chat, limit=1000))
        request = next((found for found in requests if core.changes.can_undo(found)), None)
        if request is None and not (
            core.changes.can_undo(None) and front.approve(Approval(say("undo_elsewhere"), []))
        ):
            return say("nothing_to_undo")
    return "\n".join(f"- {line}" for line in core.changes.undo(request))
