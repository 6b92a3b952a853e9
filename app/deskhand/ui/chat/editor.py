"""The box that the user types in."""

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit

from deskhand.ui.kit.language import tr

LONG_TEXT = 4000
"""A longer paste is kept beside the box: laying it out would stall the window, and bury the request."""

_MOST_LINES = 8


class Editor(QPlainTextEdit):
    entered = Signal()
    passage_pasted = Signal(str)
    files_pasted = Signal(QMimeData)

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setProperty("kind", "bare")
        self.setAccessibleName(tr("Message"))
        self.setPlaceholderText(tr("Ask anything, drop a file, or type / for a skill"))
        self.setAcceptDrops(False)  # Drops go to the window.
        self._composing = False
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def _fit(self) -> None:
        lines = max(1, min(_MOST_LINES, int(self.document().size().height())))
        self.setFixedHeight(lines * (self.fontMetrics().lineSpacing() + 1) + 10)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._composing = bool(event.preeditString())
        super().inputMethodEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        elif not self._composing:
            self.entered.emit()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasText() or source.hasImage() or source.hasUrls()

    def insertFromMimeData(self, source: QMimeData) -> None:
        # Spreadsheets offer copied cells as a picture too; their text is what is meant.
        if any(url.isLocalFile() for url in source.urls()) or (source.hasImage() and not source.hasText()):
            self.files_pasted.emit(source)
        elif len(text := source.text()) > LONG_TEXT:
            self.passage_pasted.emit(text)
        else:
            self.insertPlainText(text)
