"""One chat's messages. Only a window of them are widgets, however long the chat is."""

from collections import deque
from functools import partial
from itertools import islice

from PySide6.QtCore import Signal

from deskhand.assistant.core import Core
from deskhand.calls import Call
from deskhand.events import Event, Message, MessageSaved
from deskhand.ui.chat.messages import UserView, WaitingView
from deskhand.ui.chat.reply import LiveReply, ReplyView
from deskhand.ui.jobs import Job
from deskhand.ui.kit import markdown
from deskhand.ui.kit.controls import button, delay
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import Panel, Scrolled, centred, clear, column, discard, refill, row
from deskhand.ui.session import Session

WIDTH = 760
_PAGE = 16
_MOST_VIEWS = 3 * _PAGE


_Loaded = tuple[Message, list[Call]]


def _load(core: Core, chat: int | None, before: int | None) -> list[_Loaded]:
    markdown.warm()
    return [
        (message, core.log.of_request(message.request, nested=False) if message.role == "assistant" else [])
        for message in (core.chats.messages(chat, limit=_PAGE, before=before) if chat else ())
    ]


class Conversation(Scrolled):
    calls_wanted = Signal(str)
    edit_wanted = Signal(object)

    def __init__(self, session: Session) -> None:
        self._saved, self._live_box, self._waiting = column(gap=16), column(), column()
        self._earlier = button(tr("Earlier messages"), self._load_earlier, "quiet")
        self._latest = button(tr("Latest messages"), lambda: self.open(self.chat), "offer")
        parts = row(None, self._earlier, None), self._saved, row(None, self._latest, None)
        page = Panel("", column(*parts, self._live_box, self._waiting, None, gap=12))
        super().__init__(centred(page, WIDTH, margins=(24, 16, 24, 8)))
        self.setAccessibleName(tr("Conversation"))
        self._session = session
        self.chat: int | None = None
        self.views: deque[UserView | ReplyView] = deque()
        self.live: LiveReply | None = None
        self._live_job: Job | None = None
        self._unbuilt: list[_Loaded] = []
        self._loading = False
        self._from_bottom: int | None = 0
        """The distance to keep from the bottom as the content grows; None keeps the top still."""

        self._builder = delay(self, 0, self._build_one)
        self.verticalScrollBar().rangeChanged.connect(self._keep_place)
        self.verticalScrollBar().valueChanged.connect(self._scrolled)
        session.jobs.changed.connect(self._show_jobs)
        session.jobs.happened.connect(self._receive)
        self._cut_short = False
        self._earlier.hide()
        self._latest.hide()

    def open(self, chat: int | None, last: int | None = None) -> None:
        """Show the end of a chat, or the part of it that ends with the message `last`."""
        self.chat, self._unbuilt, self._live_job = chat, [], None
        self.views.clear()
        clear(self._saved)
        self._earlier.hide()
        self._from_bottom = 0
        newest = self._session.core.chats.messages(chat, limit=2) if chat and last else []
        self._cut_short = bool(newest and last and last < newest[0].id)
        self._latest.setVisible(self._cut_short)
        self._show_jobs()
        self._load_before(last + 1 if last and self._cut_short else None)

    def _load_earlier(self) -> None:
        if self.views and not self._loading and not self._unbuilt:
            bar = self.verticalScrollBar()
            self._from_bottom = bar.maximum() - bar.value()
            self._load_before(self.views[0].message.id)

    def _load_before(self, before: int | None) -> None:
        def loaded(page: list[_Loaded]) -> None:
            self._loading, self._unbuilt = False, page
            self._earlier.setVisible(len(page) == _PAGE)
            self._build_one()

        self._loading = True
        self._session.tasks.latest(self, partial(_load, self._session.core, self.chat, before), loaded)

    def _build_one(self) -> None:
        """Newest first, and one to a turn of the event loop."""
        if self._unbuilt:
            self._insert(*self._unbuilt.pop())
            self._builder.start()

    def _insert(self, message: Message, calls: list[Call]) -> None:
        if any(view.message.id == message.id for view in self.views):
            return
        view: UserView | ReplyView
        if message.role == "user":
            view = UserView(message, partial(self.edit_wanted.emit, message))
        else:
            view = ReplyView(self._session, message, calls)
            view.calls_wanted.connect(self.calls_wanted)
            view.submitted.connect(self.follow)
        at = sum(earlier.message.id < message.id for earlier in self.views)
        self.views.insert(at, view)
        self._saved.insertWidget(at, view)
        view.show()
        for earlier in islice(self.views, len(self.views) - 1):
            if isinstance(earlier, ReplyView):
                earlier.pass_by()

    def follow(self) -> None:
        """Go to the end, and stay there."""
        if self._cut_short:
            self.open(self.chat)
        self._from_bottom = 0
        self._keep_place()

    def _keep_place(self) -> None:
        if self._from_bottom is not None:
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum() - self._from_bottom)

    def _scrolled(self, value: int) -> None:
        distance = self.verticalScrollBar().maximum() - value
        if distance != self._from_bottom:
            self._from_bottom = distance if not distance or self._loading or self._unbuilt else None
            if not value and distance and self._earlier.isVisible():
                self._load_earlier()

    def _show_jobs(self) -> None:
        jobs = self._session.jobs
        running = jobs.running if jobs.running and jobs.running.chat == self.chat else None
        if running is not self._live_job or running is None:
            self._restart_live(running)
        waiting = [job for job in jobs.waiting if job.chat == self.chat]
        refill(self._waiting, *(WaitingView(job.title, partial(jobs.withdraw, job)) for job in waiting))

    def _restart_live(self, job: Job | None) -> None:
        clear(self._live_box)
        self._live_job, self.live = job, LiveReply(self._session, job) if job else None
        if self.live:
            self.live.calls_wanted.connect(self.calls_wanted)
            self._live_box.addWidget(self.live)

    def _receive(self, event: Event) -> None:
        if self._from_bottom and not self._unbuilt:
            self._from_bottom = None
        if not isinstance(event, MessageSaved):
            if self.live:
                self.live.receive(event)
        elif event.message.chat == self.chat and not self._cut_short:
            self._append(event.message)

    def _append(self, message: Message) -> None:
        calls = list(self._live_job.calls.values()) if self._live_job else []
        self._insert(message, [call for call in calls if not call.parent])
        if message.role == "assistant":
            self._restart_live(None)
        while self._from_bottom == 0 and len(self.views) > _MOST_VIEWS:
            discard(self.views.popleft())
            self._earlier.show()
