"""What can be done to a whole chat."""

from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from deskhand.ui.chat.notices import Notice
from deskhand.ui.chat.pane import ChatPane
from deskhand.ui.chat.sidebar import chat_title
from deskhand.ui.kit.controls import Action, menu_item
from deskhand.ui.kit.dialogs import ask_line
from deskhand.ui.kit.files import pick_target
from deskhand.ui.kit.language import tr
from deskhand.ui.session import Session


class ChatActions:
    def __init__(self, session: Session, pane: ChatPane, changed: Action) -> None:
        self._session, self._chats, self._pane, self._changed = session, session.core.chats, pane, changed
        self._undoable: list[Notice] = []

    def show_menu(self, chat: int, where: QPoint) -> None:
        menu = QMenu(self._pane)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu_item(menu, tr("Rename…"), lambda: self.rename(chat), "edit")
        menu_item(
            menu, tr("Unpin") if self._chats.get(chat).pinned else tr("Pin"), lambda: self.pin(chat), "pin"
        )
        menu_item(menu, tr("Export as Markdown…"), lambda: self.export(chat, ".md"), "save")
        menu_item(menu, tr("Export as JSON…"), lambda: self.export(chat, ".json"), "save")
        menu.addSeparator()
        menu_item(menu, tr("Delete"), lambda: self.delete(chat), "trash")
        menu.popup(where)

    def rename(self, chat: int) -> None:
        def named(title: str) -> None:
            if title.strip():
                self._chats.rename(chat, title.strip())
                self._changed()

        ask_line(self._pane, tr("Rename the chat"), tr("Title"), named, chat_title(self._chats.get(chat)))

    def pin(self, chat: int) -> None:
        self._chats.pin(chat, not self._chats.get(chat).pinned)
        self._changed()

    def export(self, chat: int, suffix: str = ".md") -> None:
        def write(target: Path) -> None:
            from deskhand.assistant import export

            render = export.chat_json if suffix == ".json" else export.chat_markdown
            target.write_text(render(self._session.core, chat), encoding="utf-8")

        pick_target(
            self._pane,
            f"chat{suffix}",
            lambda target: self._session.tasks.run(self._pane, lambda: write(target)),
        )

    def delete(self, chat: int) -> None:
        """It is erased once no notice offers to undo a deletion, or at the next start."""

        def restore() -> None:
            self._chats.restore(chat)
            self._pane.open(chat)

        def erase() -> None:
            if not any(other is not notice and other in self._pane.notices.shown for other in self._undoable):
                self._session.erase_deleted_chats()

        title = chat_title(self._chats.get(chat))
        for job in reversed(self._session.jobs.of_chat(chat)):
            self._session.jobs.withdraw(job)
        if self._pane.chat == chat:
            self._pane.open(None)
        self._chats.delete(chat)
        notice = self._pane.notices.add("trash", tr("Deleted “{title}”.", title=title), {tr("Undo"): restore})
        notice.dismissed.connect(erase)
        self._undoable.append(notice)
        self._changed()
