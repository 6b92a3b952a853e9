"""The open chat's title, and the standing signs."""

from deskhand.events import Progress
from deskhand.ui.kit.controls import Action, Elided, label, shorten, tip, tool
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import Panel, row
from deskhand.ui.session import Session


class Signs(Panel):
    """The model or its preparation, whether Deskhand is offline, and whether text leaves this computer."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.model, self.offline, self.remote = (
            label("", "small"),
            label(tr("Offline"), "badge"),
            label("", "alert"),
        )
        self._preparing = label("", "badge")
        self._preparing.setToolTip(
            tip(tr("Done once, while you ask nothing. It makes choosing skills more accurate."))
        )
        self._preparing.hide()
        super().__init__("", row(self._preparing, self.model, self.offline, self.remote))
        self.setMaximumHeight(22)
        for signal in (session.model_changed, session.settings_changed, session.store_changed):
            signal.connect(self._refresh)
        session.preparing.connect(self._show_preparation)
        self._refresh()

    def _refresh(self) -> None:
        state, settings = self._session.model, self._session.core.settings
        if state is None or state.phase == "loading":
            self.model.setText(tr("Loading the model…"))
        else:
            self.model.setText(shorten(state.detail, 32) if state.usable else tr("No model"))
        self.offline.setVisible(settings.offline)
        host = self._session.remote_host or ""
        self.remote.setText(tr("Text goes to {host}", host=shorten(host, 32)))
        self.remote.setVisible(bool(host))
        # A narrow window has no room for the name beside either.
        self.model.setVisible(not host and self._preparing.isHidden())

    def _show_preparation(self, progress: Progress | None) -> None:
        share = f" {progress.done / progress.total:.0%}" if progress and progress.total else ""
        self._preparing.setText(tr("Preparing skills") + share)
        self._preparing.setVisible(progress is not None)
        self._refresh()


class Header(Panel):
    def __init__(self, session: Session, chat_menu: Action, toggle_log: Action) -> None:
        self.title, self.signs = Elided("", "strong"), Signs(session)
        self.more = tool("more", tr("Chat actions"), chat_menu)
        log = tool("panel", tr("Show or hide the call log"), toggle_log)
        parts = self.title, self.signs, self.more, log
        super().__init__("header", row(*parts, gap=6, margins=(24, 9, 12, 9)))
