"""Running a snippet in the real sandbox, without the rest of Deskhand."""

import tempfile
import textwrap
import time
from contextlib import suppress
from pathlib import Path

import psutil

from deskhand.sandbox.policy import Policy
from deskhand.sandbox.process import Process
from deskhand.sdk import protocol


def executor(body):
    """An executor's source. The arguments are variables in `body`."""
    start = "import ctypes, fcntl, mmap, os, shutil, signal, socket, subprocess, sys, threading, time\n"
    start += "def run(args, ctx):\n    globals().update(args)\n"
    return start + textwrap.indent(textwrap.dedent(body), "    ")


def confined(body, policy=None, packages=None, **arguments):
    """What `body` returns. Its error, or the reason why it was stopped, is raised."""
    with tempfile.TemporaryDirectory() as folder, Process() as process:
        Path(folder, "executor.py").write_text(executor(body), encoding="utf-8")
        process.start_executor(Path(folder), policy or Policy(), packages)
        process.send({"args": arguments, "context": {}, "sources": {}, "scratch": process.scratch})
        line = process.stdout.readline()
        if process.failure:
            raise process.failure
        return protocol.outcome(protocol.decode(line))


def running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def survivors(pids, seconds=10):
    """Those that still run after a generous wait. Only a parent can wait for a process without polling."""
    deadline = time.monotonic() + seconds
    while (left := list(filter(running, pids))) and time.monotonic() < deadline:
        time.sleep(0.01)
    return left
