"""A list of one-line items, each cut to fit."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem

from deskhand.ui.kit.controls import tip
from deskhand.ui.kit.table import Index
from deskhand.ui.kit.theme import colours, icon

_NOTE = Qt.ItemDataRole.AccessibleDescriptionRole
_NOTE_INDENT = 150


class _Noted(QStyledItemDelegate):
    """Draws an item's note after its text, more faintly."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if note := index.data(_NOTE):
            metrics = painter.fontMetrics()
            room = option.rect.adjusted(
                max(_NOTE_INDENT, metrics.horizontalAdvance(index.data()) + 28), 0, -8, 0
            )
            shown = metrics.elidedText(note, Qt.TextElideMode.ElideRight, room.width())
            painter.setPen(QColor(colours["muted"]))
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, shown)


class Lines(QListWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.ensurePolished()  # The one item size is measured once, and must include the style's padding.
        self.setUniformItemSizes(True)
        self.setIconSize(QSize(18, 18))
        self.setItemDelegate(_Noted(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def add(self, text: str, image: str = "", note: str = "") -> QListWidgetItem:
        item = QListWidgetItem(text)
        item.setToolTip(tip(note or text))
        item.setData(_NOTE, " ".join(note.split()))
        if image:
            item.setIcon(icon(image))
        self.addItem(item)
        return item

    def add_heading(self, text: str) -> None:
        item = self.add(text)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setFont(QFont(self.font().family(), 9, QFont.Weight.DemiBold))
        item.setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
