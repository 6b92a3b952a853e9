"""Keeps one interpreter started, so that a call does not wait for its own."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

from deskhand.calls import Cancelled
from deskhand.sandbox import scratch
from deskhand.sandbox.process import Process, confinement

_HEAD_START = 0.015
"""Seconds for which a job has the processor to itself, before the next spare starts."""


class Spares:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._starter = ThreadPoolExecutor(1, "spare")
        self._next: Future[Process] | None = None
        self._busy: set[Process] = set()
        self._closed = False
        self._starter.submit(scratch.remove_abandoned)

    def warm(self) -> None:
        with self._lock:
            if not (self._next or self._closed):
                self._next = self._starter.submit(Process)
                self._starter.submit(confinement)  # its first answer compiles the filter

    @contextmanager
    def take(self) -> Iterator[Process]:
        """A process for one job: the spare, or a new one if that is taken or was killed."""
        ended = threading.Event()
        with self._lock:
            if self._closed:
                raise Cancelled
            process = self._spare() or Process()
            self._busy.add(process)
            self._starter.submit(ended.wait, _HEAD_START)
            self.warm()
        try:
            with process:
                yield process
        finally:
            ended.set()
            with self._lock:
                self._busy.remove(process)

    def _spare(self) -> Process | None:
        spare, self._next = self._next, None
        if not spare or spare.exception():
            return None
        if spare.result().exit_status is None:
            return spare.result()
        spare.result().close()
        return None

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._busy:
                process.kill(Cancelled())
            if spare := self._spare():
                spare.close()
        self._starter.shutdown()
