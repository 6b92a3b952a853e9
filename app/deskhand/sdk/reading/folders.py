"""The files that a person sees in a folder."""

import os
from collections.abc import Iterator
from pathlib import Path


def is_hidden(name: str) -> bool:
    """Dot files, Office's lock files, and the folders that programming tools fill."""
    return name.startswith((".", "~$")) or name in ("node_modules", "__pycache__")


def walk(folder: Path) -> Iterator[tuple[Path, os.stat_result]]:
    """Links are not followed, since they may lead out of what the user granted."""
    waiting = [str(folder)]
    while waiting:
        try:
            entries = [entry for entry in os.scandir(waiting.pop()) if not is_hidden(entry.name)]
        except OSError:
            continue
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                waiting.append(entry.path)
            elif entry.is_file(follow_symlinks=False):
                try:
                    yield Path(entry.path), entry.stat()
                except OSError:
                    continue
