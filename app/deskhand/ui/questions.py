"""What background work must ask the user before it goes on: an approval or a password."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from deskhand.events import Approval, Event, Frontend
from deskhand.ui.kit import dialogs
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.messages import translated
from deskhand.ui.kit.tasks import Tasks


class Question:
    def __init__(self, asked: Approval | str, cancel: threading.Event) -> None:
        self.asked, self.cancel = asked, cancel
        self.answer: Future[Any] = Future()

    def reply(self, value: object = None) -> None:
        """None is a refusal."""
        if not self.answer.done():
            self.answer.set_result(value)


class Questions(QObject):
    asked = Signal(object)

    def __init__(self, parent: QObject, tasks: Tasks) -> None:
        super().__init__(parent)
        self._tasks = tasks
        self._open: list[Question] = []

    def frontend(
        self, owner: QObject, receive: Callable[[Event], object], cancel: threading.Event
    ) -> Frontend:
        """For work whose events go to `receive`, on the window's thread, for as long as `owner` lives."""
        return Frontend(
            emit=lambda event: self._tasks.post(owner, lambda: receive(event)),
            approve=lambda approval: bool(self._ask(approval, cancel)),
            ask_password=lambda prompt: self._ask(prompt, cancel),
            cancel=cancel,
        )

    def _ask(self, asked: Approval | str, cancel: threading.Event) -> Any:
        """From a worker, which waits for the answer. Text is the prompt for a password."""
        question = Question(asked, cancel)
        self._open.append(question)
        try:
            if cancel.is_set():
                return None
            self._tasks.post(self, lambda: self.asked.emit(question))
            return question.answer.result()
        finally:
            self._open.remove(question)

    def withdraw(self, cancel: threading.Event) -> None:
        """Stop the work that `cancel` belongs to, and refuse what it is asking."""
        cancel.set()
        for question in list(self._open):
            if question.cancel is cancel:
                question.reply()

    def put(self, parent: QWidget, question: Question) -> None:
        if isinstance(asked := question.asked, str):
            dialog = dialogs.ask_line(
                parent, tr("Password needed"), translated(asked), question.reply, secret=True
            )
        else:
            dialog = dialogs.confirm(
                parent, translated(asked.title), asked.lines, tr("Allow"), lambda: question.reply(True)
            )
        dialog.rejected.connect(lambda: question.reply())
        dialog.destroyed.connect(lambda: question.reply())
        question.answer.add_done_callback(lambda _: self._tasks.post(dialog, dialog.close))
