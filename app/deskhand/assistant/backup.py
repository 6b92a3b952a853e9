"""Everything that the user stored, as one zip file. Secrets stay in the keyring, and models in the cache."""

import os
import shutil
import sqlite3
import stat
import tempfile
import time
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

import psutil

from deskhand import paths
from deskhand.assistant.core import DATABASE
from deskhand.sdk import SkillError
from deskhand.store.database import Database


def _is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def back_up(target: Path) -> None:
    home, target = paths.home(), target.resolve()
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        draft, snapshot = Path(folder, "backup.zip"), Path(folder, "snapshot.db")
        draft.touch(mode=0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for path in sorted(home.rglob("*")):
                skipped = (
                    home / "scratch" in path.parents
                    or path.name.endswith((".db-wal", ".db-shm"))
                    or (path.parent == home and path.suffix == ".lock")
                    or path == target
                    or draft.parent in path.parents
                )
                if skipped or path.is_symlink() or not path.is_file():
                    continue
                live = path.suffix == ".db" and _is_database(path)
                if live:
                    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(snapshot)) as copy:
                        source.backup(copy)
                archive.write(snapshot if live else path, path.relative_to(home))
                snapshot.unlink(missing_ok=True)
        os.replace(draft, target)


def _in_use(database: Path) -> bool:
    for process in psutil.process_iter(["open_files"]):
        if any(file.path == str(database) for file in process.info["open_files"] or ()):
            return True
    return False


def restore(archive: Path) -> Path:
    """Replace the home folder, once every `Core` is closed. Gives the folder where the old one is kept."""
    home = paths.home()
    if _in_use(home / DATABASE):
        raise SkillError("in_use", "Close Deskhand before restoring a backup.")
    staged = Path(tempfile.mkdtemp(prefix=f"{home.name}-restoring-", dir=home.parent))
    try:
        with zipfile.ZipFile(archive) as backup:
            backup.getinfo(DATABASE)
            for entry in backup.infolist():
                # zipfile restores no modes, and a skill's own program must stay executable.
                runs = entry.is_dir() or entry.external_attr >> 16 & stat.S_IXUSR
                os.chmod(backup.extract(entry, staged), 0o700 if runs else 0o600)
        Database(staged / DATABASE).close()
        kept = home.with_name(f"{home.name}-before-{time.strftime('%Y%m%d-%H%M%S')}")
        home.rename(kept)
        staged.rename(home)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError) as error:
        raise SkillError(
            "not_a_backup", f"{archive} is not a whole Deskhand backup. Nothing was changed."
        ) from error
    finally:
        shutil.rmtree(staged, ignore_errors=True)
    return kept
