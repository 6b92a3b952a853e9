"""macOS and Windows: a process is watched and killed, but neither its files nor its network are confined."""

from contextlib import AbstractContextManager, nullcontext, suppress

import psutil

from deskhand.sandbox.policy import Policy, Usage
from deskhand.sdk import Json


def confinement() -> str | None:
    return None


def rules(policy: Policy, pid: int) -> Json | None:
    """None: the process has nothing to apply, and watches for the host's death by itself."""
    return None


def tether(pid: int) -> AbstractContextManager[None]:
    return nullcontext()


def _tree(pid: int) -> list[psutil.Process]:
    try:
        root = psutil.Process(pid)
        return [root, *root.children(recursive=True)]
    except psutil.Error:
        return []


def kill(pid: int) -> None:
    for process in _tree(pid):
        with suppress(psutil.Error):
            process.kill()


def await_descendants(pid: int) -> None:
    """Once the first process is gone, nothing leads to the others."""


def usage(pid: int) -> Usage:
    tree, threads, memory = _tree(pid), 0, 0
    for process in tree:
        with suppress(psutil.Error):
            threads += process.num_threads()
            memory += process.memory_info().rss
    return Usage(len(tree), threads, memory)
