"""Bringing the index up to date with folders."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from deskhand import paths
from deskhand.calls import Call
from deskhand.documents.index import Index
from deskhand.documents.store import File, signature
from deskhand.events import Frontend, Progress
from deskhand.runtime.exchange import data_of
from deskhand.sdk import SkillError
from deskhand.sdk.reading import formats
from deskhand.sdk.reading.folders import is_hidden, walk

_INDEXED = formats.SUFFIXES - set(formats.IMAGES)
"""A folder of photographs would keep OCR busy for days."""

_NOT_THE_FILES_FAULT = ("disabled", "system", "index_damaged", "index_unusable")


def is_document(path: Path) -> bool:
    """SQLite cannot hold a name that is not valid Unicode."""
    return (
        path.suffix.lower() in _INDEXED
        and not is_hidden(path.name)
        and not re.search("[\ud800-\udfff]", str(path))
    )


def is_kept(path: Path, folders: Iterable[Path]) -> bool:
    """Whether indexing these folders takes the file in."""
    below = (path.relative_to(folder).parts for folder in folders if path.is_relative_to(folder))
    return is_document(path) and any(not any(map(is_hidden, parts)) for parts in below) and path.exists()


def scan(index: Index, folders: Iterable[Path], front: Frontend) -> tuple[dict[Path, str], dict[Path, File]]:
    """The files that wait to be indexed, smallest first, with their signatures; and those that are current.

    Files that have gone are unlinked. One that is cached only because a chat read it is in neither.
    """
    waiting, current = [], {}
    home = paths.home()
    for folder in folders:
        known = index.files(folder)
        holds_home = home.is_relative_to(folder)
        for path, stat in walk(folder):
            front.raise_if_cancelled()
            if is_document(path) and not (holds_home and path.is_relative_to(home)):
                file = known.pop(path, None)
                if file and file.signature == signature(stat) and (file.indexed or file.error):
                    current[path] = file
                else:
                    waiting.append((stat.st_size, path, signature(stat)))
        index.unlink([path for path in known if not path.is_file() or path.is_symlink()])
    return {path: signed for _, path, signed in sorted(waiting)}, current


def index_files(
    index: Index,
    waiting: dict[Path, str],
    read: Callable[[Path], Call],
    front: Frontend,
    wanted: Callable[[Path], bool],
) -> None:
    """A file that fails is recorded with the reason, and left alone until it changes."""
    for done, (path, signed) in enumerate(list(waiting.items())):
        front.raise_if_cancelled()
        front.emit(Progress(f"Indexing {path.name}", done, done + len(waiting)))
        try:
            if wanted(path) and not _add(index, path, signed):
                data_of(read(path))
                _add(index, path, signed)
        except SkillError as failure:
            if failure.code in _NOT_THE_FILES_FAULT:
                raise
            index.fail(path, signed, failure.message)
        del waiting[path]


def _add(index: Index, path: Path, signed: str) -> bool:
    file = index.files(path).get(path)
    return bool(file and file.signature == signed and file.document and index.add(file.document))
