"""What routing has worked out, kept by its content. All of it can be worked out again."""

import hashlib
import os
import sqlite3
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deskhand import paths

Floats = NDArray[np.float32]
Arrays = dict[str, NDArray[Any]]

_KEPT_FITS = 6
_KEYS_AT_ONCE = 900


def digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=12).hexdigest()


def folder(private: bool) -> Path:
    """Whatever comes from the user's own words is `private`, and stays out of the shared cache."""
    return paths.private_folder((paths.home() if private else paths.cache()) / "routing")


class Shelf:
    """Bytes by key, on disk. Past `limit` entries, the oldest go."""

    def __init__(self, name: str, limit: int, *, private: bool = False) -> None:
        self._path = folder(private) / f"{name}.db"
        self._limit = limit

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        """A cache that cannot be used acts as an empty one, and a damaged one starts afresh."""
        try:
            with closing(sqlite3.connect(self._path, timeout=15)) as connection, connection:
                with suppress(sqlite3.DatabaseError):
                    connection.execute("pragma synchronous = off")
                    connection.execute("create table if not exists shelf (key text primary key, value blob)")
                yield connection
        except sqlite3.OperationalError:
            pass
        except sqlite3.DatabaseError:
            self._path.unlink(missing_ok=True)

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        if keys and self._path.exists():
            with self._open() as connection:
                for start in range(0, len(keys), _KEYS_AT_ONCE):
                    part = keys[start : start + _KEYS_AT_ONCE]
                    marks = ",".join("?" * len(part))
                    found.update(connection.execute(f"select * from shelf where key in ({marks})", part))
        return found

    def put(self, entries: Mapping[str, bytes]) -> None:
        with suppress(OSError):
            paths.private_folder(self._path.parent)
            self._path.touch(mode=0o600)
            with self._open() as connection:
                connection.executemany("insert or replace into shelf values (?, ?)", entries.items())
                connection.execute(
                    "delete from shelf where rowid <= (select max(rowid) from shelf) - ?", [self._limit]
                )


def pack(vector: Floats) -> bytes:
    return vector.astype(np.float16).tobytes()


def unpack(vectors: Sequence[bytes]) -> Floats:
    return np.frombuffer(b"".join(vectors), np.float16).reshape(len(vectors), -1).astype(np.float32)


def fitted(kind: str, key: str, fit: Callable[[], Arrays], *, private: bool) -> Arrays:
    """The arrays that `fit` gives, from disk if it has given them before. The latest few are kept."""
    path = folder(private) / f"{kind}-{key}.npz"
    with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), path.open("rb") as file:
        arrays = dict(np.load(file))
        path.touch()
        return arrays
    arrays = fit()
    with suppress(OSError):
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=f"{kind}-", delete=False) as partial:
            np.savez(partial, allow_pickle=False, **arrays)
        os.replace(partial.name, path)
        for old in sorted(path.parent.glob(f"{kind}-*"), key=os.path.getmtime)[:-_KEPT_FITS]:
            old.unlink()
    return arrays
