"""The folders that Deskhand may read, and how far they are indexed."""

from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QWidget

from deskhand.ui.kit.controls import button, delay, picture, tool
from deskhand.ui.kit.files import pick_folder
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import column, refill, row
from deskhand.ui.kit.messages import translated
from deskhand.ui.kit.text import home_relative
from deskhand.ui.session import Session
from deskhand.ui.settings.page import Page, note, optional_group, setting

if TYPE_CHECKING:
    from deskhand.documents.library import Status

_MOST_FAILURES = 30


class FolderList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._box = column()
        self.setLayout(self._box)
        self._refresh()

    def _refresh(self, _: object = None) -> None:
        lines = [
            setting(
                folder.name,
                home_relative(folder),
                tool("close", tr("Remove {name}", name=folder.name), partial(self.remove, folder)),
            )
            for folder in self._session.core.settings.folders
        ]
        more = button(
            tr("Add a folder…"), lambda: pick_folder(self, tr("Add a folder…"), self.add), image="new"
        )
        refill(self._box, *optional_group("", lines), row(more, None))

    def add(self, folder: Path) -> None:
        self._session.tasks.run(self, lambda: self._session.core.library.add(folder), self._refresh)

    def remove(self, folder: Path) -> None:
        self._session.tasks.run(self, lambda: self._session.core.library.remove(folder), self._refresh)


class FoldersPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.folders = FolderList(session)
        self._status = column()
        self._shown: Status | None = None
        about = tr(
            "Skills may read these folders. They are indexed in the background and kept current, so that "
            "questions and searches reach them. Removing one erases its text from the index."
        )
        self.fill(note(about), self.folders, self._status)
        # The library announces nothing, so it is asked while it works or the user looks at this page.
        self._again = delay(self, 1000, self.refresh)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:
            self.refresh()
        return super().event(event)

    def refresh(self) -> None:
        self.session.tasks.latest(self, lambda: self.core.library.status(), self._show)

    def _show(self, status: "Status") -> None:
        if status.waiting or self.isActiveWindow():
            self._again.start()
        if status == self._shown:
            return
        self._shown = status
        counts = tr(
            "Searchable: {indexed:,}. Waiting: {waiting:,}.", indexed=status.indexed, waiting=status.waiting
        )
        state = setting(
            tr("Indexing…") if status.waiting else tr("Up to date"),
            counts,
            picture("running" if status.waiting else "ok"),
        )
        failed = [
            setting(path.name, translated(reason), picture("warning"))
            for path, reason in islice(status.failed.items(), _MOST_FAILURES)
        ]
        refill(
            self._status,
            *optional_group(tr("Index"), [state] if status.folders else []),
            *optional_group(tr("Could not be read ({count})", count=len(status.failed)), failed),
        )
