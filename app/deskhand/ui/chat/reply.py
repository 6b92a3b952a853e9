"""A reply: its calls and their cards, its text, and what the user can do next."""

import re
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from deskhand.calls import Call
from deskhand.events import CallChanged, Event, Message, Progress, TextWritten
from deskhand.sdk import Json
from deskhand.ui.chat.cards import TextCard, cards_of
from deskhand.ui.chat.citations import Citation
from deskhand.ui.chat.results import string
from deskhand.ui.chat.skill_picker import SkillPicker
from deskhand.ui.jobs import Job, Work
from deskhand.ui.kit.controls import Bar, Elided, button, copy_tool, delay, tool
from deskhand.ui.kit.dialogs import show_text
from deskhand.ui.kit.language import seconds_text, title_of, tr
from deskhand.ui.kit.layout import Panel, add, column, discard, row
from deskhand.ui.kit.markdown import Markdown
from deskhand.ui.session import Session

_SHOWN_CHARS = 8000
_SHOWN_CALLS = 6
_OFFER_ROW_CHARS = 64


class _CallsView(QWidget):
    """What a live reply and a saved one share."""

    calls_wanted = Signal(str)
    """The user wants to see this request in the log."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._calls = column()
        self._box = column(self._calls)
        self.setLayout(self._box)

    def _call_view(self, call: Call) -> QWidget:
        seconds = seconds_text(call.envelope.meta.get("seconds")) if call.envelope else ""
        caption = " · ".join(filter(None, (title_of(call.skill), seconds)))
        line = button(caption, lambda: self.calls_wanted.emit(call.request), "quiet", call.status)
        return Panel("", column(row(line, None), *cards_of(self._session, call), gap=6))


class LiveReply(_CallsView):
    def __init__(self, session: Session, job: Job) -> None:
        super().__init__(session)
        self._views: dict[str, QWidget] = {}
        self._unshown = list(job.text)
        self.text = Markdown()
        self._note, self._bar = Elided(tr("Working…"), "muted"), Bar(0, None)
        self._bar.setFixedWidth(56)
        add(self._box, self.text, row(self._bar, self._note, gap=10, margins=(0, 4, 0, 4)))
        self._redraw = delay(self, 40, self._flush)
        self._redraw.start()
        for call in job.calls.values():
            self._show_call(call)

    def receive(self, event: Event) -> None:
        match event:
            case TextWritten(text):
                self._unshown.append(text)
                if not self._redraw.isActive():
                    self._redraw.start()
            case CallChanged(call):
                self._show_call(call)
            case Progress(note, done, total):
                self._note.setText(note)
                self._bar.set(done, total)

    def _flush(self) -> None:
        if self._unshown:
            self.text.append("".join(self._unshown))
            self._unshown.clear()

    def _show_call(self, call: Call) -> None:
        if call.parent:
            return
        view = self._call_view(call)
        if earlier := self._views.get(call.id):
            self._calls.replaceWidget(earlier, view)
            discard(earlier)
        else:
            self._calls.addWidget(view)
        self._views[call.id] = view
        if len(self._views) > _SHOWN_CALLS:
            discard(self._views.pop(next(iter(self._views))))


class ReplyView(_CallsView):
    submitted = Signal()

    def __init__(self, session: Session, message: Message, calls: Sequence[Call], undoable: bool) -> None:
        super().__init__(session)
        self.message = message
        for call in calls[-_SHOWN_CALLS:]:
            self._calls.addWidget(self._call_view(call))
            text = string(call.data, "text")
            if text and "pages" not in call.data and text.strip()[-200:] not in message.text:
                self._calls.addWidget(
                    TextCard(session, string(call.data, "title") or title_of(call.skill), text)
                )
        if len(calls) > _SHOWN_CALLS:
            more = tr("{count} earlier calls", count=len(calls) - _SHOWN_CALLS)
            self._calls.insertLayout(
                0, row(button(more, partial(self.calls_wanted.emit, message.request), "quiet"), None)
            )
        self._box.addWidget(Markdown(message.text[:_SHOWN_CHARS]))
        if len(message.text) > _SHOWN_CHARS:
            whole = button(tr("Show all"), lambda: show_text(self, tr("Reply"), message.text), "source")
            self._box.addLayout(row(whole, None))
        add(self._box, *(Citation(session, citation) for citation in message.citations[:_SHOWN_CALLS]))
        if message.offers:
            self._add_offers(message.offers)
        self._add_tools(undoable)

    def _add_offers(self, offers: Sequence[Json]) -> None:
        buttons = [button(offer["label"], partial(self._accept, offer), "offer") for offer in offers]
        if sum(len(offer["label"].encode()) + 5 for offer in offers) <= _OFFER_ROW_CHARS:
            self._box.addLayout(row(*buttons, None))
        else:
            add(self._box, *(row(offer, None) for offer in buttons))

    def _add_tools(self, undoable: bool) -> None:
        tools = row(copy_tool(lambda: self.message.text), gap=2)
        asked = self._session.core.chats.of_request(self.message.request)[0]
        if asked.role == "user" and asked.text and not re.fullmatch(r"/\w+", asked.text):
            again = partial(self._session.jobs.resend, self.message, None, tr("Regenerate"))
            wrong = tool(
                "wrong", tr("Wrong skill"), lambda: SkillPicker(self, self._session, self._correct).open()
            )
            add(tools, tool("again", tr("Regenerate"), again), wrong)
        if undoable:
            tools.addWidget(button(tr("Undo"), self._undo, "quiet", "undo"))
        self._box.addLayout(add(tools, None))

    def _submit(self, title: str, work: Work) -> None:
        self._session.jobs.submit(self.message.chat, title, work)
        self.submitted.emit()

    def _accept(self, offer: Json) -> None:
        message = self.message
        self._submit(offer["label"], lambda assistant, front: assistant.accept(message, offer, front))

    def _correct(self, skill: str | None) -> None:
        message = self.message
        self._submit(tr("Wrong skill"), lambda assistant, front: assistant.correct(message, skill, front))

    def _undo(self) -> None:
        message = self.message
        self._submit(
            tr("Undo"), lambda assistant, front: assistant.undo(message.request, message.chat, front)
        )
