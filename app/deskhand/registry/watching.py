"""Noticing edits to the user's skills as they are saved."""

import logging
import threading
from collections.abc import Callable

from watchdog import events
from watchdog.observers import Observer

from deskhand import paths
from deskhand.registry.folders import user_root
from deskhand.registry.registry import Registry
from deskhand.sdk import SkillError

_SETTLE_SECONDS = 0.3
_READS = (events.FileOpenedEvent, events.FileClosedNoWriteEvent)
"""A reload causes these."""


class Watcher(events.FileSystemEventHandler):
    """Each request reloads as well. This shows a broken edit, and prepares a good one, before the next."""

    def __init__(self, registry: Registry, reloaded: Callable[[], None]) -> None:
        self._registry, self._reloaded = registry, reloaded
        self._edited, self._closed = threading.Event(), threading.Event()
        self._observer = Observer()
        self._observer.schedule(self, str(paths.private_folder(user_root())), recursive=True)
        try:
            self._observer.start()
        except OSError as error:  # the system limits the number of watches
            logging.getLogger(__name__).info("The skills' folder is not watched: %s", error)
        self._thread = threading.Thread(target=self._reload, name="skills", daemon=True)
        self._thread.start()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if not isinstance(event, _READS):
            self._edited.set()

    def close(self) -> None:
        self._closed.set()
        self._edited.set()
        self._observer.stop()
        self._thread.join()

    def _reload(self) -> None:
        while self._edited.wait() and not self._closed.wait(_SETTLE_SECONDS):
            self._edited.clear()
            if self._closed.is_set():
                return
            try:
                self._registry.reload()
            except (SkillError, OSError) as error:  # the next request meets it too, and reports it
                logging.getLogger(__name__).info("The skills were not reloaded: %s", error)
            self._reloaded()
