"""The middle of the window: the open chat and its message box."""

from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QStackedLayout, QWidget

from deskhand import paths
from deskhand.events import Message
from deskhand.sdk import Json
from deskhand.ui.chat.composer import Composer
from deskhand.ui.chat.conversation import WIDTH, Conversation
from deskhand.ui.chat.draft import Draft
from deskhand.ui.chat.empty import EmptyChat, suggestions
from deskhand.ui.chat.form import SkillForm
from deskhand.ui.chat.messages import is_typed
from deskhand.ui.chat.notices import Notice, Notices
from deskhand.ui.jobs import Unsaved
from deskhand.ui.kit.controls import Action, delay
from deskhand.ui.kit.language import title_of, tr
from deskhand.ui.kit.layout import Panel, centred, column
from deskhand.ui.model_offer import ModelOffer
from deskhand.ui.session import Session

if TYPE_CHECKING:
    from deskhand.registry.manifest import Skill

_READ_AT_ONCE = {".pdf", ".docx", ".pptx", ".odt", ".rtf", ".epub", ".eml"}
_MOST_READ_AT_ONCE = 3
"""A larger drop is for a request about all of it, which should not wait behind the reading of each."""


def _save_screenshot(image: QImage) -> Path:
    path = paths.pasted() / f"Screenshot {datetime.now():%Y-%m-%d %H.%M.%S.%f}.png"
    if not image.save(str(path)):
        raise OSError(tr("{path} could not be written.", path=path))
    return path


class ChatPane(QWidget):
    opened = Signal()
    """Another chat is in view."""

    def __init__(self, session: Session, choose_model: Action) -> None:
        super().__init__()
        self._session, self._core = session, session.core
        self.chat: int | None = None
        self._editing: tuple[Message, Notice] | None = None
        self.conversation, self.notices, self.composer = Conversation(session), Notices(), Composer(session)
        self.empty = EmptyChat(self.composer.pick)
        self._pages = QStackedLayout()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.conversation)
        foot = Panel("", column(ModelOffer(session, choose_model), self.notices, self.composer, gap=6))
        whole = column(Panel("", self._pages), centred(foot, WIDTH, (24, 0, 24, 16)), gap=0)
        whole.setStretch(0, 1)
        self.setLayout(whole)
        self._draft_timer = delay(self, 400, self.save_draft)
        self.composer.edited.connect(self._draft_timer.start)
        self.composer.sent.connect(self._send)
        self.composer.files_picked.connect(self.attach)
        self.composer.editor.files_pasted.connect(self.receive)
        self.composer.slash.picked.connect(self._open_form)
        self.empty.suggested.connect(self.suggest)
        self.conversation.edit_wanted.connect(self._edit)
        session.failed.connect(self.notices.warn)
        session.downloads.replaced.connect(self.notices.warn)
        session.jobs.branched.connect(self._follow_branch)
        session.jobs.returned.connect(self._take_back)
        self._show_draft()

    def open(self, chat: int | None, last: int | None = None) -> None:
        """None is a new chat, which is saved with its first message."""
        self._stop_editing()
        self.save_draft()
        self._show(chat, last)
        self._show_draft()

    def _show(self, chat: int | None, last: int | None = None) -> None:
        self.chat = chat
        self.conversation.open(chat, last)
        self._pages.setCurrentWidget(self.empty if chat is None else self.conversation)
        self.opened.emit()

    def _show_draft(self) -> None:
        self.composer.set(Draft.load(self._core, self.chat))
        self._draft_timer.stop()
        self._saved_draft = self.composer.draft

    def save_draft(self) -> None:
        if not self._editing and (draft := self.composer.draft) != self._saved_draft:
            draft.save(self._core, self.chat)
            self._saved_draft = draft

    def _saved_chat(self) -> int:
        if self.chat is None:
            self._saved_draft = Draft()
            self._saved_draft.save(self._core, None)
            self._show(self._core.chats.create())
            self._draft_timer.start()
        assert self.chat is not None
        self.conversation.follow()
        return self.chat

    def suggest(self, request: str) -> None:
        """It takes the place of another suggestion, and goes after anything else that is in the box."""
        draft = self.composer.draft
        if any(draft.text == text for _, text in suggestions()):
            draft = replace(draft, text="")
        self.composer.set(draft.joined(Draft(request)))
        self.composer.editor.setFocus()

    def _send(self) -> None:
        draft, chat = self.composer.draft, self._saved_chat()
        if self._editing:
            message = self._editing[0]
            self._stop_editing()
            self._session.jobs.resend(message, draft.text)
            # An edit keeps the message's own files. Others wait for the next message.
            self.composer.attach(list(map(Path, draft.attachments)))
        else:
            self._session.jobs.ask(chat, draft.text, draft.attachments)
            self.composer.set(Draft())
            self.save_draft()

    def _last_reply(self) -> Message | None:
        latest = self._core.chats.messages(self.chat, limit=2) if self.chat else []
        return next((message for message in reversed(latest) if message.role == "assistant"), None)

    def copy_last_reply(self) -> None:
        if reply := self._last_reply():
            QApplication.clipboard().setText(reply.text)

    def regenerate(self) -> None:
        if (reply := self._last_reply()) and is_typed(self._core.chats.of_request(reply.request)[0]):
            self._session.jobs.resend(reply)

    def _take_back(self, unsent: Unsaved) -> None:
        chat, draft = unsent.chat, Draft(unsent.text, unsent.attachments)
        if chat == self.chat:
            self.composer.set(draft.joined(self.composer.draft))
        elif chat not in self._core.chats.deleted():
            draft.joined(Draft.load(self._core, chat)).save(self._core, chat)

    def _edit(self, message: Message) -> None:
        self._stop_editing()
        self.save_draft()
        note = tr("Editing a message. Sending it starts a copy of this chat from there.")
        notice = self.notices.add("edit", note)
        notice.dismissed.connect(self._stop_editing)
        self._editing = message, notice
        self.composer.set(Draft(message.text))
        self.composer.editor.setFocus()

    def _stop_editing(self) -> None:
        if self._editing:
            (_, notice), self._editing = self._editing, None
            self.notices.remove(notice)
            self._show_draft()

    def escape(self) -> None:
        """Leave an edit; or else stop the running request."""
        if self._editing:
            self._stop_editing()
        else:
            self._session.jobs.stop()

    def _follow_branch(self, left: int, branch: int) -> None:
        if self.chat == left:
            self.open(branch)
            self.composer.set(Draft.load(self._core, left))

    def receive(self, dropped: QMimeData) -> None:
        """Take what was dropped or pasted: files and folders, a picture, or text."""
        if files := [Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()]:
            self.attach(files)
        elif dropped.hasImage() and not dropped.hasText():
            save = partial(_save_screenshot, QImage(dropped.imageData()))
            self._session.tasks.run(self, save, lambda path: self.attach([path]))
        else:
            self.composer.editor.insertFromMimeData(dropped)

    def attach(self, files: list[Path]) -> None:
        """A document is read at once, and goes with the next message too. Other files wait for it."""
        documents = [path for path in files if path.suffix.lower() in _READ_AT_ONCE and not path.is_dir()]
        if documents == files and len(files) <= _MOST_READ_AT_ONCE and not self.composer.attachments:
            self._session.jobs.ask(self._saved_chat(), "", [str(path) for path in files])
        else:
            self.composer.attach(files)
        self.composer.editor.setFocus()

    def _open_form(self, skill: "Skill") -> None:
        SkillForm(self, skill.manifest, self.composer.attachments, partial(self.run, skill.name)).open()

    def run(self, skill: str, arguments: Json) -> None:
        chat = self._saved_chat()
        self._session.jobs.submit(
            chat, title_of(skill), lambda assistant, front: assistant.run(skill, arguments, chat, front)
        )
        given = [
            item for value in arguments.values() for item in (value if isinstance(value, list) else [value])
        ]
        self.composer.detach([path for path in self.composer.attachments if str(path) in given])
