"""Running pip, npm and git, which fetch a skill's parts. None is let run what it fetches."""

import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from shutil import which

import psutil

from deskhand.events import Frontend
from deskhand.sdk import SkillError
from deskhand.store.masking import mask_text

LONGEST_SECONDS = 600
_LOOK_SECONDS = 0.25


def fetch(
    what: str,
    command: Sequence[str],
    environment: Mapping[str, str],
    folder: Path,
    most_mb: int,
    front: Frontend,
) -> None:
    """Run a command in `folder`, which it may fill up to `most_mb`."""
    if not (program := which(command[0])):
        raise SkillError("no_program", f"{what} needs {command[0]}, which is not installed.")
    deadline = time.monotonic() + LONGEST_SECONDS
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            [program, *command[1:]],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=output,
            cwd=folder,
            env={**os.environ, **environment},
        )
        try:
            while process.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_LOOK_SECONDS)
                front.raise_if_cancelled()
                if time.monotonic() > deadline:
                    raise SkillError("timeout", f"{what} was stopped after {LONGEST_SECONDS} seconds.")
                if _size(folder) > most_mb << 20:
                    raise SkillError("too_large", f"{what} was stopped at the limit of {most_mb:,} MB.")
        except BaseException:
            _kill(process)
            raise
        if process.returncode:
            output.seek(0)
            said = " ".join(output.read().decode(errors="replace").strip().splitlines()[-3:])
            raise SkillError("not_installed", mask_text(f"{what} failed: {said}")[:700])


def _size(folder: Path) -> int:
    size = 0
    for inside, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):  # files come and go
                size += os.lstat(os.path.join(inside, name)).st_size
    return size


def _kill(process: subprocess.Popen[bytes]) -> None:
    if process.returncode is None:
        with suppress(psutil.Error):
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()
        process.kill()
        process.wait()
