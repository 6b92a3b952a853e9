"""Running pip, npm and git, which fetch a skill's parts. None is let run what it fetches."""

import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from shutil import which

import psutil

from deskhand.events import Frontend
from deskhand.sdk import SkillError
from deskhand.store.masking import mask_text

LONGEST_SECONDS = 600


def fetch(what: str, command: Sequence[str], environment: Mapping[str, str], front: Frontend) -> None:
    if not (program := which(command[0])):
        raise SkillError("no_program", f"{what} needs {command[0]}, which is not installed.")
    deadline = time.monotonic() + LONGEST_SECONDS
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            [program, *command[1:]],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=output,
            env={**os.environ, **environment},
        )
        try:
            while process.poll() is None:
                front.raise_if_cancelled()
                if time.monotonic() > deadline:
                    raise SkillError("timeout", f"{what} was stopped after {LONGEST_SECONDS} seconds.")
                time.sleep(0.02)
        except BaseException:
            with suppress(psutil.Error):
                for child in psutil.Process(process.pid).children(recursive=True):
                    child.kill()
            process.kill()
            process.wait()
            raise
        if process.returncode:
            output.seek(0)
            said = " ".join(output.read().decode(errors="replace").strip().splitlines()[-3:])
            raise SkillError("not_installed", f"{what} failed: {mask_text(said)[-500:]}")
