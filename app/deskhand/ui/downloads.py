"""The model download, which outlives whichever screen began it."""

import threading
import time

from PySide6.QtCore import QObject, Signal

from deskhand.assistant.core import Core
from deskhand.events import Progress
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.tasks import Tasks

_REPORT_SECONDS = 0.1


class Downloads(QObject):
    changed = Signal()
    """A download began or ended."""

    progressed = Signal()
    replaced = Signal(str)
    """The hub refused the model that was offered, so another was downloaded."""

    def __init__(self, parent: QObject, core: Core, tasks: Tasks) -> None:
        super().__init__(parent)
        self.progress: Progress | None = None
        self.problem = ""
        """Why the last one failed."""

        self._core, self._tasks = core, tasks
        self._cancel = threading.Event()
        self._reported = 0.0

    def get(self, model: str | None = None) -> None:
        """Download a model, and use it. None is the best that the hub serves for this machine."""
        if self.progress:
            return
        self.progress, self.problem = Progress(tr("Starting the download…")), ""
        self._cancel.clear()
        self._tasks.run(self, lambda: self._fetch(model), lambda _: self._end(""), self._end)
        self.changed.emit()

    def stop(self) -> None:
        """What has arrived is kept, and the next download goes on from there."""
        self._cancel.set()

    def _fetch(self, model: str | None) -> None:
        models = self._core.models
        path, offered = models.get(model, self._report, self._cancel), models.recommended()
        if model is None and path != offered.path:
            note = tr(
                "{offered} could not be downloaded, so the next model is in use.", offered=offered.title
            )
            self._tasks.post(self, lambda: self.replaced.emit(note))
        models.select(model or path.stem)
        models.start()

    def _report(self, note: str, done: float = 0, total: float | None = None) -> None:
        if time.monotonic() - self._reported > _REPORT_SECONDS or (
            self.progress and note != self.progress.note
        ):
            self._reported = time.monotonic()
            self.progress = Progress(note, done, total)
            self._tasks.post(self, self.progressed.emit)

    def _end(self, problem: str) -> None:
        self.progress, self.problem = None, problem
        self.changed.emit()
