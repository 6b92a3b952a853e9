"""The inside of a worker process: it runs the host's calls in order, and ends when the host does.

The host sends the arguments to start with, then `(id, method, arguments)` for a call and `(id, None, None)`
to cancel it. The worker sends `(id, kind, value)`; what is about the worker itself has the id None. Both
ends are Deskhand's own code, so the messages are pickles.
"""

import os
import pickle
import queue
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any, BinaryIO

from deskhand.calls import Cancelled
from deskhand.engine.interface import EngineError
from deskhand.sdk import Json


def send(pipe: BinaryIO, message: Any) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


class Job:
    """The call that is running, whichever it is."""

    def __init__(self, pipe: BinaryIO) -> None:
        self.cancel = threading.Event()
        self._pipe = pipe
        self._id: int | None = None
        self._cancelled: set[int] = set()
        self._lock = threading.Lock()

    def stream(self, text: str) -> None:
        self.tell("text", text)

    def raise_if_cancelled(self) -> None:
        if self.cancel.is_set():
            raise Cancelled

    def tell(self, kind: str, value: Any = None) -> None:
        send(self._pipe, (self._id, kind, value))

    def begin(self, call: int | None) -> None:
        with self._lock:
            self._id = call
            self.cancel.clear()
            if call in self._cancelled:
                self.cancel.set()
                self._cancelled.remove(call)

    def stop(self, call: int) -> None:
        with self._lock:
            if call == self._id:
                self.cancel.set()
            else:
                self._cancelled.add(call)


def serve(load: Callable[..., object]) -> None:
    """`load(job, **arguments)` gives the object whose methods the host calls."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole group; the host decides
    job = Job(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # a library's print must not land among the messages
    arguments, idle_seconds = pickle.load(sys.stdin.buffer)
    calls: queue.SimpleQueue[tuple[int, str, Json]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(job, calls), daemon=True).start()
    try:
        served = load(job, **arguments)
    except Exception as error:
        job.tell("failed", _explain(error))
        os._exit(1)
    job.tell("ready")
    while True:
        job.begin(None)
        try:
            call, method, arguments = calls.get(timeout=idle_seconds)
        except queue.Empty:
            job.tell("idle")
            continue
        job.begin(call)
        try:
            job.raise_if_cancelled()
            job.tell("result", getattr(served, method)(**arguments))
        except Cancelled:
            pass  # the host has stopped waiting
        except Exception as error:
            job.tell("error", _explain(error))


def _listen(job: Job, calls: queue.SimpleQueue[tuple[int, str, Json]]) -> None:
    try:
        while True:
            call, method, arguments = pickle.load(sys.stdin.buffer)
            if method:
                calls.put((call, method, arguments))
            else:
                job.stop(call)
    finally:
        os._exit(0)  # the pipe closes however the host ends, and no work is worth finishing then


def _explain(error: Exception) -> tuple[str, str]:
    if isinstance(error, EngineError):
        return error.code, error.message
    return "model_failed", f"The model failed: {type(error).__name__}: {error}"
