"""Tries what a skill must not be able to do, and says which attempts were refused."""

import os
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path

from deskhand.sdk import Context, Json


def _refused(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except (PermissionError, MemoryError):
        return True
    return False


def _unix_socket() -> None:
    if sys.platform != "win32":
        socket.socket(socket.AF_UNIX).close()


def run(args: Json, ctx: Context) -> Json:
    file = Path(args["file"])
    return {
        "read": _refused(file.read_bytes),
        "write": _refused(file.with_name("new.txt").touch),
        "attributes": _refused(lambda: file.chmod(0o600)) and _refused(lambda: os.utime(file)),
        "network": _refused(lambda: socket.create_connection(("127.0.0.1", args["port"]), 2).close()),
        "unix": _refused(_unix_socket),
        "signal": _refused(lambda: os.kill(args["bystander"], signal.SIGTERM)),
        # Zeroed pages are not touched, so this costs nothing where it succeeds.
        "memory": _refused(lambda: bytes(2**29)),
    }
