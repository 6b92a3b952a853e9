"""The `notes`, `reminders` and `remember` services."""

import time
from dataclasses import asdict
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints

from deskhand.runtime.scope import Caller
from deskhand.runtime.services.approval import confirm
from deskhand.runtime.services.asked import Asked, parse
from deskhand.sdk import Denied, Json, SkillError
from deskhand.store.notes import Notes
from deskhand.store.reminders import Reminders, Repeat
from deskhand.store.settings import Settings

LONGEST_NOTE = 1_000_000
_SNOOZABLE_SECONDS = 24 * 3600
_YEAR_3000 = 32_503_680_000


class _NoteRequest(Asked):
    do: Literal["list", "add", "replace", "delete"]
    text: Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_NOTE)] = ""
    ids: list[int] = Field(default=[])


class _ReminderRequest(Asked):
    do: Literal["list", "add", "cancel", "snooze"]
    text: str = Field(default="", max_length=2000)
    due: float = Field(default=0, gt=0, lt=_YEAR_3000)
    repeat: Repeat | None = None
    ids: list[int] = Field(default=[])


class _Remembered(Asked):
    field: Literal["home_city"]
    """The host itself goes by the other fields: setting one could widen what skills may reach."""

    value: str = Field(max_length=100)


def serve_notes(notes: Notes, caller: Caller, asked: Json) -> Any:
    caller.require("notes")
    wanted = parse(_NoteRequest, asked)
    if wanted.do == "list":
        return [asdict(note) for note in notes.all()]
    if wanted.do == "delete":
        doomed = [note for note in notes.all() if note.id in wanted.ids]
        confirm(caller, "Delete for good?", "永久删除吗？", [note.text[:300] for note in doomed])
        for note in doomed:
            notes.delete(note.id)
        return None
    if not wanted.text:
        raise SkillError("missing_argument", "What should the note say?", "text")
    if wanted.do == "add":
        return asdict(notes.add(wanted.text))
    old = next((note for note in notes.all() if [note.id] == wanted.ids), None)
    if not old:
        raise SkillError("not_found", "That note no longer exists.")
    confirm(
        caller, "Replace this note?", "替换这条笔记吗？", [f"− {old.text[:300]}", f"+ {wanted.text[:300]}"]
    )
    return asdict(notes.replace(old.id, wanted.text))


def serve_reminders(reminders: Reminders, caller: Caller, asked: Json) -> Any:
    caller.require("reminders")
    wanted = parse(_ReminderRequest, asked)
    waiting, fired = reminders.waiting(), reminders.fired_since(time.time() - _SNOOZABLE_SECONDS)
    if wanted.do == "list":
        return {"waiting": [asdict(one) for one in waiting], "fired": [asdict(one) for one in fired]}
    chosen = {one.id: one for one in waiting + fired if one.id in wanted.ids}
    if wanted.do == "cancel":
        if len(chosen) > 1:
            confirm(
                caller, "Cancel these reminders?", "取消这些提醒吗？", [one.text for one in chosen.values()]
            )
        for reminder in chosen:
            reminders.cancel(reminder)
        return None
    if not wanted.due:
        raise SkillError("missing_argument", "When should it go off?", "when")
    if wanted.do == "add":
        zone = caller.scope.context.get("timezone", "UTC")
        added = reminders.add(wanted.text, wanted.due, wanted.repeat, zone)
        caller.meta["added"] = {"reminder": added.id}
        for old in waiting:
            if old.id == caller.scope.superseded.get("reminder"):
                reminders.cancel(old.id)
                caller.meta["replaced"] = True
        return asdict(added)
    for reminder in chosen:
        reminders.snooze(reminder, wanted.due)
    return None


def remember(settings: Settings, caller: Caller, asked: Json) -> None:
    """Store a context field for every later request. No permission covers that, so no stranger may."""
    wanted = parse(_Remembered, asked)
    if caller.skill.source != "builtin":
        raise Denied("not_permitted", f"{caller.skill.name} cannot change {wanted.field}.")
    settings.set(f"context.{wanted.field}", wanted.value)
