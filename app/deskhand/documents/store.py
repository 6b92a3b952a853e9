"""The extraction cache. All of it can be made again from the user's files, so it has no migrations."""

import json
import os
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from deskhand.sdk import SkillError

_VERSION = 2
"""Raise it when readers, passages or keywords change: the store then starts afresh."""

_SCHEMA = f"""
begin immediate;
create table if not exists documents (
    id integer primary key autoincrement, key text unique, page_count integer, passage_count integer,
    embedded integer not null default 0, encoder text);
create table if not exists files (path text primary key, signature text, document integer, error text);
create index if not exists files_by_document on files (document);
create table if not exists pages (
    document integer, number integer, text text, primary key (document, number));
create table if not exists passages (id integer primary key, page integer, text text);
create virtual table if not exists terms using fts5(keywords, content='', tokenize=ascii);
create virtual table if not exists vocabulary using fts5vocab(terms, row);
create table if not exists vectors (id integer primary key, signs blob, vector blob);
pragma user_version = {_VERSION};
commit;
"""
_REBUILDING = "The document index was damaged and is being rebuilt. Your files are untouched; ask again."
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def signature(stat: os.stat_result) -> str:
    return f"{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}"


def listed(values: Iterable[Any]) -> str:
    """A parameter for `json_each`."""
    return json.dumps(list(values))


@dataclass(frozen=True)
class File:
    signature: str
    document: int | None
    error: str | None
    indexed: bool


class Store:
    def __init__(self, path: Path | None) -> None:
        """Without a path, nothing reaches the disk."""
        self._path = path
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None

    def _connect(self) -> sqlite3.Connection:
        if self._path:
            self._path.touch(mode=0o600)
        connection = sqlite3.connect(self._path or ":memory:", timeout=30, check_same_thread=False)
        try:
            version = connection.execute("pragma user_version").fetchone()[0]
            for pragma in (
                "journal_mode = wal",
                "synchronous = normal",
                "secure_delete = 1",
                "temp_store = memory",
            ):
                connection.execute(f"pragma {pragma}")
            if version == 0:
                connection.executescript(_SCHEMA)
            if version in (0, _VERSION):
                return connection
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF not in _DAMAGED:
                connection.close()
                raise
        connection.close()
        self._discard()
        return self._connect()

    def _discard(self) -> None:
        self.close()
        for suffix in ("-wal", "-shm", "") if self._path else ():
            Path(f"{self._path}{suffix}").unlink(missing_ok=True)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                self._connection = self._connection or self._connect()
                yield self._connection
            except (sqlite3.DatabaseError, OSError) as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
                    self._discard()
                    raise SkillError("index_damaged", _REBUILDING) from error
                raise SkillError("index_unusable", f"Deskhand cannot use {self._path}: {error}.") from error

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        with self._open() as connection, connection:
            connection.execute("begin immediate")
            yield connection

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        with self._open() as connection:
            return connection.execute(sql, parameters).fetchall()

    def files(self, root: Path | None = None) -> dict[Path, File]:
        """What is known of `root`, and of the files under it."""
        prefix = os.path.join(root, "") if root else ""
        rows = self.query(
            "select path, signature, document, error, passage_count is not null from files "
            "left join documents on id = document where path = ? or path between ? and ?",
            [str(root), prefix, prefix + "\U0010ffff"],
        )
        return {Path(row[0]): File(*row[1:]) for row in rows}

    def link(self, path: Path, signed: str, key: str) -> int:
        """Record that the file now holds the content known as `key`. Gives that document's id."""
        with self.write() as db:
            db.execute("insert or ignore into documents (key) values (?)", [key])
            document: int = db.execute("select id from documents where key = ?", [key]).fetchone()[0]
            db.execute("insert or replace into files values (?, ?, ?, null)", [str(path), signed, document])
        return document

    def fail(self, path: Path, signed: str, error: str) -> None:
        with self.write() as db:
            db.execute("insert or replace into files values (?, ?, null, ?)", [str(path), signed, error])

    def unlink(self, paths: Iterable[Path]) -> None:
        with self.write() as db:
            db.executemany("delete from files where path = ?", ([str(path)] for path in paths))

    def keep(self, document: int, page_count: int, pages: dict[int, str]) -> None:
        with self.write() as db:
            if db.execute(
                "update documents set page_count = ? where id = ?", [page_count, document]
            ).rowcount:
                db.executemany(
                    "insert or ignore into pages values (?, ?, ?)", ((document, *p) for p in pages.items())
                )

    def pages(self, document: int) -> tuple[int | None, dict[int, str]]:
        """The document's page count, and those of its pages that have been read."""
        count = self.query("select page_count from documents where id = ?", [document])
        pages = self.query("select number, text from pages where document = ? order by number", [document])
        return count[0][0] if count else None, dict(pages)

    def erase_unlinked(self, unindex: Callable[[sqlite3.Connection, list[int]], None]) -> None:
        """Remove the documents that no file holds any longer, leaving none of their text on the disk."""
        with self.write() as db:
            rows = db.execute(
                "select id from documents where not exists (select 1 from files where document = id)"
            )
            if not (gone := [row[0] for row in rows]):
                return
            unindex(db, gone)
            db.executemany("delete from pages where document = ?", zip(gone))
            db.executemany("delete from documents where id = ?", zip(gone))
        self.query("pragma wal_checkpoint(truncate)")

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = None
