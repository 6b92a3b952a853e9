"""The host's end of a worker process, which starts when it is needed and again after it has ended."""

import itertools
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO, cast

from deskhand.calls import Cancelled
from deskhand.engine.interface import EngineError, ModelState
from deskhand.engine.serving import send
from deskhand.sdk import Json

_POLL_SECONDS = 0.02
_ENVIRONMENT = {
    "OMP_WAIT_POLICY": "PASSIVE",  # spinning threads make inference 50 times slower beside one busy process
    "GOMP_SPINCOUNT": "1000",  # but with no spin at all, waking for each step adds half to a token's time
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",  # huge pages make the weights quicker to load and to read
    "OPENBLAS_NUM_THREADS": "1",
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "TOKENIZERS_PARALLELISM": "false",
}

Replies = queue.SimpleQueue[tuple[str, Any]]


class _Process:
    """One life of a worker."""

    def __init__(self, module: str) -> None:
        self.popen = subprocess.Popen(
            [sys.executable, "-P", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ENVIRONMENT,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.waiting: dict[int, Replies] = {}
        self._writing = threading.Lock()

    def send(self, message: Any) -> None:
        # If it has died, its listener tells those who wait.
        with self._writing, suppress(OSError, ValueError):
            send(cast(BinaryIO, self.popen.stdin), message)

    def receive(self) -> tuple[int | None, str, Any] | None:
        with suppress(EOFError, pickle.UnpicklingError):
            return cast(tuple[int | None, str, Any], pickle.load(cast(BinaryIO, self.popen.stdout)))
        return None

    def reap(self) -> None:
        self.popen.kill()
        with self._writing, suppress(OSError), self.popen:
            pass


class Worker:
    def __init__(
        self,
        module: str,
        title: str,
        arguments: Json,
        idle_seconds: float | None = None,
        on_change: Callable[[], None] = lambda: None,
    ) -> None:
        self.state = ModelState("idle", title)
        self._module = module
        self._title = title
        self._start_with = (arguments, idle_seconds)
        self._on_change = on_change
        self._process: _Process | None = None
        self._closed = False
        self._ids = itertools.count()
        self._lock = threading.RLock()

    def start(self) -> _Process:
        with self._lock:
            if self._closed:
                raise EngineError("model_stopped", f"{self._title} was unloaded. Ask again.")
            if not self._process:
                self._process = _Process(self._module)
                self._process.send(self._start_with)
                self.state = ModelState("loading", self._title)
                threading.Thread(target=self._listen, args=(self._process,), daemon=True).start()
            return self._process

    def call(
        self,
        method: str,
        cancel: threading.Event | None = None,
        on_text: Callable[[str], None] | None = None,
        **arguments: Any,
    ) -> Any:
        replies: Replies = queue.SimpleQueue()
        with self._lock:
            process, call = self.start(), next(self._ids)
            process.waiting[call] = replies
        try:
            process.send((call, method, arguments))
            while not (cancel and cancel.is_set()):
                try:
                    kind, value = replies.get(timeout=_POLL_SECONDS if cancel else None)
                except queue.Empty:
                    continue
                if kind == "result":
                    return value
                if kind == "error":
                    raise EngineError(*value)
                if on_text:
                    on_text(value)
            raise Cancelled
        except BaseException:
            process.send((call, None, None))
            raise
        finally:
            with self._lock:
                del process.waiting[call]

    def close(self) -> None:
        with self._lock:
            self._closed = True
            process = self._process
        if process:
            process.popen.kill()
            process.popen.wait()

    def _listen(self, process: _Process) -> None:
        self._on_change()
        ending = ModelState("idle", self._title)
        error = ("model_stopped", f"{self._title} stopped unexpectedly. Ask again, and it restarts.")
        while message := process.receive():
            call, kind, value = message
            if call is not None:
                if replies := process.waiting.get(call):
                    replies.put((kind, value))
            elif kind == "ready":
                self.state = ModelState("ready", self._title)
                self._on_change()
            elif kind == "failed":
                ending, error = ModelState("failed", value[1]), value
            elif self._retire(process):
                break
        with self._lock:
            if self._process in (process, None):
                self._process, self.state = None, ending
            for replies in process.waiting.values():
                replies.put(("error", error))
        process.reap()
        if not self._closed:
            self._on_change()

    def _retire(self, process: _Process) -> bool:
        """Take an idle process out of use, unless a call has just come."""
        with self._lock:
            if not process.waiting:
                self._process = None
            return not process.waiting
