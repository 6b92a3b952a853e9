"""Work done while the user asks nothing: loading models, and preparing them for the installed skills."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from deskhand.assistant.conversation import Conversation
from deskhand.assistant.core import Core
from deskhand.calls import Cancelled
from deskhand.sdk import SkillError
from deskhand.store.corrections import Corrections

_QUIET_SECONDS = 4


def prepare(
    core: Core, cancel: threading.Event, progress: Callable[..., None] = lambda *report: None
) -> None:
    """The one-off preparation of the enabled skills. It resumes where it was cancelled."""
    core.selector.warm()
    if core.models.state.usable:
        enabled = core.registry.enabled()
        core.filler.prepare(
            [s.manifest for s in core.registry.snapshot.skills.values() if s.name in enabled], cancel
        )
        core.selector.prepare(cancel, progress)


class Upkeep:
    def __init__(self, core: Core, conversation: Conversation) -> None:
        self._core = core
        self._conversation = conversation
        self._changed = threading.Condition()
        self._yield = threading.Event()
        self._requests = 0
        self._closed = False
        self._prepared: object = None
        self._thread = threading.Thread(target=self._work, name="upkeep", daemon=True)

    def start(self, progress: Callable[..., None]) -> None:
        """`progress` is given a note, the steps of preparation done, and their total. No note ends it."""
        self._progress = progress
        self._thread.start()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._yield.set()
            self._changed.notify_all()
        if self._thread.is_alive():
            self._thread.join(timeout=2)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Held for the length of a request."""
        self._count(1)
        try:
            if self._thread.is_alive():
                with self._core.library.pause():
                    yield
            else:
                yield
        finally:
            self._count(-1)

    def _count(self, change: int) -> None:
        with self._changed:
            self._requests += change
            self._yield.set()
            self._changed.notify_all()

    def _wanted(self) -> object:
        models = self._core.models
        corrections = Corrections(self._core.database).all()
        return self._core.registry.snapshot, corrections, models.state.usable and models.llm.key

    def _work(self) -> None:
        try:
            self._load_and_prepare()
        except Exception:
            # Closing does not wait for a long job, which then finds its database gone.
            if not self._closed:
                raise

    def _load_and_prepare(self) -> None:
        from deskhand.registry.watching import Watcher

        core = self._core
        self._guarded(
            core.recover, core.models.start, core.runner.warm, self._conversation.warm, core.selector.warm
        )
        if not self._closed:
            self._guarded(core.library.start)
        core.models.subscribe(lambda *state: self._wake())
        with closing(Watcher(core.registry, self._wake)):
            while self._wait_for_quiet():
                wanted = self._wanted()
                if self._guarded(lambda: prepare(core, self._yield, self._progress)):
                    self._prepared = wanted
                self._progress("", 0, None)

    def _wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def _wait_for_quiet(self) -> bool:
        """False once closed."""
        while not self._closed:
            due = self._wanted() != self._prepared
            with self._changed:
                if self._closed:
                    break
                if self._requests or not due:
                    self._changed.wait()
                    continue
                self._yield.clear()
            if not self._yield.wait(_QUIET_SECONDS):
                return True
        return False

    def _guarded(self, *jobs: Callable[[], object]) -> bool:
        """False if interrupted. A failure is left for the request that meets it to report."""
        for job in jobs:
            try:
                if not self._closed:
                    job()
            except Cancelled:
                return False
            except SkillError as error:
                logging.getLogger(__name__).info("Preparation stopped: %s", error.message)
        return True
