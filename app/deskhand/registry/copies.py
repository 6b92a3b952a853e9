"""Calls run from a copy of a skill's folder, named by its content, so that no edit reaches a running one."""

import hashlib
import os
import shutil
import stat
import tempfile
import time
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from deskhand import paths
from deskhand.registry.yamlfile import ManifestError

MAX_FILES = 10_000
MAX_MB = 200

QUIET_SECONDS = 0.05
"""An edit counts once its folder has been still for this long: editors and `git pull` write file by file."""

_TRIES = 10
_GRACE_SECONDS = 86_400
"""No call runs for this long, so none loses its copy."""

Listing = list[tuple[str, int, int, int, int]]
"""Each file's relative path, size, mode and two times."""


def root() -> Path:
    return paths.private_folder(paths.home() / "skill-versions")


def listing(folder: str) -> Listing:
    """A skill's files. Hidden ones are no part of it, nor is what a link leads to outside it."""
    found: Listing = []
    waiting, size, seen = [""], 0, 0
    while waiting:
        inside = waiting.pop()
        with os.scandir(f"{folder}/{inside}") as entries:
            for entry in entries:
                name = entry.name
                if name[0] == "." or name[-1] == "~" or name == "__pycache__":
                    continue
                seen += 1
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(f"{inside}{name}/")
                elif entry.is_file() and not (entry.is_symlink() and _leaves(entry.path, folder)):
                    about = entry.stat()
                    size += about.st_size
                    found.append(
                        (inside + name, about.st_size, about.st_mode, about.st_mtime_ns, about.st_ctime_ns)
                    )
                if seen > MAX_FILES or size > MAX_MB << 20:
                    raise ManifestError(f"a skill may have {MAX_FILES:,} files and {MAX_MB} MB")
    return sorted(found)


def _leaves(link: str, folder: str) -> bool:
    return not Path(link).resolve().is_relative_to(Path(folder).resolve())


def stamp(files: Listing) -> str:
    """Changes whenever a file does, and costs no reading."""
    return hashlib.blake2b(ascii(files).encode(), digest_size=12).hexdigest()


@contextmanager
def staged(folder: Path) -> Iterator[tuple[Path, str, str]]:
    """A copy of the folder as it was at one moment, with its revision and the folder's stamp."""
    with tempfile.TemporaryDirectory(prefix=".", dir=root()) as temporary:
        for attempt in range(_TRIES):
            copy = Path(temporary, str(attempt))
            try:
                files = listing(str(folder))
                if any(abs(time.time() - max(file[3:]) / 1e9) < QUIET_SECONDS for file in files):
                    time.sleep(QUIET_SECONDS)
                revision = _copy(folder, files, copy)
                still = listing(str(folder)) == files
            except FileNotFoundError:
                continue
            if still:
                yield copy, revision, stamp(files)
                return
    raise BlockingIOError(0, "it is still being written")


def _copy(folder: Path, files: Listing, copy: Path) -> str:
    copy.mkdir()
    for name, _, mode, *_times in files:
        target = copy / name
        target.parent.mkdir(parents=True, exist_ok=True)
        target.touch(0o700 if mode & stat.S_IXUSR else 0o600)
        shutil.copyfile(folder / name, target)
    return revision_of(copy)


def revision_of(copy: Path) -> str:
    digest = hashlib.sha256()
    for name, size, mode, *_times in listing(str(copy)):
        digest.update(ascii((name, size, mode & stat.S_IXUSR)).encode())
        digest.update((copy / name).read_bytes())
    return digest.hexdigest()[:16]


def drop_if_damaged(revision: str) -> bool:
    """A power cut can leave a copy's files short. Gives whether the copy is gone."""
    with suppress(FileNotFoundError):
        if revision_of(root() / revision) == revision:
            return False
    shutil.rmtree(root() / revision, ignore_errors=True)
    return True


def keep(copy: Path, revision: str) -> None:
    kept = root() / revision
    try:
        copy.rename(kept)
    except OSError:
        if not kept.is_dir():  # else the same content is there already
            raise
        release(revision)


def release(revision: str) -> None:
    """Start the time for which a copy outlasts its version."""
    with suppress(OSError):
        os.utime(root() / revision)


def sweep(wanted: Container[str]) -> None:
    for copy in root().iterdir():
        with suppress(OSError):
            if copy.name not in wanted and copy.stat().st_mtime < time.time() - _GRACE_SECONDS:
                shutil.rmtree(copy)
