"""The right of the window: every call, with filters, and the chosen one in full."""

from functools import partial

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QCompleter, QHeaderView, QSplitter

from deskhand.calls import Call
from deskhand.events import CallChanged, Event
from deskhand.sdk import Json
from deskhand.store.log import Entry
from deskhand.ui.kit.controls import button, choice, delay, field, label
from deskhand.ui.kit.language import tr, translated_skills
from deskhand.ui.kit.layout import Panel, Scrolled, column, refill, row
from deskhand.ui.kit.table import RowView
from deskhand.ui.log.details import describe
from deskhand.ui.log.entries import Entries, status_names
from deskhand.ui.session import Session


class LogPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__("side")
        self._session = session
        self._request: str | None = None
        self._picked: str | None = None
        """The call that the user chose. Until they do, the details follow the newest."""

        self._wanted: tuple[str, str] | None = None
        self.shown: Call | None = None
        self.entries = Entries(self, session.core.log)
        self.view = RowView(tr("Calls"))
        self.view.setModel(self.entries)
        self.view.horizontalHeader().hide()
        self.view.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.view.setColumnWidth(1, 70)
        self.view.setColumnWidth(2, 70)
        self.skill = field(tr("Filter by skill"), hint=tr("Filter"), image="search")
        self._names = translated_skills()
        self.skill.setCompleter(QCompleter(list(self._names), self, filterMode=Qt.MatchFlag.MatchContains))
        self.status = choice(tr("Status"), {None: tr("All")} | status_names(), changed=lambda _: self._load())
        self._all = button(tr("Show all calls"), lambda: self.show_request(None), "source")
        self._details = column(gap=5, margins=(14, 10, 12, 12))
        halves = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        halves.addWidget(self.view)
        halves.addWidget(Scrolled(self._details))
        halves.setSizes([180, 420])
        heading = row(label(tr("Calls"), "strong"), None, self._all)
        self.setLayout(
            column(column(heading, row(self.skill, self.status, gap=6), margins=(14, 15, 12, 0)), halves)
        )
        self.setMinimumWidth(270)
        self._all.hide()
        self._soon = delay(self, 60, self.refresh)
        self.skill.textChanged.connect(self._load)
        self.view.selectionModel().currentRowChanged.connect(self._pick)
        self.view.verticalScrollBar().valueChanged.connect(self.refresh)
        session.jobs.happened.connect(self._receive)
        session.store_changed.connect(self.refresh)
        self._show(None)
        self._soon.start()

    def show_request(self, request: str | None) -> None:
        self._request, self._picked = request, None
        self._all.setVisible(request is not None)
        self.skill.clear()
        self.status.setCurrentIndex(0)
        self._load()

    def _receive(self, event: Event) -> None:
        if isinstance(event, CallChanged) and not self._soon.isActive():
            self._soon.start()

    def refresh(self) -> None:
        """A user who has scrolled into the past is left there."""
        if not self.view.verticalScrollBar().value():
            self._load()

    def _load(self) -> None:
        typed = self.skill.text().strip()
        name = self._names.get(typed, typed.lower().replace(" ", "_"))
        filters = {"skill": name, "status": self.status.currentData(), "request": self._request}
        self._session.tasks.latest(
            self.view, partial(self.entries.newest, filters), partial(self._list, filters)
        )

    def _list(self, filters: Json, page: list[Entry]) -> None:
        if not self.entries.show(filters, page):
            return
        if page:
            self.view.selectRow(self.entries.row_of(self._picked))
        else:
            self._wanted = None
            self._show(None)

    def _pick(self, index: QModelIndex) -> None:
        if not index.isValid():
            return
        entry, _ = self.entries.at(index.row())
        self._picked = entry.id if index.row() else None
        if (wanted := (entry.id, entry.status)) != self._wanted:
            self._wanted = wanted
            log = self._session.core.log
            self.view.show()
            self._session.tasks.latest(self, lambda: log.get(entry.id), self._show)

    def redraw(self) -> None:
        self._show(self.shown)

    def _show(self, call: Call | None) -> None:
        self.shown = call = call if self.entries.rowCount() else None
        self.view.setVisible(self.entries.rowCount() > 0)
        hint = tr("Each call to a skill appears here as it happens, with why it was chosen.")
        if self.skill.text() or self.status.currentIndex():
            hint = tr("Nothing found")
        refill(self._details, *(describe(call) if call else [label(hint, "muted", wrap=True)]), None)
