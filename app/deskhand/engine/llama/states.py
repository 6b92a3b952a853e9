"""The states of prompt prefixes on disk. Those that went unused the longest make way."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import llama_cpp

from deskhand.engine.llama.context import Context

LIMIT_BYTES = 1_400_000_000
"""One more state may be written before others are removed, and all must stay under 1.5 GB."""

_SEAL = b"whole state"
"""Ends each file. llama.cpp aborts the process on one that a power cut has left short."""


class States:
    def __init__(self, folder: Path, model_key: str, limit: int = LIMIT_BYTES) -> None:
        self._folder = folder
        self._model_key = model_key
        self._limit = limit

    def touch(self, tokens: Sequence[int]) -> bool:
        """Mark a state as used; False if it is not here, or not whole."""
        with suppress(OSError), self._path(tokens).open("rb") as file:
            file.seek(-len(_SEAL), os.SEEK_END)
            os.utime(file.name)
            return file.read() == _SEAL
        return False

    def restore(self, context: Context, tokens: Sequence[int]) -> bool:
        return self.touch(tokens) and context.load(self._path(tokens), len(tokens))

    def save(self, context: Context) -> None:
        """A full disk costs only speed."""
        path = self._path(context.tokens)
        partial = path.with_suffix(f".{os.getpid()}")
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            if context.save(partial):
                with partial.open("ab") as file:
                    file.write(_SEAL)
                partial.replace(path)
            partial.unlink(missing_ok=True)
            self._trim()

    def _trim(self) -> None:
        held = 0
        for path in sorted(self._folder.iterdir(), key=lambda path: -path.stat().st_mtime_ns):
            held += path.stat().st_size
            if held > self._limit:
                path.unlink()

    def _path(self, tokens: Sequence[int]) -> Path:
        identity = f"{self._model_key} {llama_cpp.__version__} {list(tokens)}"
        return self._folder / f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}.state"
