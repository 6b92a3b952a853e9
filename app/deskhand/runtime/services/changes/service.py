"""A skill proposes; the host previews, applies and undoes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from deskhand.events import Frontend, Progress
from deskhand.runtime.scope import Caller
from deskhand.runtime.services.approval import confirm
from deskhand.runtime.services.asked import parse
from deskhand.runtime.services.changes import copying, trash
from deskhand.runtime.services.changes.journal import Batch, Step, fingerprint
from deskhand.runtime.services.changes.plan import Change, Planner, Proposal
from deskhand.sdk import Json, SkillError
from deskhand.store.database import Database
from deskhand.store.settings import Settings

_WAIT_SECONDS = 20
_PROGRESS_EVERY = 50
_VERBS = {
    "create": ("Create", "新建"),
    "copy": ("Copy", "复制"),
    "move": ("Move", "移动"),
    "rename": ("Rename", "重命名"),
    "trash": ("Trash", "放入回收站"),
}


class Changes:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings
        # The system frees this lock when its process dies: an open batch found under it was abandoned.
        self._lock = FileLock(database.path.with_suffix(".changes.lock"), mode=0o600)
        with suppress(Timeout), self._lock.acquire(timeout=0):
            self._recover()

    def serve(self, caller: Caller, asked: Json) -> list[Json]:
        caller.require("file_changes")
        output, front = self._settings.output_folder, caller.scope.front
        changes = Planner(caller, output, parse(Proposal, asked).operations).changes()
        if not changes:
            return []
        if not all(c.op == "create" and c.target and c.target.is_relative_to(output) for c in changes):
            chinese = caller.scope.context.get("language") == "zh"
            confirm(
                caller, "Make these changes?", "进行这些更改吗？", (_preview(c, chinese) for c in changes)
            )
        with self._batch(caller.scope.request) as batch:
            for done, change in enumerate(changes):
                if done % _PROGRESS_EVERY == 1:
                    front.emit(Progress("Changing files", done, len(changes)))
                _apply(change, batch, front)
            batch.commit()
        caller.meta["changed"] = True
        caller.meta.setdefault("made", []).extend(str(change.target) for change in changes if change.target)
        return [change.as_json() for change in changes]

    def can_undo(self, request: str | None = None) -> bool:
        return bool(self._done(request))

    def undo(self, request: str | None = None) -> list[str]:
        """Reverse all that a request changed, by default the latest that changed anything."""
        with self._batch("") as reversal:
            batches = self._done(request)
            if not batches:
                raise SkillError("nothing_to_undo", "There are no file changes to undo.")
            steps = [step for batch in batches for step in batch.steps()]
            lines = [line for step in steps if (line := _reverse(step, reversal))]
            with self._database.write():
                for batch in (*batches, reversal):
                    batch.forget()
        for step in steps:
            if step.kind == "trash":
                trash.drop_stale_label(step.target)
        return lines

    def _done(self, request: str | None) -> list[Batch]:
        """Last first."""
        rows = self._database.query(
            """select id from batches where state = 'done' and request = coalesce(
                ?, (select request from batches where state = 'done' order by id desc limit 1))
            order by id desc""",
            [request],
        )
        return [Batch(self._database, row["id"]) for row in rows]

    def _recover(self) -> None:
        for row in self._database.query("select id from batches where state = 'open' order by id desc"):
            Batch(self._database, row["id"]).roll_back()

    @contextmanager
    def _batch(self, request: str) -> Iterator[Batch]:
        """A batch that is rolled back unless it is committed or forgotten."""
        try:
            with self._lock.acquire(timeout=_WAIT_SECONDS):
                self._recover()
                with self._database.write() as db:
                    added = db.execute("insert into batches (request, state) values (?, 'open')", [request])
                try:
                    yield Batch(self._database, added.lastrowid or 0)
                finally:
                    self._recover()
        except Timeout as error:
            raise SkillError("busy", "Another request is still changing files. Try again soon.") from error
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise SkillError("file_change", f"Nothing was changed. {where}{error.strerror}.") from error


def _preview(change: Change, chinese: bool) -> str:
    ends = [change.target] if change.op == "create" else [change.source, change.target]
    return f"{_VERBS[change.op][chinese]} " + " → ".join(str(end) for end in ends if end)


def _apply(change: Change, batch: Batch, front: Frontend) -> None:
    source, check = change.source, front.raise_if_cancelled
    check()
    if change.target is None:
        batch.trash(source)
    elif change.op in ("move", "rename"):
        batch.move(source, change.target, check)
    else:
        write = copying.copy_content if change.op == "create" else copying.copy
        batch.create(change.target, lambda temporary: write(source, temporary, check))


def _reverse(step: Step, reversal: Batch) -> str | None:
    """A moved file goes back with whatever edits it has had; a made one leaves only if it has had none."""
    if step.kind == "mkdir":
        reversal.remove_if_empty(step.target)
    if step.kind in ("mkdir", "temporary"):
        return None
    if not os.path.lexists(step.target):
        return f"{step.target} is no longer there, so it was left out."
    if step.kind == "create":
        if fingerprint(step.target) != step.fingerprint:
            raise SkillError("edited_since", f"Nothing was undone: {step.target} has been edited since.")
        reversal.trash(step.target)
        return f"Put {step.target} in the trash."
    if os.path.lexists(step.source):
        raise SkillError("edited_since", f"Nothing was undone: there is a newer file at {step.source}.")
    reversal.move(step.target, step.source)
    return f"Put {step.source} back."
