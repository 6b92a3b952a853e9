"""Calls for each day, as bars."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from deskhand.ui.kit.language import tr
from deskhand.ui.kit.theme import colours

_TEXT_HEIGHT = 20
_MOST_LABELS = 8


class DailyChart(QWidget):
    def __init__(self, days: list[tuple[str, int, int]]) -> None:
        """Each day is its name, its calls, and how many of them failed."""
        super().__init__()
        self._days = days
        self.setFixedHeight(150)
        self.setAccessibleName(tr("Calls each day"))
        self.setAccessibleDescription("; ".join(f"{name}: {calls}" for name, calls, _ in days))

    def paintEvent(self, event: QPaintEvent) -> None:
        slot, floor = self.width() / len(self._days), self.height() - _TEXT_HEIGHT
        scale = (floor - _TEXT_HEIGHT) / max(1, *(calls for _, calls, _ in self._days))
        width, every = min(36, slot * 0.7), -(-len(self._days) // _MOST_LABELS)
        with QPainter(self) as painter:
            font = painter.font()
            font.setPointSizeF(8)
            painter.setFont(font)
            painter.setPen(QColor(colours["muted"]))
            painter.fillRect(0, floor, self.width(), 1, QColor(colours["edge"]))
            for at, (name, calls, failed) in enumerate(self._days):
                middle = (at + 0.5) * slot
                for count, colour in ((calls, "accent"), (failed, "danger")):
                    bar = QRectF(middle - width / 2, floor - count * scale, width, count * scale)
                    painter.fillRect(bar, QColor(colours[colour]))
                texts = [(floor - calls * scale - _TEXT_HEIGHT, str(calls or ""))]
                if at % every == every // 2:
                    texts.append((floor, name))
                for top, text in texts:
                    painter.drawText(
                        QRectF(middle - 40, top, 80, _TEXT_HEIGHT), Qt.AlignmentFlag.AlignCenter, text
                    )
