"""Dialogs. None blocks: each calls back, so that no event loop runs inside another."""

import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from deskhand.ui.kit.controls import Action, button, delay, field, label
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import Item, column, order_tabs, row
from deskhand.ui.kit.text import Text, escaped, home_relative

_WIDTH = 560


class Sheet(QDialog):
    """A window beside the main one, which is deleted when it closes."""

    def __init__(self, parent: QWidget | None, title: str) -> None:
        super().__init__(parent.window() if parent else None)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)

    def focusNextPrevChild(self, next: bool) -> bool:
        order_tabs(self)
        return super().focusNextPrevChild(next)


class Dialog(Sheet):
    """A title, a body and buttons. With no `accept` text it has only one, which closes it."""

    def __init__(
        self,
        parent: QWidget | None,
        title: str,
        *body: Item,
        accept: str = "",
        close: str = "",
        width: int = 480,
    ) -> None:
        super().__init__(parent, title)
        self.setMinimumWidth(width)
        self.buttons = row(None, button(close or (tr("Cancel") if accept else tr("Close")), self.reject))
        if accept:
            self.confirm = button(accept, self.accept, "primary")
            self.confirm.setDefault(True)
            self.buttons.addWidget(self.confirm)
        self.setLayout(column(label(title, "title", wrap=True), *body, self.buttons, gap=14, margins=22))
        self.resize(width, self.heightForWidth(width))


class Reader(QPlainTextEdit):
    """A scrolling view of plain text of any length. It fills a part at a time, so the window never waits."""

    def __init__(self, text: str, name: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        self.setAccessibleName(name)
        # Qt lays out a whole paragraph at once, so a huge one is broken.
        self._parts = (found[0] for found in re.finditer(r"(?s)(?:[^\n]{0,5000}\n){1,200}|.{1,5000}", text))
        self._more = delay(self, 0, self._fill)
        self._fill()

    def _fill(self) -> None:
        if (part := next(self._parts, None)) is not None:
            end = QTextCursor(self.document())
            end.movePosition(QTextCursor.MoveOperation.End)
            end.insertText(part if part.endswith("\n") else f"{part}\n")
            self._more.start()


def inform(parent: QWidget | None, title: str, message: str) -> Dialog:
    dialog = Dialog(parent, title, Text(message).hug(_WIDTH - 44), None, width=_WIDTH)
    dialog.open()
    return dialog


def show_text(parent: QWidget, title: str, text: str) -> None:
    dialog = Dialog(parent, title, Reader(text, title))
    dialog.resize(760, 600)
    dialog.open()


def confirm(parent: QWidget, title: str, lines: Sequence[str], accept: str, agreed: Action) -> Dialog:
    """All of `lines` can be read before agreeing. Enter does not agree: the user may be typing."""
    text = "\n".join(map(home_relative, lines))
    short = len(lines) <= 8 and len(text) < 700
    spaced = "".join(escaped(line, "margin-bottom: 6px") for line in text.split("\n")) if short else ""
    body = [Text().set_html(spaced).hug(_WIDTH - 44), None] if short else [Reader(text, title)]
    dialog = Dialog(parent, title, *body, accept=accept, width=_WIDTH if short else 760)
    dialog.confirm.setDefault(False)
    dialog.accepted.connect(lambda: agreed())
    dialog.open()
    return dialog


def ask_line(
    parent: QWidget,
    title: str,
    note: str,
    given: Callable[[str], object],
    text: str = "",
    secret: bool = False,
) -> Dialog:
    line = field(title, text, secret=secret)
    line.selectAll()
    dialog = Dialog(parent, title, label(note, "muted", wrap=True), line, accept=tr("OK"))
    dialog.accepted.connect(lambda: given(line.text()))
    dialog.open()
    line.setFocus()
    return dialog
