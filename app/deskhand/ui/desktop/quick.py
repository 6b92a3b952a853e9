"""The quick-ask box: one question and its answer, without the window."""

from PySide6.QtCore import Qt, Signal

from deskhand.ui.chat.composer import stop_tool
from deskhand.ui.chat.conversation import Conversation
from deskhand.ui.chat.editor import Editor
from deskhand.ui.chat.header import Signs
from deskhand.ui.chat.notices import Notices
from deskhand.ui.kit.controls import picture, tool
from deskhand.ui.kit.dialogs import Sheet
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import Panel, column, row
from deskhand.ui.session import Session


class QuickAsk(Sheet):
    continued = Signal(object, str)
    """The chat, if one has begun, and what is typed and not sent."""

    def __init__(self, session: Session) -> None:
        super().__init__(None, tr("Quick ask"))
        self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint)
        self._session = session
        self.editor, self.conversation, notices = Editor(), Conversation(session), Notices()
        self.editor.setPlaceholderText(tr("Ask Deskhand"))
        self.conversation.hide()
        expand = tool("open", tr("Continue in the window"), self._continue)
        line = row(
            picture("deskhand", 24), self.editor, Signs(session), expand, stop_tool(session), margins=10
        )
        whole = column(Panel("composer", line), notices, self.conversation, gap=4, margins=10)
        whole.setStretch(2, 1)
        self.setLayout(whole)
        self.resize(680, 0)
        self.editor.entered.connect(self._ask)
        self.editor.passage_pasted.connect(self.editor.insertPlainText)
        self.conversation.calls_wanted.connect(self._continue)
        self.conversation.edit_wanted.connect(self._continue)
        self.editor.files_pasted.connect(lambda pasted: self.editor.insertPlainText(pasted.text()))
        session.failed.connect(notices.warn)
        session.jobs.branched.connect(self._follow_branch)

    def _ask(self) -> None:
        if text := self.editor.toPlainText().strip():
            chat = self.conversation.chat or self._session.core.chats.create()
            if self.conversation.chat is None:
                self.conversation.open(chat)
                self.conversation.show()
                self.resize(self.width(), 440)
            self._session.jobs.ask(chat, text)
            self.editor.clear()

    def _follow_branch(self, left: int, branch: int) -> None:
        if self.conversation.chat == left:
            self.conversation.open(branch)

    def _continue(self) -> None:
        self.continued.emit(self.conversation.chat, self.editor.toPlainText().strip())
        self.accept()
