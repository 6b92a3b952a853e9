"""What this machine enforces, found by letting a confined process try. Its targets are made here."""

import socket
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from deskhand.sandbox.policy import Policy
from deskhand.sandbox.process import Process, confinement
from deskhand.sdk import Json, SkillError, protocol

_ATTEMPTS = Path(__file__).parent / "attempts"
_SECONDS = 20
_PROMISES = {
    "read": "Skills read only what they are given",
    "write": "Skills write only to their scratch folder",
    "attributes": "Skills cannot change a file's mode or times",
    "network": "Skills open no network connection",
    "unix": "Skills cannot reach the keyring or other local services",
    "signal": "Skills cannot signal other programs",
    "memory": "The kernel limits a skill's memory",
}


@dataclass(frozen=True)
class Check:
    name: str
    holds: bool
    detail: str


def enforced() -> list[Check]:
    try:
        refused = _attempt()
    except (SkillError, OSError) as error:
        return [Check("Sandbox", False, f"No skill can run: {error}")]
    how = confinement()
    return [
        Check(
            "Sandbox", bool(how), how or "This system cannot confine skills, so only the built-in ones run."
        ),
        *(
            Check(promise, refused[key], "tried, and refused" if refused[key] else "not enforced here")
            for key, promise in _PROMISES.items()
        ),
    ]


def _attempt() -> Json:
    deadline = time.monotonic() + _SECONDS

    def late() -> SkillError | None:
        return SkillError("timeout", "the probe did not answer.") if time.monotonic() > deadline else None

    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
        Process() as bystander,
        Process() as process,
    ):
        file = Path(folder, "private.txt")
        file.touch()
        process.start_executor(_ATTEMPTS, Policy(memory_mb=256), interrupt=late)
        targets = {"file": file, "port": listener.getsockname()[1], "bystander": bystander.pid}
        process.send({"args": targets, "context": {}, "sources": {}, "scratch": process.scratch})
        line = process.stdout.readline()
        if process.failure:
            raise process.failure
        refused: Json = protocol.outcome(protocol.decode(line))
        return refused
