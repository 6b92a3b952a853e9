"""Background work: a function with success and failure callbacks. Workers never touch widgets."""

import itertools
import logging
import threading
from collections.abc import Callable
from typing import TypeVar

import shiboken6
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from deskhand.calls import Cancelled
from deskhand.sdk import SkillError
from deskhand.ui.kit.dialogs import inform
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.messages import translated

T = TypeVar("T")


def explain(error: BaseException) -> str:
    """What to tell the user. A failure that nobody foresaw also goes to standard error."""
    if isinstance(error, SkillError | OSError):
        return translated(str(error))
    logging.getLogger(__name__).error("Unexpected failure", exc_info=error)
    return tr("Something went wrong: {error}", error=repr(error))


def show_failure(owner: QObject, message: str) -> None:
    if message:
        inform(owner if isinstance(owner, QWidget) else None, tr("That did not work"), message)


class Tasks(QObject):
    _posted = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._threads: list[threading.Thread] = []
        self._turns = itertools.count()
        self._closed = False
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def post(self, owner: QObject, action: Callable[[], object]) -> None:
        """From any thread: do `action` on the window's thread, unless `owner` is gone by then."""
        if not self._closed:
            self._posted.emit([owner], action)

    def _deliver(self, owner: list[QObject], action: Callable[[], object]) -> None:
        if not self._closed and shiboken6.isValid(owner[0]):
            action()

    def run(
        self,
        owner: QObject,
        work: Callable[[], T],
        done: Callable[[T], object] = lambda result: None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """By default a failure is shown in a dialog. Work that the user stopped fails with no message."""

        def report(message: str) -> None:
            if failed:
                failed(message)
            else:
                show_failure(owner, message)

        def perform() -> None:
            try:
                result = work()
            except Exception as error:
                message = "" if isinstance(error, Cancelled) or self._closed else explain(error)
                self.post(owner, lambda: report(message))
            else:
                self.post(owner, lambda: done(result))

        # A daemon, since a locked keyring can block for ever and must not keep Deskhand from quitting.
        thread = threading.Thread(target=perform, daemon=True)
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        thread.start()

    def latest(self, owner: QObject, work: Callable[[], T], done: Callable[[T], object]) -> None:
        """For reading what `owner` shows: a result is dropped if `owner` has asked for a newer one."""
        turn = next(self._turns)
        owner.setProperty("turn", turn)
        self.run(owner, work, lambda result: owner.property("turn") == turn and done(result))

    def close(self) -> None:
        """Deliver nothing more, and give running work a moment to end."""
        self._closed = True
        for thread in self._threads:
            thread.join(3)
