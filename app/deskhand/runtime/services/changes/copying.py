"""Copying, through to the disk and without following links."""

import os
import shutil
import stat
from collections.abc import Callable
from pathlib import Path

from deskhand.sdk import Denied

_CHUNK = 4 * 2**20
# Without these, a skill could hand over a link to a file that it may not read, or a pipe that never ends.
_CAREFULLY = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)


def is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def copy_content(source: Path, target: Path, check: Callable[[], None]) -> None:
    """`check` is called between chunks, and raises to stop."""
    if source.is_symlink():
        raise Denied("not_permitted", f"{source.name} is a link, not a file.")
    with open(source, "rb", opener=lambda path, flags: os.open(path, flags | _CAREFULLY)) as reading:
        if not stat.S_ISREG(os.fstat(reading.fileno()).st_mode):
            raise Denied("not_permitted", f"{source.name} is not an ordinary file.")
        with target.open("xb") as writing:
            while chunk := reading.read(_CHUNK):
                check()
                writing.write(chunk)
            writing.flush()
            os.fsync(writing.fileno())


def copy(source: Path, target: Path, check: Callable[[], None]) -> None:
    """A file, a link or a folder, with its times and modes."""
    if source.is_symlink():
        target.symlink_to(source.readlink())
    elif source.is_dir():
        target.mkdir()
        for entry in source.iterdir():
            copy(entry, target / entry.name, check)
    else:
        copy_content(source, target, check)
    shutil.copystat(source, target, follow_symlinks=False)


def discard(temporary: Path) -> None:
    if is_folder(temporary):
        shutil.rmtree(temporary)
    else:
        temporary.unlink()
