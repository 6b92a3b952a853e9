"""Small controls. Qt guesses at rich text and at `&` shortcuts; these show text as it is written."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from PySide6.QtCore import QObject, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QStyledItemDelegate,
    QToolButton,
    QWidget,
)

from deskhand.events import Progress
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import Panel, column, row
from deskhand.ui.kit.messages import translated
from deskhand.ui.kit.theme import icon

Action = Callable[[], object]


def tip(text: str) -> str:
    """A tooltip that shows `text` literally."""
    return f"<p style='white-space: {'pre' if len(text) < 60 else 'pre-wrap'}'>{html.escape(text[:600])}</p>"


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def _literal(text: str) -> str:
    return shorten(text, 70).replace("&", "&&")


def label(text: str = "", kind: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setText(text)
    made.setIndent(0)
    made.setProperty("kind", kind)
    if wrap:
        made.setMinimumWidth(1)  # One long word must not widen the window.
    return made


class Elided(QLabel):
    """One line that takes the room there is, and is cut to fit."""

    def __init__(
        self, text: str = "", kind: str = "", cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight
    ) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._cut = cut
        self.setProperty("kind", kind)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(1)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text[:600].split()))
        self.setToolTip(tip(text) if text else "")

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), self._cut, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


def picture(name: str, size: int = 18) -> QLabel:
    made = label()
    made.setPixmap(icon(name).pixmap(size, size))
    made.setFixedSize(size, size)
    return made


def button(text: str, action: Action, kind: str = "", image: str = "") -> QPushButton:
    made = QPushButton(_literal(text), autoDefault=False)
    made.setProperty("kind", kind)
    made.setAccessibleName(text)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    if image:
        made.setIcon(icon(image))
        made.setText(f" {made.text()}")
    made.clicked.connect(lambda: action())
    return made


def tool(image: str, name: str, action: Action, kind: str = "") -> QToolButton:
    """A button with only an icon; `name` is its tooltip, and what a screen reader says."""
    made = QToolButton()
    made.setIcon(icon(image))
    made.setIconSize(QSize(18, 18))
    made.setProperty("kind", kind)
    made.setAccessibleName(name)
    made.setToolTip(tip(name))
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.clicked.connect(lambda: action())
    return made


def copy_tool(text: Callable[[], str]) -> QToolButton:
    def copy() -> None:
        QApplication.clipboard().setText(text())
        made.setIcon(icon("ok"))
        QTimer.singleShot(1200, made, lambda: made.setIcon(icon("copy")))

    made = tool("copy", tr("Copy"), copy)
    return made


def switch(name: str, on: bool, changed: Callable[[bool], object] | None = None) -> QCheckBox:
    made = QCheckBox()
    made.setChecked(on)
    made.setAccessibleName(name)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if changed:
        made.clicked.connect(lambda: changed(made.isChecked()))
    return made


def field(name: str, text: str = "", hint: str = "", *, secret: bool = False, image: str = "") -> QLineEdit:
    made = QLineEdit(text, placeholderText=hint)
    made.setAccessibleName(name)
    if secret:
        made.setEchoMode(QLineEdit.EchoMode.Password)
    if image:
        made.setAcceptDrops(False)  # A file dropped on a search box is meant for the window.
        made.addAction(icon(image), QLineEdit.ActionPosition.LeadingPosition)
    return made


def choice(
    name: str, options: Mapping[Any, str], current: Any = None, changed: Callable[[Any], object] | None = None
) -> QComboBox:
    made = QComboBox()
    made.setAccessibleName(name)
    made.setItemDelegate(QStyledItemDelegate(made))  # The default one ignores style sheets.
    for value, text in options.items():
        made.addItem(text, value)
        if value == current:
            made.setCurrentIndex(made.count() - 1)
    if changed:
        made.currentIndexChanged.connect(lambda _: changed(made.currentData()))
    return made


class Bar(QProgressBar):
    def __init__(self, done: float = 0, total: float | None = 1) -> None:
        super().__init__(textVisible=False)
        self.set(done, total)

    def set(self, done: float, total: float | None) -> None:
        """With no total, it shows only that work goes on."""
        self.setRange(0, 1000 if total else 0)
        self.setValue(int(1000 * max(0, min(1, done / total))) if total else 0)


class ProgressLine(Panel):
    """What is going on, how far it has come, and a button that ends it."""

    def __init__(self, end: str, action: Action) -> None:
        self._note, self._amount, self._bar = Elided(), label("", "small"), Bar()
        status = column(row(self._note, self._amount), self._bar, gap=6)
        super().__init__("notice", row(status, button(end, action), gap=14, margins=12))
        self.hide()

    def set(self, progress: Progress | None) -> None:
        self.setVisible(progress is not None)
        if progress:
            self._note.setText(translated(progress.note))
            self._amount.setText(f"{progress.done / progress.total:.0%}" if progress.total else "")
            self._bar.set(progress.done, progress.total)


def menu_item(menu: QMenu, text: str, action: Action, image: str = "") -> QAction:
    item = menu.addAction(_literal(text))
    if image:
        item.setIcon(icon(image))
    item.triggered.connect(lambda: action())
    return item


def show_menu(under: QWidget, items: Iterable[tuple[str, Action]]) -> None:
    menu = QMenu(under)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for text, action in items:
        menu_item(menu, text, action)
    menu.popup(under.mapToGlobal(under.rect().bottomLeft()))


def delay(owner: QObject, milliseconds: int, action: Action) -> QTimer:
    """A timer that acts once after each `start`, so that a burst of changes costs one update."""
    timer = QTimer(owner, singleShot=True, interval=milliseconds)
    timer.timeout.connect(action)
    return timer
