"""A confined process: started blank, given one job, watched, and killed with all that it started."""

import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from deskhand.sandbox import scratch
from deskhand.sandbox.imports import import_path
from deskhand.sandbox.meter import Meter
from deskhand.sandbox.policy import Policy, base_environment, network_environment
from deskhand.sdk import Denied, Json, SkillError, protocol

if sys.platform == "linux":
    from deskhand.sandbox import linux as system
else:
    from deskhand.sandbox import portable as system

_KEPT_OUTPUT = 4000
_BEGIN = (
    "import sys; sys.path[:] = sys.argv[1:]; del sys.argv[1:]; "
    "from deskhand.sandbox.child import main; main()"
)

Interrupt = Callable[[], Exception | None]
"""Asked many times a second for a reason to stop the process."""


def confinement() -> str | None:
    """What confines files and network on this machine; None if nothing does."""
    return system.confinement()


def require_confinement(name: str) -> None:
    if not confinement():
        raise Denied(
            "no_sandbox",
            f"{name} cannot run: this system cannot confine it, so only built-in skills run here.",
        )


def installed_with(program: Path) -> list[Path]:
    """A program under a prefix of its own (nvm, conda) needs its neighbours. Those in `~/bin` are private."""
    prefix = program.parent.parent
    if program.parent.name != "bin" or prefix in (Path.home(), Path.home() / ".local"):
        return [program]
    return [program, program.parent, prefix / "lib"]


class Process:
    """It is an idle interpreter until one of the `start` methods confines it. `close` must follow."""

    scratch: Path

    def __init__(self) -> None:
        self.failure: Exception | None = None
        """Why the host stopped it."""

        self._printed = b""
        self._killed = threading.Event()
        self._lock = threading.Lock()
        self._cleanup = ExitStack()
        self._child = subprocess.Popen(
            [sys.executable, "-I", "-X", "utf8", "-c", _BEGIN, *import_path()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=base_environment(),
            start_new_session=True,
        )
        assert self._child.stdin and self._child.stdout and self._child.stderr
        self.pid, self.stdin, self.stdout = self._child.pid, self._child.stdin, self._child.stdout
        self._cleanup.enter_context(system.tether(self.pid))
        for pipe in (self.stdin, self.stdout, self._child.stderr):
            self._cleanup.enter_context(pipe)
        self._beside(self._drain, self._child.stderr.fileno())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    @property
    def exit_status(self) -> int | None:
        """None while it runs; negative for a signal."""
        return self._child.poll()

    @property
    def printed(self) -> str:
        """The end of its standard error."""
        return self._printed.decode(errors="replace").strip()

    def start_executor(
        self, folder: Path, policy: Policy, packages: Path | None = None, interrupt: Interrupt | None = None
    ) -> None:
        """Run the folder's `executor.py`, with `packages` ahead of Deskhand's own on its path."""
        readable = (*policy.readable, folder, *([packages] if packages else []))
        self._start({"executor": folder, "packages": packages}, replace(policy, readable=readable), interrupt)

    def start_command(
        self,
        command: Sequence[str],
        policy: Policy,
        folder: Path | None = None,
        interrupt: Interrupt | None = None,
    ) -> None:
        """Run a program in `folder`, or else in its scratch folder."""
        name = str(folder / command[0]) if folder and os.sep in command[0] else command[0]
        # A version manager's shim reads its settings in the user's home, so it cannot run confined.
        places = [place for place in os.get_exec_path() if Path(place).name != "shims"]
        found = shutil.which(name, path=os.pathsep.join([*places, base_environment()["PATH"]]))
        if not found:
            self.close()
            raise SkillError("no_program", f"{command[0]} is not installed, or is not executable.")
        program = Path(found).absolute()
        # Only a program that is found on the PATH: a path in a manifest must not make anything readable.
        own = [] if os.sep in command[0] else installed_with(program)
        path = os.pathsep.join([str(program.parent), base_environment()["PATH"]])
        policy = replace(
            policy,
            readable=(*policy.readable, *own, *([folder] if folder else [])),
            environment={"PATH": path, **policy.environment},
        )
        self._start({"command": [program, *command[1:]], "folder": folder}, policy, interrupt)

    def _start(self, job: Json, policy: Policy, interrupt: Interrupt | None) -> None:
        try:
            self.scratch = scratch.make()
            self._cleanup.callback(scratch.remove, self.scratch)
            policy = replace(policy, writable=(*policy.writable, self.scratch))
            environment: Json = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), self.scratch)
            environment |= (network_environment() if policy.network else {}) | dict(policy.environment)
            job |= {"rules": system.rules(policy, self.pid), "environment": environment, "host": os.getpid()}
            self._beside(self._watch, Meter(policy, self.scratch), interrupt)
            self.send(job)
            if not self.stdout.readline():
                self.close()
                raise self.failure or SkillError(
                    "sandbox", f"The sandbox did not start. {self.printed[-500:]}"
                )
        except BaseException:
            self.close()
            raise

    def send(self, message: Json) -> None:
        """Write a line. If the process has ended, the next read says so."""
        with suppress(OSError):
            self.stdin.write(protocol.encode(message))
            self.stdin.flush()

    def kill(self, reason: Exception | None = None) -> None:
        """Safe from any thread. It also ends a read or a write that waits on the process."""
        with self._lock:
            if not self._killed.is_set():
                self.failure = reason
                system.kill(self.pid)
                self._killed.set()

    def close(self) -> None:
        self.kill()
        self._child.wait()
        system.await_descendants(self.pid)
        with suppress(OSError):  # bytes that were never read cannot be flushed
            self._cleanup.close()

    def _beside(self, work: Callable[..., None], *arguments: object) -> None:
        thread = threading.Thread(target=work, args=arguments, name=f"sandbox-{self.pid}", daemon=True)
        thread.start()
        self._cleanup.callback(thread.join, 2)

    def _drain(self, descriptor: int) -> None:
        while chunk := os.read(descriptor, 65536):
            self._printed = (self._printed + chunk)[-_KEPT_OUTPUT:]

    def _watch(self, meter: Meter, interrupt: Interrupt | None) -> None:
        started, pause = time.monotonic(), 0.02
        try:
            while not self._killed.wait(pause) and self.exit_status is None:
                looked = time.monotonic()
                if reason := (interrupt and interrupt()) or meter.excess(system.usage(self.pid)):
                    self.kill(reason)
                # A process that has behaved for long, or is slow to measure, is measured less often.
                now = time.monotonic()
                pause = min(0.25, 0.02 + (now - started) / 200 + 5 * (now - looked))
        finally:  # whatever ends the watch, nothing goes on unwatched
            self.kill()
