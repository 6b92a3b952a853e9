"""The user's requests: one runs while the others wait their turn."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from deskhand.assistant.core import Core
from deskhand.calls import Call
from deskhand.events import CallChanged, Event, Frontend, Message, MessageSaved, TextWritten
from deskhand.sdk import Json, SkillError
from deskhand.ui.kit.controls import delay
from deskhand.ui.kit.interpreter import release_memory
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.tasks import Tasks
from deskhand.ui.questions import Questions

if TYPE_CHECKING:
    from deskhand.assistant.assistant import Assistant

Work = Callable[["Assistant", Frontend], object]
_UNSAVED = "window.waiting"


@dataclass(frozen=True)
class Unsaved:
    """A message that the user sent and the assistant has not saved yet."""

    chat: int
    text: str
    attachments: list[str]
    sent: float = field(default_factory=time.time)


@dataclass(eq=False)
class Job:
    chat: int
    title: str
    work: Work
    unsaved: Unsaved | None = None
    cancel: threading.Event = field(default_factory=threading.Event)
    text: list[str] = field(default_factory=list)
    calls: dict[str, Call] = field(default_factory=dict)
    """With `text`, the reply so far, for a view that opens in the middle of it."""


class Jobs(QObject):
    changed = Signal()
    busy = Signal(bool)
    happened = Signal(object)
    """An event of the running job."""

    branched = Signal(int, int)
    """The running job went on in a new chat: the old one, then the new."""

    returned = Signal(object)
    """A message that was refused or stopped before it was saved, so that it can be edited."""

    failed = Signal(str)

    def __init__(
        self, parent: QObject, core: Core, tasks: Tasks, assistant: Callable[[], "Assistant"]
    ) -> None:
        super().__init__(parent)
        self.running: Job | None = None
        self.waiting: list[Job] = []
        self._core, self._tasks, self._assistant = core, tasks, assistant
        self.questions = Questions(self, tasks)
        self._tidy = delay(self, 500, lambda: tasks.run(self, release_memory))
        self._kept: list[Json] = []

    def submit(self, chat: int, title: str, work: Work, unsaved: Unsaved | None = None) -> None:
        self.waiting.append(Job(chat, title, work, unsaved))
        self._advance()

    def ask(self, chat: int, text: str, attachments: Sequence[str] = ()) -> None:
        self.submit(
            chat,
            text or ", ".join(Path(path).name for path in attachments),
            lambda assistant, front: assistant.ask(text, attachments, chat, front),
            Unsaved(chat, text, list(attachments)),
        )

    def resend(self, message: Message, text: str | None = None) -> None:
        """An edit of a request; or with no `text`, the request again."""
        self.submit(
            message.chat,
            text or tr("Regenerate"),
            lambda assistant, front: assistant.resend(message, text, front),
            Unsaved(message.chat, text, message.attachments) if text else None,
        )

    def resume(self) -> None:
        """Take up the messages that were still waiting when Deskhand last ended."""
        chats, self._kept = self._core.chats, self._core.settings.get(_UNSAVED, [])
        for kept in [Unsaved(**fields) for fields in self._kept]:
            with suppress(SkillError):  # Its chat has been deleted.
                latest = chats.messages(chats.get(kept.chat).id, limit=2)
                # It may have been saved just as Deskhand ended, and must not be carried out twice.
                if not any(message.text == kept.text and message.created >= kept.sent for message in latest):
                    self.ask(kept.chat, kept.text, kept.attachments)
        self._keep_unsaved()

    def withdraw(self, job: Job) -> None:
        if job is self.running:
            self.stop()
        elif job in self.waiting:
            self.waiting.remove(job)
            self._advance()

    def of_chat(self, chat: int | None) -> list[Job]:
        return [job for job in (self.running, *self.waiting) if job and job.chat == chat]

    def stop(self) -> None:
        if self.running:
            self.questions.withdraw(self.running.cancel)

    def _advance(self) -> None:
        if not self.running and self.waiting:
            job = self.running = self.waiting.pop(0)
            # After the caller's own writes: saving a long message would keep them from the database.
            self._tasks.post(self, partial(self._begin, job))
        self.changed.emit()
        self.busy.emit(self.running is not None)
        self._keep_unsaved()

    def _begin(self, job: Job) -> None:
        front = self.questions.frontend(self, partial(self._receive, job), job.cancel)
        self._tasks.run(self, lambda: job.work(self._assistant(), front), lambda _: self._end(), self._end)

    def _keep_unsaved(self) -> None:
        unsaved = [asdict(job.unsaved) for job in (self.running, *self.waiting) if job and job.unsaved]
        if unsaved != self._kept:
            self._kept = unsaved
            self._core.settings.set(_UNSAVED, unsaved or None)

    def _end(self, problem: str = "") -> None:
        job, self.running = self.running, None
        if job and job.unsaved:
            self.returned.emit(job.unsaved)
        if problem:
            self.failed.emit(problem)
        self._tidy.start()
        self._advance()

    def _receive(self, job: Job, event: Event) -> None:
        match event:
            case MessageSaved(message):
                job.unsaved = None
                self._keep_unsaved()
                if message.chat != job.chat:
                    left, job.chat = job.chat, message.chat
                    self.branched.emit(left, job.chat)
            case TextWritten(text):
                job.text.append(text)
            case CallChanged(call):
                job.calls[call.id] = call
        self.happened.emit(event)
