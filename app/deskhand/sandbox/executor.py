"""Inside the sandbox: loads a skill's `executor.py`, runs it, and speaks the protocol for it."""

import errno
import importlib
import json
import os
import site
import sys
import threading
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any

from deskhand.sdk import Context, Denied, Json, SkillError, protocol


class _Host:
    """The pipe, moved off the standard streams so that `print` and `input` cannot disturb it."""

    def __init__(self) -> None:
        self._from, self._to = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        self._lock = threading.Lock()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr

    def receive(self) -> Json:
        message: Json = json.loads(self._from.readline())
        return message

    def send(self, line: bytes) -> None:
        self._to.write(line)
        self._to.flush()

    def await_end(self) -> None:
        """Stay until killed: on some systems, the host finds this process's children only through it."""
        self._from.read()
        os._exit(0)

    def request(self, service: str, arguments: Json) -> Any:
        with self._lock:
            self.send(protocol.encode({"request": service, "arguments": arguments}))
            return protocol.outcome(self.receive())


def _forgive_in(scratch: Path) -> None:
    """The kernel lets no mode or time be set. In scratch that is no error: libraries do it."""

    def forgiving(change: Callable[..., None]) -> Callable[..., None]:
        def attempt(path: Any, *arguments: Any, **options: Any) -> None:
            try:
                change(path, *arguments, **options)
            except PermissionError:
                named = f"/proc/self/fd/{path}" if isinstance(path, int) else os.fsdecode(path)
                if not Path(named).resolve(strict=True).is_relative_to(scratch):
                    raise

        return attempt

    for name in {"chmod", "fchmod", "utime"} & vars(os).keys():
        setattr(os, name, forgiving(getattr(os, name)))


def _load(folder: str, packages: str | None) -> Any:
    sys.dont_write_bytecode = True
    if packages:
        sys.path.insert(0, packages)
        site.addsitedir(packages)
        # A spare interpreter has already loaded some libraries, in Deskhand's versions.
        own = {entry.stem for entry in Path(packages).iterdir()}
        for name in [name for name in sys.modules if name.partition(".")[0] in own]:
            del sys.modules[name]
    sys.path.append(folder)
    package = ModuleSpec("skill", None, is_package=True)
    package.submodule_search_locations = [folder]
    sys.modules[package.name] = module_from_spec(package)
    return importlib.import_module("skill.executor")


def _explained(error: BaseException) -> SkillError:
    if isinstance(error, SkillError):
        return error
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        return SkillError("out_of_memory", "The skill needed more memory than it may use.")
    if isinstance(error, OSError) and error.errno == errno.EFBIG:
        return SkillError("disk_limit", "The skill tried to write a larger file than it may.")
    import traceback

    traceback.print_exception(error)
    # Libraries wrap the kernel's refusal in errors of their own.
    for cause in (error, error.__cause__, error.__context__):
        if isinstance(cause, PermissionError):
            reached = cause.filename or "the network, another process or a file's attributes"
            return Denied(
                "blocked",
                f"The sandbox refused the skill access to {reached}. A skill may read only what it is given, "
                "write only to its scratch folder, and use the network only through Deskhand.",
            )
    return SkillError("skill_failed", f"The skill failed with {type(error).__name__}: {error}")


def serve(folder: str, packages: str | None) -> None:
    host = _Host()
    call = host.receive()
    context = Context(Path(call["scratch"]), call["context"], call["sources"], host.request)
    _forgive_in(context.scratch)
    try:
        answer = protocol.encode({"data": _load(folder, packages).run(call["args"], context)})
    except BaseException as error:
        answer = protocol.encode(protocol.failure(_explained(error)))
    host.send(answer)
    host.await_end()
