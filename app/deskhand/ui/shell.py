"""The running application: the window, the tray, the quick-ask box and reminders, around one session."""

import shiboken6
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from deskhand.assistant.core import Core
from deskhand.ui.desktop.quick import QuickAsk
from deskhand.ui.desktop.reminders import ReminderClock
from deskhand.ui.desktop.tray import Tray
from deskhand.ui.kit.language import tr, use_language
from deskhand.ui.kit.layout import discard, present
from deskhand.ui.kit.tasks import explain
from deskhand.ui.kit.theme import use_theme
from deskhand.ui.questions import Question
from deskhand.ui.session import Session
from deskhand.ui.welcome import Welcome
from deskhand.ui.window import MainWindow

_REPLY_LANGUAGE = "context.language"
"""For a request without words, such as a dropped file."""


class Shell(QObject):
    def __init__(self, app: QApplication, core: Core) -> None:
        super().__init__()
        self._app, self._settings = app, core.settings
        self._language, self._theme = (
            self._settings.get("window.language"),
            self._settings.get("window.theme"),
        )
        if use_language(app, self._language) != "en" and not self._settings.get(_REPLY_LANGUAGE):
            self._settings.set(_REPLY_LANGUAGE, "zh")
        use_theme(app, self._theme)
        self.session = Session(core)
        self.quick: QuickAsk | None = None
        self._build()
        self.reminders = ReminderClock(
            self.session, lambda: self.window.pane.notices, lambda *n: self.tray.notify(*n)
        )
        self.session.settings_changed.connect(self._follow_settings)
        self.session.jobs.questions.asked.connect(self._ask)
        self.session.jobs.busy.connect(self._draw_attention)
        app.styleHints().colorSchemeChanged.connect(self._recolour)

    def _build(self) -> None:
        self.window = MainWindow(self.session)
        self.window.closed.connect(self._window_closed)
        self.tray = Tray(self.window, self.summon, self.session.quit)

    def start(self, quick: bool = False) -> None:
        self.summon(quick)
        self.session.start()
        self.reminders.check()
        if not quick and not self._settings.get("window.welcomed"):
            Welcome(self.window, self.session).open()

    def summon(self, quick: bool = False) -> None:
        if not quick:
            present(self.window)
            return
        if self.quick is None:
            self.quick = QuickAsk(self.session)
            self.quick.continued.connect(self._continue_in_window)
            self.quick.finished.connect(self._quick_closed)
        present(self.quick)
        self.quick.editor.setFocus()

    def _draw_attention(self, busy: bool) -> None:
        """Marks the window in the task bar if a reply ends while the user is elsewhere."""
        if not busy and self.quick is None:
            QApplication.alert(self.window)

    def _ask(self, question: Question) -> None:
        """Over whatever the user is working in."""
        if self.quick is None:
            present(self.window)
        self.session.jobs.questions.put(
            QApplication.activeModalWidget() or self.quick or self.window, question
        )

    def _continue_in_window(self, chat: int | None, unsent: str) -> None:
        self.window.pane.open(chat)
        if unsent:
            self.window.pane.suggest(unsent)
        present(self.window)

    def _quick_closed(self) -> None:
        self.quick = None
        if not self.window.isVisible():
            self._window_closed()

    def _window_closed(self) -> None:
        """With no tray to come back from, closing is quitting."""
        if not self.tray.isSystemTrayAvailable():
            self.session.quit()
        elif not self._settings.get("window.told_of_tray"):
            self._settings.set("window.told_of_tray", True)
            self.tray.notify(
                tr("Deskhand is still running"), tr("Reminders will fire. Quit from its tray icon.")
            )
        self.window.remember()

    def report(self, error: BaseException) -> None:
        self.session.failed.emit(explain(error))

    def _follow_settings(self) -> None:
        if (theme := self._settings.get("window.theme")) != self._theme:
            self._theme = theme
            self._recolour()
        if (language := self._settings.get("window.language")) != self._language:
            self._language = language
            self._settings.set(_REPLY_LANGUAGE, use_language(self._app, language)[:2])
            old = self.window
            old.remember()
            if settings := QApplication.activeModalWidget():
                settings.close()
            self.tray.hide()
            self._build()
            present(self.window)
            discard(old)
            self.window.open_settings()

    def _recolour(self) -> None:
        use_theme(self._app, self._theme)
        # Rich text keeps the colours that it was made with.
        self.window.pane.conversation.open(self.window.pane.chat)
        self.window.log.redraw()

    def close(self) -> None:
        try:
            self.window.remember()
        finally:
            self.tray.hide()
            self.window.hide()
            self.session.close()
            # At once, so that no timer or watcher outlives the core.
            for part in filter(None, (self.quick, self.window, self.session, self)):
                shiboken6.delete(part)
