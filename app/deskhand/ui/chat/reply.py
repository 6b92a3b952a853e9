"""A reply: its calls and their cards, its text, and what the user can do next."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from deskhand.assistant.results import string
from deskhand.calls import Call
from deskhand.events import CallChanged, Event, Message, Progress, TextWritten
from deskhand.sdk import Json
from deskhand.ui.chat.cards import cards_of
from deskhand.ui.chat.citations import Citation
from deskhand.ui.chat.messages import is_typed
from deskhand.ui.chat.receipt import without_repeats
from deskhand.ui.chat.skill_picker import SkillPicker
from deskhand.ui.chat.wording import worded
from deskhand.ui.jobs import Job, Work
from deskhand.ui.kit.controls import Bar, Elided, button, copy_tool, delay, tool
from deskhand.ui.kit.dialogs import show_text
from deskhand.ui.kit.figures import seconds_text
from deskhand.ui.kit.language import title_of, tr
from deskhand.ui.kit.layout import add, clear, column, discard, row
from deskhand.ui.kit.markdown import Markdown
from deskhand.ui.kit.messages import translated
from deskhand.ui.questions import Question
from deskhand.ui.session import Session

_SHOWN_CHARS = 8000
_SHOWN_CALLS = 6
_OFFER_ROW_CHARS = 64
_UNKNOWN = Progress("")


class _CallsView(QWidget):
    """What a live reply and a saved one share."""

    calls_wanted = Signal(str)
    """The user wants to see this request in the log."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._steps, self._words, self._cards = column(gap=0), column(gap=6), column()
        self._box = column(self._steps, self._words, self._cards, gap=6)
        self.setLayout(self._box)

    def _add_step(self, caption: str, request: str, status: str = "") -> None:
        self._steps.addLayout(
            row(button(caption, lambda: self.calls_wanted.emit(request), "quiet", status), None)
        )

    def _show_steps(self, calls: Sequence[Call]) -> None:
        clear(self._steps)
        if (earlier := len(calls) - _SHOWN_CALLS) > 0:
            self._add_step(tr("{count} earlier calls", count=earlier), calls[0].request)
        for call in calls[-_SHOWN_CALLS:]:
            seconds = seconds_text(call.envelope.meta.get("seconds")) if call.envelope else ""
            self._add_step(
                " · ".join(filter(None, (title_of(call.skill), seconds))), call.request, call.status
            )


class LiveReply(_CallsView):
    def __init__(self, session: Session, job: Job) -> None:
        super().__init__(session)
        self._job, self._progress = job, _UNKNOWN
        self._unshown = ["".join(job.text)[-_SHOWN_CHARS:]] if job.text else []
        self.text = Markdown()
        self._note, self._bar = Elided("", "muted"), Bar(0, None)
        self._bar.setFixedWidth(56)
        self._words.addWidget(self.text)
        self._box.addLayout(row(self._bar, self._note, gap=10, margins=(0, 4, 0, 4)))
        self._redraw = delay(self, 40, self._flush)
        self._redraw.start()
        session.model_changed.connect(self._show_progress)
        session.jobs.questions.asked.connect(self._wait_for)
        self._show_progress()
        for call in list(job.calls.values())[-_SHOWN_CALLS:]:
            self._show_call(call)

    def receive(self, event: Event) -> None:
        match event:
            case TextWritten(text):
                self._unshown.append(text)
                if not self._redraw.isActive():
                    self._redraw.start()
            case CallChanged(call):
                self._show_call(call)
            case Progress():
                self._note_progress(event)

    def _note_progress(self, progress: Progress = _UNKNOWN) -> None:
        self._progress = progress
        self._show_progress()

    def _show_progress(self) -> None:
        progress, model = self._progress, self._session.model
        waiting = tr("Loading the model…") if model is None or model.phase == "loading" else tr("Working…")
        self._note.setText(translated(progress.note) or waiting)
        self._bar.set(progress.done, progress.total)

    def _wait_for(self, question: Question) -> None:
        """The bar stands still: a question may be left open all night."""
        if question.cancel is self._job.cancel:
            self._note_progress(Progress(tr("Waiting for you"), total=1))
            question.answer.add_done_callback(lambda _: self._session.tasks.post(self, self._note_progress))

    def _flush(self) -> None:
        if self._unshown:
            self.text.append("".join(self._unshown))
            self._unshown.clear()

    def _show_call(self, call: Call) -> None:
        if not call.parent:
            self._show_steps([each for each in self._job.calls.values() if not each.parent])
            # Its prose is on the way as text, so that gets no card yet.
            add(self._cards, *cards_of(self._session, call, string(call.data, "text")))
            while (
                self._cards.count() > _SHOWN_CALLS
                and (item := self._cards.takeAt(0))
                and (card := item.widget())
            ):
                discard(card)


class ReplyView(_CallsView):
    submitted = Signal()

    def __init__(self, session: Session, message: Message, calls: Sequence[Call]) -> None:
        super().__init__(session)
        self.message = message
        self._text = text = worded(message, calls)
        shown = calls[-_SHOWN_CALLS:]
        self._show_steps(calls)
        add(self._cards, *(card for call in shown for card in cards_of(session, call, message.text)))
        self._words.addWidget(Markdown(without_repeats(text[:_SHOWN_CHARS], shown)))
        if len(text) > _SHOWN_CHARS:
            whole = button(tr("Show all"), lambda: show_text(self, tr("Reply"), text), "source")
            self._words.addLayout(row(whole, None))
        add(self._box, *(Citation(session, citation) for citation in message.citations[:_SHOWN_CALLS]))
        self._offers = column()
        self._box.addLayout(self._offers)
        self._add_offers(message.offers)
        self._add_tools(calls)

    def _add_offers(self, offers: Sequence[Json]) -> None:
        names = [
            title_of(offer["skill"]) if offer.get("action") == "choose" else offer["label"]
            for offer in offers
        ]
        buttons = [
            button(name, partial(self._accept, offer), "offer")
            for name, offer in zip(names, offers, strict=True)
        ]
        if sum(len(name.encode()) + 5 for name in names) > _OFFER_ROW_CHARS:
            add(self._offers, *(row(offer, None) for offer in buttons))
        elif buttons:
            self._offers.addLayout(row(*buttons, None))

    def pass_by(self) -> None:
        """The chat has gone on, so a question that it asked can no longer be answered."""
        if self.message.pending:
            clear(self._offers)

    def _add_tools(self, calls: Sequence[Call]) -> None:
        tools = row(copy_tool(lambda: self._text), gap=2)
        self._box.addLayout(tools)
        if is_typed(self._session.core.chats.of_request(self.message.request)[0]):
            again = tool("again", tr("Regenerate"), partial(self._session.jobs.resend, self.message))
            add(tools, again, tool("wrong", tr("Wrong skill"), self._pick_skill))
        if any(call.envelope and call.envelope.meta.get("changed") for call in calls):
            self._undo_button = button(tr("Undo"), self._undo, "quiet", "undo")
            self._undo_button.hide()
            tools.addWidget(self._undo_button)
            self._session.store_changed.connect(self._offer_undo)
            self._offer_undo()
        tools.addStretch()

    def _offer_undo(self) -> None:
        core, request = self._session.core, self.message.request
        self._session.tasks.latest(self, lambda: core.changes.can_undo(request), self._undo_button.setVisible)

    def _pick_skill(self) -> None:
        SkillPicker(self, self._session, self._correct).open()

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
