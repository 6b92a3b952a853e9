"""Why no model is ready, the offer of one, and its download."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from deskhand.ui.kit.controls import Action, ProgressLine, button, label
from deskhand.ui.kit.language import size_text, tr
from deskhand.ui.kit.layout import Item, Panel, column, refill, row
from deskhand.ui.session import Session

if TYPE_CHECKING:
    from deskhand.engine.catalogue import Entry


class DownloadBar(ProgressLine):
    def __init__(self, session: Session) -> None:
        self._downloads = downloads = session.downloads
        super().__init__(tr("Pause"), downloads.stop)
        downloads.changed.connect(self._refresh)
        downloads.progressed.connect(self._refresh)
        session.tasks.post(self, self._refresh)

    def _refresh(self) -> None:
        self.set(self._downloads.progress)


class ModelOffer(QWidget):
    """Takes no room while a model is usable."""

    def __init__(self, session: Session, choose_another: Action, brief: bool = False) -> None:
        super().__init__()
        self._session, self._choose_another = session, choose_another
        self._brief = brief
        self._body = column(margins=0 if brief else 12)
        self._card = Panel("" if brief else "notice", self._body)
        self.setLayout(column(self._card, DownloadBar(session)))
        session.model_changed.connect(self._refresh)
        session.downloads.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self._card.hide()
        if self._needed():
            self._session.tasks.run(self, self._session.core.models.recommended, self._offer)

    def _needed(self) -> bool:
        state = self._session.model
        return state is not None and not state.usable and not self._session.downloads.progress

    def _offer(self, entry: "Entry") -> None:
        state, downloads = self._session.model, self._session.downloads
        if state is None or not self._needed():
            return
        failed = state.phase == "failed"
        problem = downloads.problem or (state.detail if failed else "")
        offer = tr("Download {model} ({size})", model=entry.title, size=size_text(entry.size))
        get = [] if entry.present else [button(offer, downloads.get, "primary")]
        actions = [*get, button(tr("Choose a model…"), self._choose_another), None]
        lines: list[Item] = [label(problem, "error", wrap=True)] if problem else []
        if not self._brief:
            heading = tr("The model could not start.") if failed else tr("No model is ready.")
            meanwhile = tr("Dropped files are still read, and / runs a skill by hand.")
            lines.insert(0, label(f"{heading} {meanwhile}", wrap=True))
        refill(self._body, *lines, row(*actions))
        self._card.show()
