"""Long work that a page of Settings begins, such as installing a skill. Leaving the page stops it."""

import threading
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from deskhand.events import Event, Frontend, Progress
from deskhand.ui.kit.controls import ProgressLine
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.tasks import show_failure
from deskhand.ui.session import Session

T = TypeVar("T")


class Errand(ProgressLine):
    def __init__(self, session: Session, starter: QWidget) -> None:
        """`starter` is disabled while the work runs."""
        self._session, self._starter, self._cancel = session, starter, threading.Event()
        stop = partial(session.jobs.questions.withdraw, self._cancel)
        super().__init__(tr("Stop"), stop)
        self.destroyed.connect(lambda: stop())

    def run(self, work: Callable[[Frontend], T], done: Callable[[T], object]) -> None:
        def succeeded(result: T) -> None:
            self._end()
            done(result)

        if self._starter.isEnabled():
            self._cancel.clear()
            self._starter.setEnabled(False)
            self.set(Progress(tr("Working…")))
            front = self._session.jobs.questions.frontend(self, self._receive, self._cancel)
            self._session.tasks.run(self, partial(work, front), succeeded, self._end)

    def _receive(self, event: Event) -> None:
        if isinstance(event, Progress):
            self.set(event)

    def _end(self, problem: str = "") -> None:
        self.set(None)
        self._starter.setEnabled(True)
        show_failure(self, problem)
