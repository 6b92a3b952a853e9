"""The log as a model that reads a page at a time, however long it is."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt
from PySide6.QtGui import QColor

from deskhand.sdk import Json
from deskhand.store.log import CallLog, Entry
from deskhand.ui.kit.figures import seconds_text, time_text
from deskhand.ui.kit.language import title_of, tr
from deskhand.ui.kit.table import RIGHT, ROOT, Index
from deskhand.ui.kit.theme import colours, icon

_PAGE = 200
_Role = Qt.ItemDataRole


def status_names() -> dict[str, str]:
    return {
        "running": tr("Running"),
        "ok": tr("Succeeded"),
        "error": tr("Failed"),
        "timeout": tr("Timed out"),
        "denied": tr("Denied"),
        "cancelled": tr("Stopped"),
    }


def _nested(page: list[Entry]) -> list[tuple[Entry, int]]:
    """Newest first, with each call's steps under it in the order that they ran; and how deep each is."""
    present = {entry.id for entry in page}
    steps = defaultdict(list)
    for entry in reversed(page):
        steps[entry.parent].append(entry)

    def walk(entry: Entry, depth: int) -> Iterator[tuple[Entry, int]]:
        yield entry, depth
        for step in steps[entry.id]:
            yield from walk(step, depth + 1)

    return [row for top in page if top.parent not in present for row in walk(top, int(bool(top.parent)))]


class Entries(QAbstractTableModel):
    def __init__(self, parent: QObject, log: CallLog) -> None:
        super().__init__(parent)
        self._log = log
        self._filters: Json = {}
        self._first_page: list[Entry] = []
        self._ends: list[int] = []
        """The last entry of each full page that has been reached. Only a few pages are held."""

        self._count = 0
        self._page = lru_cache(maxsize=4)(self._read)

    def newest(self, filters: Json) -> list[Entry]:
        """For a worker: a filter that matches little reads the whole log."""
        return self._log.entries(**filters, limit=_PAGE)

    def show(self, filters: Json, page: list[Entry]) -> bool:
        """Go back to the newest page. False if that changes nothing."""
        if (page, filters) == (self._first_page, self._filters):
            return False
        self.beginResetModel()
        self._first_page, self._filters, self._ends, self._count = page, filters, [], 0
        self._page.cache_clear()
        self._take(page)
        self.endResetModel()
        return True

    def _entries(self, page: int) -> list[Entry]:
        if not page:
            return self._first_page
        return self._log.entries(**self._filters, before=self._ends[page - 1], limit=_PAGE)

    def _read(self, page: int) -> list[tuple[Entry, int]]:
        return _nested(self._entries(page))

    def _take(self, page: list[Entry]) -> None:
        self._count += len(page)
        if len(page) == _PAGE:
            self._ends.append(page[-1].number)

    def at(self, row: int) -> tuple[Entry, int]:
        """An entry and its depth. Erasing a chat can shorten a page until the next load."""
        rows = self._page(row // _PAGE) or self._page(0)
        return rows[min(row % _PAGE, len(rows) - 1)]

    def row_of(self, call: str | None) -> int:
        """In the newest page; or else 0."""
        return next((row for row, (entry, _) in enumerate(self._page(0)) if entry.id == call), 0)

    def canFetchMore(self, parent: Index = ROOT) -> bool:
        return 0 < self._count == _PAGE * len(self._ends)

    def fetchMore(self, parent: Index = ROOT) -> None:
        if page := self._entries(len(self._ends)):
            self.beginInsertRows(ROOT, self._count, self._count + len(page) - 1)
            self._take(page)
            self.endInsertRows()
        else:
            self._ends.pop()

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._count

    def columnCount(self, parent: Index = ROOT) -> int:
        return 3

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        (entry, depth), column = self.at(index.row()), index.column()
        if role == _Role.DisplayRole:
            if column == 0:
                return f"{'   ' * (depth - 1)}{'↳ ' * bool(depth)}{title_of(entry.skill)}"
            return seconds_text(entry.seconds) if column == 1 else time_text(entry.started, brief=True)
        if column == 0:
            if role == _Role.AccessibleDescriptionRole:
                return status_names().get(entry.status)
            return icon(entry.status) if role == _Role.DecorationRole else None
        if role == _Role.ForegroundRole:
            return QColor(colours["muted"])
        return RIGHT if role == _Role.TextAlignmentRole else None
