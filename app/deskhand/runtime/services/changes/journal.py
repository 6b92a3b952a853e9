"""A batch of file changes that happens wholly or not at all, even if the process is killed.

Each step is written to the database before it is taken, and is a single system call that can be taken
back. Copies are made under a hidden name and then renamed, so a partial file never has the real one.
"""

import errno
import hashlib
import os
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from deskhand import paths
from deskhand.runtime.services.changes import copying, trash
from deskhand.store.database import Database

StepKind = Literal["mkdir", "rmdir", "temporary", "create", "move", "trash"]


@dataclass(frozen=True)
class Step:
    id: int
    kind: StepKind
    source: Path
    target: Path
    fingerprint: str


def fingerprint(path: Path) -> str:
    """Changes whenever a file, or anything in a folder, is written."""
    inside = sorted(path.rglob("*")) if copying.is_folder(path) else []
    facts = []
    for entry in (path, *inside):
        status = entry.lstat()
        written = None if copying.is_folder(entry) else (status.st_size, status.st_mtime_ns)
        facts.append((str(entry.relative_to(path)), written))
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


def _path(stored: bytes) -> Path:
    return Path(os.fsdecode(stored))


def _rename(source: Path, target: Path) -> None:
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, "something else already has that name", str(target))
    os.rename(source, target)


class Batch:
    def __init__(self, database: Database, number: int) -> None:
        self._database, self._number = database, number

    def steps(self) -> list[Step]:
        """Last first."""
        rows = self._database.query("select * from steps where batch = ? order by id desc", [self._number])
        return [
            Step(row["id"], row["kind"], _path(row["source"]), _path(row["target"]), row["fingerprint"])
            for row in rows
        ]

    def _announce(self, kind: StepKind, source: Path, target: Path, mark: str = "") -> int:
        with self._database.write() as db:
            added = db.execute(
                "insert into steps (batch, kind, source, target, fingerprint) values (?, ?, ?, ?, ?)",
                [self._number, kind, os.fsencode(source), os.fsencode(target), mark],
            )
            return added.lastrowid or 0

    def _make_folder(self, folder: Path) -> None:
        if not folder.is_dir():
            self._make_folder(folder.parent)
            self._announce("mkdir", folder, folder)
            folder.mkdir(0o700 if folder.is_relative_to(paths.home()) else 0o777)

    def remove_if_empty(self, folder: Path) -> None:
        if copying.is_folder(folder) and not any(folder.iterdir()):
            self._announce("rmdir", folder, folder)
            folder.rmdir()

    def create(self, target: Path, write: Callable[[Path], None]) -> None:
        self._make_folder(target.parent)
        temporary = target.with_name(f".deskhand-{uuid.uuid4().hex}.part")
        self._announce("temporary", temporary, temporary)
        write(temporary)
        self._announce("create", temporary, target, fingerprint(temporary))
        _rename(temporary, target)

    def move(self, source: Path, target: Path, check: Callable[[], None] = lambda: None) -> None:
        self._make_folder(target.parent)
        step = self._announce("move", source, target)
        try:
            _rename(source, target)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            # Another disk: the original goes to the trash once its copy is complete.
            self._strike(step)
            self.create(target, lambda temporary: copying.copy(source, temporary, check))
            self.trash(source)

    def trash(self, source: Path) -> None:
        target = trash.place_for(source)
        self._announce("trash", source, target)
        trash.label(target, source)
        _rename(source, target)

    def _strike(self, step: int) -> None:
        with self._database.write() as db:
            db.execute("delete from steps where id = ?", [step])

    def roll_back(self) -> None:
        """Take back the steps that were taken. This may itself be interrupted, and begun again."""
        for step in self.steps():
            _take_back(step)
            self._strike(step.id)
        self.forget()

    def commit(self) -> None:
        with self._database.write() as db:
            db.execute("update batches set state = 'done' where id = ?", [self._number])

    def forget(self) -> None:
        with self._database.write() as db:
            db.execute("delete from batches where id = ?", [self._number])


def _take_back(step: Step) -> None:
    """After a kill, days may have passed: whatever the user has touched since is left as it is."""
    with suppress(OSError):
        if step.kind == "mkdir":
            step.target.rmdir()
        elif step.kind == "rmdir":
            step.target.mkdir()
        elif step.kind == "temporary":
            copying.discard(step.target)
        elif step.kind != "create" or fingerprint(step.target) == step.fingerprint:
            _rename(step.target, step.source)
    if step.kind == "trash":
        trash.drop_stale_label(step.target)
