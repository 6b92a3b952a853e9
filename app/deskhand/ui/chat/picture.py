"""Pictures that Deskhand itself drew: charts, codes and cited pages."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget


def load_png(content: bytes) -> QImage:
    """Null unless it is a PNG, so that no other decoder sees the bytes."""
    return QImage.fromData(content) if content.startswith(b"\x89PNG") else QImage()


class Picture(QWidget):
    """Shrinks to the width that it is given."""

    def __init__(self, image: QImage, name: str, tallest: int = 10_000) -> None:
        super().__init__()
        self._image, self._tallest = image, min(tallest, image.height())
        self._scaled = QPixmap()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(self._tallest)

    def _size(self) -> QSize:
        return self._image.size().scaled(self.width(), self._tallest, Qt.AspectRatioMode.KeepAspectRatio)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setFixedHeight(self._size().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self._size()
        pixels = size * self.devicePixelRatioF()
        if self._scaled.size() != pixels:
            smooth = Qt.TransformationMode.SmoothTransformation
            self._scaled = QPixmap.fromImage(self._image.scaled(pixels, mode=smooth))
        with QPainter(self) as painter:
            painter.drawPixmap(QRect((self.width() - size.width()) // 2, 0, *size.toTuple()), self._scaled)
