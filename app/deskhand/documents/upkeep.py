"""The thread that keeps the library current. It sleeps until a file changes, and gives way to requests."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from deskhand.calls import Cancelled
from deskhand.sdk import SkillError

_SETTLE_SECONDS = 1.0
_RESCAN_SECONDS = 1800.0
"""Network drives, and trees past the system's limit on watches, send no events."""

_CHANGES: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileDeletedEvent, events.FileMovedEvent),
    *(events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent),
]


class Deadline(threading.Event):
    """Counts as set once its time is up, or when `cancel` is."""

    def __init__(self, seconds: float, cancel: threading.Event) -> None:
        super().__init__()
        self._end, self._cancel = time.monotonic() + seconds, cancel

    def is_set(self) -> bool:
        return self._cancel.is_set() or time.monotonic() >= self._end


class Upkeep(events.FileSystemEventHandler):
    def __init__(
        self,
        work: Callable[[threading.Event], None],
        folders: Callable[[], list[Path]],
        matters: Callable[[Path], bool],
    ) -> None:
        """`work` brings the library up to date, and raises `Cancelled` soon after its event is set."""
        self._work, self._folders, self._matters = work, folders, matters
        self._changed = threading.Condition()
        self.due, self._pauses = True, 0
        self._closed, self._cancel = threading.Event(), threading.Event()
        self._observer = Observer()
        self._watches: dict[Path, ObservedWatch] = {}
        self._thread = threading.Thread(target=self._run, name="library", daemon=True)

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def start(self) -> None:
        if not self.running:
            self._observer.start()
            self._thread.start()

    def wake(self) -> None:
        with self._changed:
            self.due = True
            self._changed.notify()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if event.is_directory or any(
            self._matters(Path(str(path))) for path in (event.src_path, event.dest_path)
        ):
            self.wake()

    @contextmanager
    def pause(self) -> Iterator[None]:
        with self._changed:
            self._pauses += 1
            self._cancel.set()
        try:
            yield
        finally:
            with self._changed:
                self._pauses -= 1
                self._changed.notify()

    def _run(self) -> None:
        while not self._closed.is_set():
            with self._changed:
                self._changed.wait_for(
                    lambda: self._closed.is_set() or (self.due and not self._pauses), _RESCAN_SECONDS
                )
                if self._pauses or self._closed.is_set():
                    continue
                self.due, self._cancel = False, threading.Event()
            try:
                self._watch()
                self._work(self._cancel)
            except Cancelled:
                self.wake()
            except SkillError as error:
                logging.getLogger(__name__).info("Indexing waits: %s", error.message)
            self._closed.wait(_SETTLE_SECONDS)

    def _watch(self) -> None:
        folders = set(self._folders())
        for folder in self._watches.keys() - folders:
            with suppress(KeyError):
                self._observer.unschedule(self._watches.pop(folder))
        for folder in folders - self._watches.keys():
            with suppress(OSError):
                self._watches[folder] = self._observer.schedule(
                    self, str(folder), recursive=True, event_filter=_CHANGES
                )

    def close(self) -> None:
        with self._changed:
            self._closed.set()
            self._cancel.set()
            self._changed.notify()
        if self._observer.is_alive():
            self._thread.join()
            self._observer.stop()
            self._observer.join()
