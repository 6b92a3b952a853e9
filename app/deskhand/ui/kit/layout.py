"""Rows, columns and frames. In a list of items, None is stretching space."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

Item = QWidget | QLayout | None
Margins = int | tuple[int, int, int, int]
_Box = TypeVar("_Box", bound=QBoxLayout)


def add(box: _Box, *items: Item) -> _Box:
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box


def _spaced(box: _Box, gap: int, margins: Margins) -> _Box:
    box.setSpacing(gap)
    box.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    return box


def row(*items: Item, gap: int = 8, margins: Margins = 0) -> QHBoxLayout:
    return add(_spaced(QHBoxLayout(), gap, margins), *items)


def column(*items: Item, gap: int = 8, margins: Margins = 0) -> QVBoxLayout:
    return add(_spaced(QVBoxLayout(), gap, margins), *items)


class Panel(QFrame):
    """A frame whose look is the style sheet's `kind`."""

    def __init__(self, kind: str = "", layout: QLayout | None = None) -> None:
        super().__init__()
        self.setProperty("kind", kind)
        if layout is not None:
            self.setLayout(layout)


def centred(content: QWidget, width: int, margins: Margins = 0) -> QHBoxLayout:
    """`content` takes all the room up to `width`."""
    content.setMaximumWidth(width)
    box = row(None, content, None, gap=0, margins=margins)
    box.setStretch(1, 1000)
    return box


class Scrolled(QScrollArea):
    def __init__(self, layout: QLayout) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(Panel("scrolled", layout))


def _in_reading_order(part: QWidget | QLayout) -> Iterator[QWidget]:
    inner: list[Item]
    if isinstance(part, QLayout):
        items = filter(None, map(part.itemAt, range(part.count())))
        inner = [item.widget() or item.layout() for item in items]
    elif not part.isVisible():
        return
    elif part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part
        return
    elif isinstance(part, QSplitter):
        inner = [part.widget(at) for at in range(part.count())]
    else:
        inner = [part.widget() if isinstance(part, QScrollArea) else part.layout()]
    for each in inner:
        if each is not None:
            yield from _in_reading_order(each)


def order_tabs(window: QWidget) -> None:
    """Qt's own order is that in which widgets were made, and messages and lists are made late."""
    for first, second in pairwise(_in_reading_order(window)):
        QWidget.setTabOrder(first, second)


def present(window: QWidget) -> None:
    """Bring a window to the front, even if it is hidden or minimized."""
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()


def clear(box: QLayout) -> None:
    while (item := box.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            discard(widget)
        elif (inner := item.layout()) is not None:
            clear(inner)
            inner.deleteLater()


def refill(box: QBoxLayout, *items: Item) -> None:
    clear(box)
    add(box, *items)
