"""The skills that live in folders: noticing edits, and keeping the last good version of each in use."""

import os
import time
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from deskhand import paths
from deskhand.registry import copies
from deskhand.registry.loading import EXAMPLES, MANIFEST, ManifestError, load_skill
from deskhand.registry.manifest import Manifest, Skill
from deskhand.sdk import SkillError
from deskhand.store.database import Database

KEPT_VERSIONS = 10
_BUILT_IN = "builtin"
_NAMES = "select json_extract(manifest, '$.name') from skill_versions"
_VERSIONS = "select folder, revision, source, manifest from skill_versions"


def user_root() -> Path:
    return paths.home() / "skills"


@dataclass(frozen=True)
class Version:
    id: str
    version: str
    added: float
    live: bool


@dataclass(frozen=True)
class State:
    """What is known of a folder. It is stored, so that a start reads only the folders that changed."""

    folder: str
    """`builtin/NAME` or `user/NAME`, which stays true when the home folder moves."""

    stamp: str = ""
    seen: str = ""
    """The revision that the folder holds."""

    live: str | None = None
    """The revision that runs: an earlier one, after a broken edit or a rollback."""

    problem: str | None = None

    @property
    def path(self) -> Path:
        root, _, name = self.folder.partition("/")
        return (paths.bundled("skills") if root == _BUILT_IN else user_root()) / name


class Folders:
    def __init__(self, database: Database, gone: Callable[[str], None]) -> None:
        """`gone` is given each name that only a folder which no longer exists has had."""
        self._database, self._gone = database, gone
        self._loaded: dict[tuple[str, str], Skill] = {}

    def scan(self) -> list[State]:
        """Built-in folders first. Only those whose files changed are read."""
        known = {row[0]: State(*row) for row in self._rows("select * from skill_folders")}
        stamps, kept = _stamps(), set(os.listdir(copies.root()))
        if known.keys() - stamps.keys():  # a folder that is being replaced is gone for a moment
            time.sleep(copies.QUIET_SECONDS)
            with self._database.write():  # an installation holds this lock for that moment
                stamps = _stamps()
        states, changed, added = [], [], []
        for key, (path, stamp) in stamps.items():
            state = known.pop(key, None) or State(key)
            if state.live and state.live not in kept and not key.startswith(_BUILT_IN):
                state = State(key)
            if state.stamp != stamp:
                read, skill = self._read(state, Path(path), stamp)
                changed += [read] if read != state else []
                added += [(key, skill)] if skill else []
                state = read
            states.append(state)
        if changed:
            self._save(changed, added)
        for key in known:
            self._forget(key)
        return states

    def skills(self, states: list[State]) -> dict[str, Skill]:
        """The live version of each folder that has one."""
        wanted = {(state.folder, state.live) for state in states if state.live}
        self._loaded = {key: skill for key, skill in self._loaded.items() if key in wanted}
        if missing := wanted - self._loaded.keys():
            rows = self._rows(f"{_VERSIONS} where revision in (select live from skill_folders)")
            self._loaded |= _skills([row for row in rows if row[:2] in missing])
        return {key: skill for (key, _), skill in self._loaded.items()}

    def earlier(self, folder: Path) -> list[Skill]:
        """Newest first, and the live one among them."""
        rows = self._rows(f"{_VERSIONS} where folder = ? order by added desc", _user_key(folder))
        return list(_skills(rows).values())

    def versions(self, folder: Path, live: str) -> list[Version]:
        """Newest first."""
        rows = self._rows(
            "select revision, version, added from skill_versions where folder = ? order by added desc",
            _user_key(folder),
        )
        return [
            Version(revision, version, float(added), revision == live) for revision, version, added in rows
        ]

    def choose(self, folder: Path, revision: str) -> None:
        """It stays in use until the folder's content next changes."""
        with self._database.write() as db:
            db.execute("update skill_folders set live = ? where folder = ?", [revision, _user_key(folder)])

    def _forget(self, key: str) -> None:
        with self._database.write() as db:
            names = set(self._rows(f"{_NAMES} where folder = ?", key))
            self._drop(key, keeping=0)
            for (name,) in names - set(self._rows(_NAMES)):
                self._gone(name)
            db.execute("delete from skill_folders where folder = ?", [key])

    def _rows(self, sql: str, *parameters: str) -> list[tuple[str, ...]]:
        return [tuple(row.values()) for row in self._database.query(sql, parameters)]

    def _read(self, state: State, path: Path, stamp: str) -> tuple[State, Skill | None]:
        """The folder's new state, and its new version if that is good."""
        state = replace(state, stamp=stamp)
        try:
            if state.folder.startswith(_BUILT_IN):
                skill = replace(load_skill(path, _BUILT_IN), revision=stamp)
                return State(state.folder, stamp, stamp, stamp), skill
            with copies.staged(path) as (copy, revision, stamp):
                if revision == state.seen:
                    return replace(state, stamp=stamp), None
                state = replace(state, stamp=stamp, seen=revision)
                skill = replace(load_skill(copy, "user"), revision=revision)
                copies.keep(copy, revision)
                return replace(state, live=revision, problem=None), skill
        except ManifestError as error:
            return replace(state, seen="", problem=error.message), None
        except OSError as error:
            return replace(state, stamp="", seen="", problem=f"it cannot be read: {error.strerror}"), None

    def _save(self, states: list[State], added: list[tuple[str, Skill]]) -> None:
        with self._database.write() as db:
            for state in states:
                db.execute("insert or replace into skill_folders values (?, ?, ?, ?, ?)", astuple(state))
            for key, skill in added:
                manifest = skill.manifest.model_dump_json(exclude_defaults=True)
                db.execute(
                    "insert or replace into skill_versions values (?, ?, ?, ?, ?, ?)",
                    [key, skill.revision, skill.source, skill.manifest.version, manifest, time.time()],
                )
                self._drop(key, keeping=1 if skill.source == _BUILT_IN else KEPT_VERSIONS)
            copies.sweep({revision for (revision,) in self._rows("select revision from skill_versions")})

    def _drop(self, key: str, keeping: int) -> None:
        """Forget all but a folder's newest versions."""
        rows = self._rows("select revision from skill_versions where folder = ? order by added desc", key)
        with self._database.write() as db:
            for (revision,) in rows[keeping:]:
                db.execute("delete from skill_versions where folder = ? and revision = ?", [key, revision])
                copies.release(revision)


def _skills(rows: list[tuple[str, ...]]) -> dict[tuple[str, str], Skill]:
    roots, kept = {_BUILT_IN: paths.bundled("skills"), "user": user_root()}, copies.root()
    found = {}
    for key, revision, source, manifest in rows:
        root, _, name = key.partition("/")
        origin = roots[root] / name
        folder = origin if root == _BUILT_IN else kept / revision
        found[key, revision] = Skill(Manifest.model_validate_json(manifest), folder, source, origin, revision)
    return found


def _user_key(folder: Path) -> str:
    return f"user/{folder.name}"


def _stamps() -> dict[str, tuple[str, str]]:
    """Each folder's path and stamp, by its key."""
    found = {}
    for entry in _entries(paths.bundled("skills")):
        files = [f"{entry.path}/{name}" for name in (MANIFEST, EXAMPLES)]
        if os.path.exists(files[0]):
            about = [(file, os.stat(file)) for file in files if os.path.exists(file)]
            listing = [(file, s.st_size, 0, s.st_mtime_ns, s.st_ctime_ns) for file, s in about]
            found[f"{_BUILT_IN}/{entry.name}"] = entry.path, copies.stamp(listing)
    for entry in _entries(user_root()):
        try:
            stamp = copies.stamp(copies.listing(entry.path))
        except (OSError, SkillError):
            stamp = "unreadable"  # reading it says why
        found[f"user/{entry.name}"] = entry.path, stamp
    return found


def _entries(root: Path) -> list[os.DirEntry[str]]:
    if not root.is_dir():
        return []
    with os.scandir(root) as entries:
        # A name that is not printable may not be UTF-8 either, and then the database could not hold it.
        found = [e for e in entries if e.name[0] not in "._" and e.name.isprintable() and os.path.isdir(e)]
    return sorted(found, key=lambda entry: entry.name)
