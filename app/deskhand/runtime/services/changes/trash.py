"""The trash, as freedesktop.org lays it out.

send2trash does not say where a file went, and undo must know that before the file moves. On macOS and
Windows the same layout is kept in Deskhand's own folder.
"""

import os
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

import platformdirs

from deskhand import paths
from deskhand.runtime.services.changes.places import numbered

_LONGEST_NAME = 200
"""In bytes, leaving room for a number and the label's suffix."""


def _can(entry: Path) -> Path:
    """The trash on the same disk as the entry, so that getting there is one rename."""
    own = platformdirs.user_data_path() / "Trash" if sys.platform == "linux" else paths.home() / "trash"
    device = entry.parent.stat().st_dev
    if paths.private_folder(own).stat().st_dev == device:
        return own
    writable = [p for p in entry.parents if p.stat().st_dev == device and os.access(p, os.W_OK)]
    name = ".Trash-deskhand"
    if sys.platform != "win32":
        name = f".Trash-{os.getuid()}"
    return paths.private_folder((writable or [entry.parent])[-1] / name)


def _label_of(trashed: Path) -> Path:
    return trashed.parents[1] / "info" / f"{trashed.name}.trashinfo"


def place_for(entry: Path) -> Path:
    name = os.fsencode(entry.name)[-_LONGEST_NAME:].decode(errors="ignore")
    names = numbered(paths.private_folder(_can(entry) / "files") / (name or "file"))
    return next(path for path in names if not os.path.lexists(path) and not _label_of(path).exists())


def label(trashed: Path, original: Path) -> None:
    """What lets a file manager list the entry and put it back."""
    paths.private_folder(_label_of(trashed).parent)
    path, now = quote(os.fsencode(original)), datetime.now().isoformat(timespec="seconds")
    with _label_of(trashed).open("x", encoding="ascii") as file:
        file.write(f"[Trash Info]\nPath={path}\nDeletionDate={now}\n")


def drop_stale_label(trashed: Path) -> None:
    if not os.path.lexists(trashed):
        with suppress(OSError):
            _label_of(trashed).unlink()
