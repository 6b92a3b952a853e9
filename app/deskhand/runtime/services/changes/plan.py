"""Turning what a skill proposes into exact changes, or refusing it."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Literal

from pydantic import Field

from deskhand import paths
from deskhand.runtime.grants import may_read
from deskhand.runtime.scope import Caller
from deskhand.runtime.services.asked import Asked
from deskhand.runtime.services.changes import places
from deskhand.sdk import Denied, Json, SkillError
from deskhand.sdk.changes import split_name

MOST_OPERATIONS = 20_000
_HOLDING_CODE = ("skills", "skill-versions", "environments")

Kind = Literal["create", "copy", "move", "rename", "trash"]


class Operation(Asked):
    op: Kind
    source: str = Field(pattern=r"^[^\x00]+$")
    destination: str | None = Field(default=None, max_length=4096)
    name: str | None = None
    """The name of a created file, where the destination gives none."""


class Proposal(Asked):
    operations: list[Operation] = Field(max_length=MOST_OPERATIONS)


@dataclass(frozen=True)
class Change:
    op: Kind
    source: Path
    target: Path | None = None
    """None for the trash."""

    def as_json(self) -> Json:
        return {"op": self.op, "source": str(self.source), "path": self.target and str(self.target)}


class Planner:
    def __init__(self, caller: Caller, output: Path, operations: list[Operation]) -> None:
        self._caller, self._output, self._operations = caller, output, operations
        self._shared = Counter(operation.destination for operation in operations)
        self._names: dict[Path, Iterator[Path]] = {}
        self._taken: set[Path] = set()
        self._locate = cache(partial(places.locate, granted=caller.scope.paths))
        self._home = paths.home()

    def changes(self) -> list[Change]:
        planned = [self._plan(operation) for operation in self._operations]
        changes = [change for change in planned if change.source != change.target]
        leaving = Counter(change.source for change in changes if change.op not in ("create", "copy"))
        for change in changes:
            around = [*change.source.parents, *(change.target.parents if change.target else ())]
            if leaving[change.source] > 1 or any(folder in leaving for folder in around):
                raise SkillError("invalid_argument", f"{change.source} would be changed twice.")
        return changes

    def _plan(self, operation: Operation) -> Change:
        source = Path(operation.source) if operation.op == "create" else self._granted(operation.source)
        if operation.op == "create" and source.parent != self._caller.scratch:
            raise Denied("not_permitted", "A new file must come from the top of the scratch folder.")
        if operation.op == "trash":
            return Change("trash", source)
        target = self._target(operation, source)
        if target == source and operation.op != "copy":
            return Change(operation.op, source, source)
        if source in target.parents:
            raise SkillError("invalid_argument", f"{source} cannot go inside itself.", "destination")
        self._protect(target)
        names = self._names.setdefault(target, places.numbered(target))
        free = next(name for name in names if name not in self._taken and not os.path.lexists(name))
        self._taken.add(free)
        return Change(operation.op, source, free)

    def _granted(self, given: str) -> Path:
        """A link is taken as the link itself, so where it lies decides, and not where it leads."""
        path = Path(given)
        entry = Path(os.path.realpath(path.parent), places.checked_name(path.name))
        if not may_read(self._caller.scope, entry.parent if os.path.islink(entry) else entry):
            raise Denied("not_granted", f"{given} was neither attached, typed nor granted.")
        if not os.path.lexists(entry):
            raise SkillError("not_found", f"{given} does not exist.")
        self._protect(entry)
        return entry

    def _protect(self, path: Path) -> None:
        """Changing these could install a skill, or take away the journal that undoes it."""
        top = path.relative_to(self._home).parts[:1] if path.is_relative_to(self._home) else ()
        if self._home.is_relative_to(path) or any(
            name in _HOLDING_CODE or name.startswith("deskhand.") for name in top
        ):
            raise Denied("not_permitted", f"{path} holds Deskhand's own data, which skills cannot change.")

    def _target(self, operation: Operation, source: Path) -> Path:
        said, created = (operation.destination or "").strip(), operation.op == "create"
        name = places.checked_name(operation.name or source.name) if created else source.name
        suffix = "" if not created and source.is_dir() else split_name(name)[1]
        if not said:
            if not created:
                raise SkillError("missing_argument", "Where to, or under what name?", "destination")
            return self._output / name
        bare = "/" not in said and os.sep not in said
        if operation.op == "rename" and bare:
            return source.with_name(places.checked_name(said if split_name(said)[1] else said + suffix))
        path, is_folder = self._locate(said, self._output if created else source.parent)
        if is_folder or self._shared[operation.destination] > 1:
            return path / name
        if split_name(path.name)[1]:
            return path
        is_name = operation.op == "rename" or (created and bare)
        return path.with_name(path.name + suffix) if is_name else path / name
