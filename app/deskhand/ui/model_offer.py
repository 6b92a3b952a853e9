"""Why no model is ready, the offer of one, and its download."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from deskhand.ui.kit.controls import Action, ProgressLine, button, label
from deskhand.ui.kit.figures import size_text
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import Panel, column, refill, row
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
    """Takes no room while the models are usable."""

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
            self._session.tasks.latest(self, self._session.core.models.recommended, self._offer)

    def _needed(self) -> bool:
        session = self._session
        lacking = session.model is not None and (not session.model.usable or session.search_missing)
        return lacking and not session.downloads.progress

    def _offer(self, entry: "Entry") -> None:
        state, downloads = self._session.model, self._session.downloads
        if state is None or not self._needed():
            return
        models, failed = self._session.core.models, state.phase == "failed"
        if state.usable:
            # After a paused download, or with a GGUF of the user's own.
            why = tr("The small models that choose skills and search documents are not downloaded yet.")
            actions = [button(tr("Download them"), lambda: downloads.get(models.selected), "primary")]
        else:
            heading = tr("The model could not start.") if failed else tr("No model is ready.")
            meanwhile = tr("Dropped files are still read, and / runs a skill by hand.")
            why = "" if self._brief else f"{heading} {meanwhile}"
            offer = tr("Download {model} ({size})", model=entry.title, size=size_text(entry.size_with_search))
            actions = [] if entry.present else [button(offer, downloads.get, "primary")]
            actions.append(button(tr("Choose a model…"), self._choose_another))
        problem = self._session.model_problem
        lines = [label(text, kind, wrap=True) for text, kind in ((why, ""), (problem, "error")) if text]
        refill(self._body, *lines, row(*actions, None))
        self._card.show()
