"""The one owner of the SQLite connection."""

import importlib
import pkgutil
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import sqlite_utils

from deskhand.sdk import Json, SkillError
from deskhand.store import migrations


class StoreError(SkillError):
    """The database cannot be used. Nothing in it was changed."""


def _migrations() -> sqlite_utils.Migrations:
    found = sqlite_utils.Migrations("deskhand")
    for name in _migration_names():
        found(name=name)(importlib.import_module(f"{migrations.__name__}.{name}").migrate)
    return found


def _migration_names() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(migrations.__path__))


class Database:
    """Shared by threads, one at a time, and by processes through SQLite's own locks."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        path.touch(mode=0o600)
        with self._explained():
            self._connection = sqlite3.connect(path, timeout=15, check_same_thread=False)
            self._db = sqlite_utils.Database(self._connection)
            try:
                self._migrate()
                for pragma in (
                    "journal_mode = wal",
                    "synchronous = normal",
                    "foreign_keys = 1",
                    "secure_delete = 1",
                ):
                    self._connection.execute(f"pragma {pragma}")
            except BaseException:
                self._connection.close()
                raise

    def _migrate(self) -> None:
        steps = _migrations()
        applied = {step.name for step in steps.applied(self._db)}
        if applied - set(_migration_names()):
            raise StoreError(
                "newer_database", f"{self.path} was written by a newer Deskhand. Upgrade Deskhand to open it."
            )
        if steps.pending(self._db):
            if applied:
                self.back_up(self.path.with_suffix(f".v{len(applied)}.backup"))
            with self.write() as db:
                steps.apply(db)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except sqlite3.DatabaseError as error:
            raise StoreError("database", f"Deskhand cannot use {self.path}: {error}.") from error

    @contextmanager
    def write(self) -> Iterator[sqlite_utils.Database]:
        """One transaction. It takes the write lock first, so that it waits for other processes."""
        with self._lock, self._explained():
            if self._connection.in_transaction:
                yield self._db
                return
            with self._connection:
                self._connection.execute("begin immediate")
                yield self._db

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Json]:
        with self._lock, self._explained():
            return list(self._db.query(sql, parameters))

    def back_up(self, target: Path) -> None:
        target.touch(mode=0o600)
        with self._lock, self._explained(), closing(sqlite3.connect(target)) as copy:
            self._connection.backup(copy)

    def erase_deleted(self) -> None:
        """Empty the write-ahead log, which still holds the text of deleted rows."""
        with self._lock, self._explained():
            self._connection.execute("pragma wal_checkpoint(truncate)")

    def close(self) -> None:
        with self._lock:
            self._connection.close()
