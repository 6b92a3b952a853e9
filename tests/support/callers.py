"""Asking a host service directly, as a skill's process would."""

from deskhand.calls import Call
from deskhand.events import Frontend
from deskhand.registry.manifest import Manifest, Skill
from deskhand.runtime.scope import Caller, Scope


def caller_for(scratch, permissions, *, declares=(), **scope):
    """`declares` names the manifest's context fields. By default the user approves everything."""
    scratch.mkdir(exist_ok=True)
    manifest = Manifest(
        name="probe",
        version="1",
        description="A probe.",
        parameters={},
        permissions=permissions,
        context=declares,
    )
    scope = Scope(**{"front": Frontend(approve=lambda approval: True)} | scope)
    return Caller(Skill(manifest, scratch, "user"), Call("probe", {}, scope.request), scope, scratch, None)


def answering(answer):
    """A front end that gives this answer to every approval, and the list of those that it was shown."""
    shown = []
    return Frontend(approve=lambda approval: shown.append(approval) or answer), shown


def files_holding(text, *folders):
    return [
        p for folder in folders for p in folder.rglob("*") if p.is_file() and text.encode() in p.read_bytes()
    ]
