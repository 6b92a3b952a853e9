"""The one owner of the SQLite connection."""

import importlib
import pkgutil
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deskhand.sdk import Json, SkillError
from deskhand.store import migrations

if TYPE_CHECKING:
    import sqlite_utils


_PATIENCE = 15


class StoreError(SkillError):
    """The database cannot be used. Nothing in it was changed."""


def _migration_names() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(migrations.__path__))


def _rows(cursor: sqlite3.Cursor) -> list[Json]:
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor]


class Database:
    """Shared by threads, one at a time, and by processes through SQLite's own locks."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        path.touch(mode=0o600)
        with self._explained():
            self._connection = sqlite3.connect(path, timeout=_PATIENCE, check_same_thread=False)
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

    @cached_property
    def _db(self) -> "sqlite_utils.Database":
        """Made on the first write: importing sqlite-utils brings numpy, which would delay the window."""
        import sqlite_utils

        with self._lock:
            return sqlite_utils.Database(self._connection)

    def _migrate(self) -> None:
        names = _migration_names()
        begun = self.query("select 1 from sqlite_master where name = '_sqlite_migrations'")
        applied = (
            {row["name"] for row in self.query("select name from _sqlite_migrations")} if begun else set()
        )
        if applied - set(names):
            raise StoreError(
                "newer_database", f"{self.path} was written by a newer Deskhand. Upgrade Deskhand to open it."
            )
        if applied == set(names):
            return
        from sqlite_utils import Migrations

        if applied:
            self.back_up(self.path.with_suffix(f".v{len(applied)}.backup"))
        steps = Migrations("deskhand")
        for name in names:
            steps(name=name)(importlib.import_module(f"{migrations.__name__}.{name}").migrate)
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
    def write(self) -> Iterator["sqlite_utils.Database"]:
        """One transaction. It takes the write lock first, so that it waits for other processes."""
        db = self._db
        with self._lock, self._explained():
            if self._connection.in_transaction:
                yield db
                return
            with self._connection:
                self._connection.execute("begin immediate")
                yield db

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Json]:
        """It sees this thread's own transaction, and does not wait for another thread's."""
        with self._explained():
            if self._lock.acquire(blocking=False):
                try:
                    return _rows(self._connection.execute(sql, parameters))
                finally:
                    self._lock.release()
            with closing(sqlite3.connect(self.path, timeout=_PATIENCE)) as reader:
                return _rows(reader.execute(sql, parameters))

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
