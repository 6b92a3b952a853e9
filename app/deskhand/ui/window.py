"""The main window: chats on the left, the conversation in the middle, the call log on the right."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter

from deskhand.sdk import SkillError
from deskhand.store.chats import Chat
from deskhand.ui.chat.actions import ChatActions
from deskhand.ui.chat.header import Header
from deskhand.ui.chat.pane import ChatPane
from deskhand.ui.chat.sidebar import Sidebar, chat_title
from deskhand.ui.kit.controls import Action, label
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import Panel, column, order_tabs
from deskhand.ui.kit.shortcuts import Shortcut, bind
from deskhand.ui.log.panel import LogPanel
from deskhand.ui.session import Session

if TYPE_CHECKING:
    from deskhand.ui.settings.dialog import SettingsDialog


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setWindowTitle("Deskhand")
        self.setAcceptDrops(True)
        self.sidebar = Sidebar(session, self.new_chat, self.open_settings)
        self.header = Header(session, self._show_chat_menu, self._toggle_log)
        self.pane = ChatPane(session, lambda: self.open_settings("models"))
        self.log = LogPanel(session)
        self.chat_actions = ChatActions(session, self.pane, self._show_chat)
        middle = Panel("", column(self.header, self.pane, gap=0))
        middle.setMinimumWidth(440)
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        for part in (self.sidebar, middle, self.log):
            self._splitter.addWidget(part)
        self._splitter.setStretchFactor(1, 1)
        self.setCentralWidget(self._splitter)
        self._drop_hint = label(tr("Drop to attach"), "drop")
        self._drop_hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._drop_hint.setParent(self.pane)
        self._drop_hint.hide()
        self.sidebar.chosen.connect(self.pane.open)
        self.sidebar.list.clicked.connect(lambda: self.pane.composer.editor.setFocus())
        self.sidebar.menu_wanted.connect(self.chat_actions.show_menu)
        self.pane.opened.connect(self._show_chat)
        self.pane.conversation.calls_wanted.connect(self._show_calls)
        session.store_changed.connect(self._show_chat)
        bind(self, self._shortcuts())
        self._restore()
        self.pane.opened.connect(lambda: session.core.settings.set("window.chat", self.pane.chat))

    def _shortcuts(self) -> list[Shortcut]:
        def on_chat(action: Callable[[int], object]) -> Action:
            return lambda: self.pane.chat and action(self.pane.chat)

        composer, chat = self.pane.composer, self.chat_actions
        return [
            ("Ctrl+N", tr("New chat"), self.new_chat),
            ("Ctrl+F", tr("Search chats"), self.sidebar.search.setFocus),
            ("Ctrl+L", tr("Write a message"), composer.editor.setFocus),
            ("Ctrl+O", tr("Attach files"), composer.pick),
            ("Ctrl+K", tr("Run a skill by hand"), composer.slash.open),
            ("Esc", tr("Stop"), self.pane.escape),
            ("Ctrl+Shift+C", tr("Copy the last reply"), self.pane.copy_last_reply),
            ("Ctrl+R", tr("Regenerate"), self.pane.regenerate),
            ("Alt+Up", tr("Previous chat"), lambda: self.sidebar.step(-1)),
            ("Alt+Down", tr("Next chat"), lambda: self.sidebar.step(1)),
            ("F2", tr("Rename the chat"), on_chat(chat.rename)),
            ("Ctrl+P", tr("Pin or unpin the chat"), on_chat(chat.pin)),
            ("Ctrl+E", tr("Export the chat"), on_chat(chat.export)),
            ("Ctrl+Shift+D", tr("Delete the chat"), on_chat(chat.delete)),
            ("Ctrl+J", tr("Show or hide the call log"), self._toggle_log),
            ("Ctrl+,", tr("Settings"), self.open_settings),
            ("Ctrl+W", tr("Close the window"), self.close),
            ("Ctrl+Q", tr("Quit"), self.session.quit),
        ]

    def new_chat(self) -> None:
        self.pane.open(None)
        self.pane.composer.editor.setFocus()

    def open_settings(self, page: str = "general") -> "SettingsDialog":
        # Its pages bring in much that the first paint should not wait for.
        from deskhand.ui.settings.dialog import SettingsDialog

        dialog = SettingsDialog(QApplication.activeModalWidget() or self, self.session, page)
        dialog.open()
        return dialog

    def _stored(self, chat: int | None) -> Chat | None:
        try:
            return self.session.core.chats.get(chat) if chat else None
        except SkillError:
            return None

    def _show_chat(self) -> None:
        chat = self._stored(self.pane.chat)
        if self.pane.chat and not chat:
            self.pane.open(None)  # A `deskhand` command deleted it.
        self.header.title.setText(chat_title(chat))
        self.header.more.setVisible(chat is not None)
        self.sidebar.mark(self.pane.chat)

    def _show_chat_menu(self) -> None:
        if self.pane.chat:
            more = self.header.more
            self.chat_actions.show_menu(self.pane.chat, more.mapToGlobal(more.rect().bottomLeft()))

    def _toggle_log(self) -> None:
        self.log.setVisible(self.log.isHidden())

    def _show_calls(self, request: str) -> None:
        self.log.show()
        self.log.show_request(request)

    def focusNextPrevChild(self, next: bool) -> bool:
        order_tabs(self)
        return super().focusNextPrevChild(next)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.pane.composer.editor.canInsertFromMimeData(event.mimeData()):
            # Never a move: the file manager would delete the original.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self._drop_hint.setGeometry(self.pane.rect().adjusted(16, 16, -16, -16))
            self._drop_hint.raise_()
            self._drop_hint.show()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._drop_hint.hide()

    def dropEvent(self, event: QDropEvent) -> None:
        self._drop_hint.hide()
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.pane.receive(event.mimeData())

    def _restore(self) -> None:
        kept = self.session.core.settings.under("window")
        self.log.setHidden(kept.get("log_hidden", False))
        self.resize(QSize(1280, 780).boundedTo(self.screen().availableSize()))
        self.restoreGeometry(QByteArray.fromBase64(kept.get("geometry", "").encode()))
        self._splitter.setSizes([232, 700, 310])
        self._splitter.restoreState(QByteArray.fromBase64(kept.get("panes", "").encode()))
        if self._stored(kept.get("chat")):
            self.pane.open(kept["chat"])
        self._show_chat()
        self.pane.composer.editor.setFocus()

    def remember(self) -> None:
        self.pane.save_draft()
        settings = self.session.core.settings
        for key, state in (("geometry", self.saveGeometry()), ("panes", self._splitter.saveState())):
            settings.set(f"window.{key}", state.toBase64().toStdString())
        settings.set("window.log_hidden", self.log.isHidden())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()
