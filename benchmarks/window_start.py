"""A child process that says when its window is usable: `empty` for a bare PySide6 one, or `deskhand`."""

import os
import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

_run_events = QApplication.exec


def _report():
    """Once the event loop runs with a window on the screen, keys and clicks are answered."""
    if not any(window.isExposed() for window in QApplication.topLevelWindows()):
        QTimer.singleShot(1, _report)
        return
    print("usable", flush=True)
    if "--stay" not in sys.argv:
        os._exit(0)


def _exec(*_):
    QTimer.singleShot(0, _report)
    return _run_events()


if __name__ == "__main__":
    QApplication.exec = _exec
    if sys.argv[1] == "empty":
        app, window = QApplication([]), QMainWindow()
        window.resize(1280, 780)
        window.show()
        app.exec()
    else:
        from deskhand.cli.main import main

        main([])
