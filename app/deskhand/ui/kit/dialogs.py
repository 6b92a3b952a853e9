"""Dialogs. None blocks: each calls back, so that no event loop runs inside another."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from deskhand.ui.kit.controls import Action, button, field, label
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import Item, column, row
from deskhand.ui.kit.text import Text

_LINE_CHARS = 5000


class Dialog(QDialog):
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
        super().__init__(parent.window() if parent else None)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(width)
        self.buttons = row(None, button(close or (tr("Cancel") if accept else tr("Close")), self.reject))
        if accept:
            self.confirm = button(accept, self.accept, "primary")
            self.confirm.setDefault(True)
            self.buttons.addWidget(self.confirm)
        self.setLayout(column(label(title, "title", wrap=True), *body, self.buttons, gap=14, margins=22))
        self.resize(width, self.heightForWidth(width))


def reader(text: str, name: str) -> QPlainTextEdit:
    """A scrolling view of plain text of any length."""
    view = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
    view.setAccessibleName(name)
    # Qt lays out a whole paragraph at once, so a huge one would freeze the window.
    view.setPlainText(
        "\n".join(
            line[start : start + _LINE_CHARS]
            for line in text.splitlines()
            for start in range(0, len(line) or 1, _LINE_CHARS)
        )
    )
    return view


def inform(parent: QWidget | None, title: str, message: str) -> Dialog:
    dialog = Dialog(parent, title, Text(message), None)
    dialog.open()
    return dialog


def show_text(parent: QWidget, title: str, text: str) -> None:
    dialog = Dialog(parent, title, reader(text, title))
    dialog.resize(760, 600)
    dialog.open()


def confirm(parent: QWidget, title: str, lines: Sequence[str], accept: str, agreed: Action) -> Dialog:
    """All of `lines` can be read before agreeing. Enter does not agree: the user may be typing."""
    text = "\n".join(lines)
    short = len(lines) <= 8 and len(text) < 700
    body = [Text(text), None] if short else [reader(text, title)]
    dialog = Dialog(parent, title, *body, accept=accept, width=520 if short else 720)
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
