"""One window for each home folder. A second `deskhand` raises the first."""

import hashlib
import os
import time
from typing import Self

from PySide6.QtCore import QLockFile, QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from deskhand import paths
from deskhand.sdk import SkillError

_PATIENCE_SECONDS = 10
"""The other instance may be starting or quitting."""


class Instance(QObject):
    summoned = Signal(bool)
    """True for the quick-ask box."""

    def __init__(self) -> None:
        super().__init__()
        self._lock = QLockFile(str(paths.home() / "window.lock"))
        self._lock.setStaleLockTime(0)  # Stale only when its process is gone.
        self._name = f"deskhand-{hashlib.sha256(os.fsencode(paths.home())).hexdigest()[:16]}"
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self._server.close()
        self._lock.unlock()

    def claim(self, quick: bool) -> bool:
        """False if another instance runs, and has been asked to show itself."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not self._lock.tryLock(0):
            if self._lock.error() != QLockFile.LockError.LockFailedError:
                raise SkillError(
                    "not_writable", f"Deskhand cannot write to {paths.home()}. Is the disk full?"
                )
            socket = QLocalSocket()
            socket.connectToServer(self._name)
            if socket.waitForConnected(1000):
                socket.write(b"q" if quick else b"w")
                socket.waitForBytesWritten(1000)
                return False
            if time.monotonic() > deadline:
                raise SkillError("already_running", "Deskhand is already running, but does not answer.")
            time.sleep(0.1)
        QLocalServer.removeServer(self._name)
        self._server.listen(self._name)
        return True

    def _answer(self) -> None:
        socket = self._server.nextPendingConnection()
        socket.readyRead.connect(lambda: self.summoned.emit(socket.readAll().startsWith(b"q")))
        socket.disconnected.connect(socket.deleteLater)
