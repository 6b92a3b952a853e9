"""Scratch folders. What is in one was made by a skill, so nothing here trusts its modes or its depth."""

import math
import os
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path

import psutil

from deskhand import paths

MAX_ENTRIES = 50_000


def _root() -> Path:
    # Not the system's temporary folder: that may be in memory, and a grant of it would show other calls.
    return paths.private_folder(paths.home() / "scratch")


def make() -> Path:
    return Path(tempfile.mkdtemp(prefix=f"{os.getpid()}-", dir=_root()))


def size(folder: Path) -> float:
    """In bytes; infinite if it has too many entries, or some that cannot be measured."""
    total, entries, waiting = 0, 0, [str(folder)]
    while waiting:
        try:
            with os.scandir(waiting.pop()) as listing:
                for entry in listing:
                    if (entries := entries + 1) > MAX_ENTRIES:
                        return math.inf
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
                    with suppress(FileNotFoundError):
                        total += entry.stat(follow_symlinks=False).st_size
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return math.inf
    return total


def remove(folder: Path) -> None:
    """Unlike `shutil.rmtree`, this copes with closed folders and, by moving each to the top, any depth."""
    waiting = [folder]
    with suppress(OSError):
        while waiting:
            current = waiting.pop()
            for entry in list(os.scandir(current)):
                if entry.is_dir(follow_symlinks=False):
                    os.chmod(entry, 0o700)
                    waiting.append(Path(entry).rename(folder / uuid.uuid4().hex))
                else:
                    os.unlink(entry)
            if current != folder:
                current.rmdir()
        folder.rmdir()


def remove_abandoned() -> None:
    """Remove the folders of hosts that died."""
    for folder in _root().iterdir():
        host = folder.name.partition("-")[0]
        if host.isdecimal() and not psutil.pid_exists(int(host)):
            remove(folder)
