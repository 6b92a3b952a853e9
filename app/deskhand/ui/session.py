"""What every screen shares: the core, background work, and news of what changed."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QFileSystemWatcher, QObject, Signal

from deskhand.assistant.core import Core
from deskhand.events import Progress
from deskhand.ui.downloads import Downloads
from deskhand.ui.jobs import Jobs
from deskhand.ui.kit import markdown
from deskhand.ui.kit.controls import delay
from deskhand.ui.kit.messages import translated
from deskhand.ui.kit.tasks import Tasks

if TYPE_CHECKING:
    from deskhand.assistant.assistant import Assistant
    from deskhand.engine.interface import ModelState
    from deskhand.registry.manifest import Skill

_FIRST_PAINT_MS = 100
"""Background imports would compete with the first paint for the interpreter."""


class Session(QObject):
    """Heavy parts of the core are first touched in background work, never on the window's thread."""

    model_changed = Signal()
    settings_changed = Signal()
    preparing = Signal(object)
    """The progress of what is prepared in idle time; None once that stops."""

    store_changed = Signal()
    """The database was written, by this process or by a `deskhand` command."""

    failed = Signal(str)

    def __init__(self, core: Core) -> None:
        super().__init__()
        self.core = core
        self.model: ModelState | None = None
        self.remote_host: str | None = None
        self.search_missing = False
        """Whether the embedders and the reranker are still to be downloaded."""

        self.backup_to_restore: Path | None = None
        self.tasks = Tasks(self)
        self.jobs = Jobs(self, core, self.tasks, self._started_assistant)
        self.downloads = Downloads(self, core, self.tasks)
        self.jobs.failed.connect(self.failed)
        self._assistant: Assistant | None = None
        self._starting, self._reading = threading.Lock(), threading.Lock()
        self._last_write = (0, 0)
        self._settled = delay(self, 250, self.store_changed.emit)
        self.store_changed.connect(self._read_model_state)
        self.settings_changed.connect(self._read_model_state)
        QFileSystemWatcher([f"{core.database.path}-wal"], self).fileChanged.connect(self._written)

    def start(self) -> None:
        delay(
            self,
            _FIRST_PAINT_MS,
            lambda: self.tasks.run(self, self._started_assistant, failed=self.failed.emit),
        ).start()
        self.jobs.resume()

    def _started_assistant(self) -> "Assistant":
        from deskhand.assistant.assistant import Assistant

        with self._starting:
            if self._assistant is None:
                markdown.warm()
                assistant = Assistant(self.core)
                self.core.models.subscribe(self._read_model_state)
                assistant.purge_deleted()
                assistant.start(self._report_preparation)
                self._assistant = assistant
                self._read_model_state()
            return self._assistant

    def _report_preparation(self, note: str, done: float = 0, total: float | None = None) -> None:
        self.tasks.post(self, lambda: self.preparing.emit(Progress(note, done, total) if note else None))

    def _read_model_state(self) -> None:
        """From any thread. A worker does the reading, since the engine is locked while it unloads."""

        def read() -> None:
            with self._reading:
                models = self.core.models
                found = models.state, models.remote_host, models.encoder_state.phase == "missing"
                self.tasks.post(self, lambda: self._note_model(found))

        self.tasks.post(self, lambda: self.tasks.run(self, read))

    def _note_model(self, found: tuple["ModelState", str | None, bool]) -> None:
        if found != (self.model, self.remote_host, self.search_missing):
            self.model, self.remote_host, self.search_missing = found
            self.model_changed.emit()

    @property
    def model_problem(self) -> str:
        """Why the last download failed, or else why the model could not start."""
        failed = self.model.detail if self.model and self.model.phase == "failed" else ""
        return self.downloads.problem or translated(failed)

    def _written(self, log: str) -> None:
        # Run as root, a mere reader sets the file's owner, and refreshing on that would never end.
        with suppress(OSError):
            status = Path(log).stat()
            before, self._last_write = self._last_write, (status.st_mtime_ns, status.st_size)
            if before == self._last_write:
                return
        if not self._settled.isActive():
            self._settled.start()

    def set(self, key: str, value: object) -> None:
        self.core.settings.set(key, value)
        self.settings_changed.emit()

    def enabled_skills(self) -> list["Skill"]:
        """Reads the skills' folders, so call it in background work."""
        registry = self.core.registry
        registry.reload()
        enabled = registry.enabled()
        return [skill for name, skill in sorted(registry.snapshot.skills.items()) if name in enabled]

    def erase_deleted_chats(self) -> None:
        self.tasks.run(self, lambda: self._started_assistant().purge_deleted(), failed=self.failed.emit)

    def quit(self, then_restore: Path | None = None) -> None:
        self.backup_to_restore = then_restore
        QCoreApplication.exit()

    def close(self) -> None:
        self.jobs.stop()
        self.downloads.stop()
        self.tasks.close()
        if self._assistant:
            self._assistant.close()
