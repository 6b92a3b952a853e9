"""A read-only table that draws only the rows in sight."""

import re
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from deskhand.ui.kit.controls import tip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
ROW_HEIGHT = 30
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_Role = Qt.ItemDataRole


def cell_text(value: Any) -> str:
    return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)


def _is_figure(cell: Any) -> bool:
    """A number, a percentage or a duration."""
    return isinstance(cell, int | float) or bool(re.fullmatch(r"[\d.]+(%| m?s)", str(cell)[:20]))


class _Rows(QAbstractTableModel):
    def __init__(self, parent: QObject, columns: Sequence[Any], rows: Sequence[Sequence[Any]]) -> None:
        super().__init__(parent)
        self._columns, self._rows = columns, rows
        numeric = {at for row in rows[:20] for at, cell in enumerate(row) if _is_figure(cell)}
        self._alignment = [RIGHT if at in numeric else _LEFT for at in range(len(columns))]

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._columns)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            return self._alignment[index.column()]
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        row = self._rows[index.row()]
        text = cell_text(row[index.column()]) if index.column() < len(row) else ""
        return " ".join(text[:200].split()) if role == _Role.DisplayRole else tip(text)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == _Role.TextAlignmentRole:
            return self._alignment[section]
        return cell_text(self._columns[section])[:80] if role == _Role.DisplayRole else None


class RowView(QTableView):
    """Rows of one height, with no grid."""

    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setHighlightSections(False)


class Table(RowView):
    def __init__(
        self, name: str, columns: Sequence[Any], rows: Sequence[Sequence[Any]], in_sight: int = 8
    ) -> None:
        super().__init__(name)
        self.setProperty("kind", "grid")
        self.setModel(_Rows(self, columns, rows))
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setFixedHeight(ROW_HEIGHT)
        # Qt's own measuring asks the model about a thousand rows, which takes far too long.
        measure = self.fontMetrics().horizontalAdvance
        self._widths = []
        for at, heading in enumerate(columns[:60]):
            cells = [heading, *(row[at] for row in rows[:20] if at < len(row))]
            self._widths.append(min(300, max(measure(cell_text(cell)[:60]) for cell in cells) + 32))
        self.setFixedHeight((min(len(rows), in_sight) + 1) * ROW_HEIGHT + 12)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        scale = max(1, self.viewport().width() / (sum(self._widths) or 1))
        for at, width in enumerate(self._widths):
            self.setColumnWidth(at, int(width * scale))
