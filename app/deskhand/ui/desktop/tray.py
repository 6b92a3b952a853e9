"""The tray icon, which keeps Deskhand running with its window closed, and desktop notifications."""

import shutil
from collections.abc import Callable

from PySide6.QtCore import QProcess
from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon, QWidget

from deskhand.ui.kit.controls import Action, menu_item
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.theme import icon


class Tray(QSystemTrayIcon):
    def __init__(self, window: QWidget, summon: Callable[[bool], None], leave: Action) -> None:
        super().__init__(icon("deskhand"), window)
        self._window = window
        menu = QMenu(window)
        menu_item(menu, tr("Open Deskhand"), lambda: summon(False))
        menu_item(menu, tr("Quick ask"), lambda: summon(True))
        menu.addSeparator()
        menu_item(menu, tr("Quit"), leave)
        self.setContextMenu(menu)
        self.setToolTip("Deskhand")
        self.activated.connect(lambda why: summon(False) if why == self.ActivationReason.Trigger else None)
        self.messageClicked.connect(lambda: summon(False))
        self.show()

    def notify(self, title: str, note: str) -> None:
        """The user's words go in `title`: notification servers read markup in the body."""
        QApplication.alert(self._window)
        if self.isSystemTrayAvailable():
            self.showMessage(title, note, self.icon(), 30_000)
        elif program := shutil.which("notify-send"):  # GNOME has notifications but no tray.
            QProcess.startDetached(program, ["--app-name=Deskhand", "--", title, note])
