"""First run: the download, the folders that may be read, and things to try."""

from functools import partial

from deskhand.ui.chat.empty import suggestions
from deskhand.ui.kit.controls import button, label, picture
from deskhand.ui.kit.dialogs import Dialog
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import Panel, Scrolled, column, row
from deskhand.ui.model_offer import ModelOffer
from deskhand.ui.session import Session
from deskhand.ui.settings.folders import FolderList
from deskhand.ui.window import MainWindow


class Welcome(Dialog):
    def __init__(self, parent: MainWindow, session: Session) -> None:
        def try_it(request: str) -> None:
            self.accept()
            parent.pane.suggest(request)

        self._session = session
        self._ready = Panel("", row(picture("ok"), label(tr("A model is ready.")), None))
        download = tr(
            "Deskhand thinks with a language model that runs on this computer. It is downloaded once from "
            "Hugging Face, with smaller models for search. Your chats and files stay here."
        )
        folders = tr(
            "Deskhand reads only the files that you drop or name, and the folders that you add here, "
            "which it indexes so that you can search them."
        )
        steps = column(
            label(tr("1. Get a model"), "strong"),
            label(download, "muted", wrap=True),
            ModelOffer(session, lambda: parent.open_settings("models"), brief=True),
            self._ready,
            Panel("rule"),
            label(tr("2. Choose what it may read"), "strong"),
            label(folders, "muted", wrap=True),
            FolderList(session),
            Panel("rule"),
            label(tr("3. Try something"), "strong"),
            column(
                *(button(text, partial(try_it, text), "flat", image) for image, text in suggestions()), gap=0
            ),
            None,
            gap=11,
            margins=(0, 0, 4, 0),
        )
        super().__init__(parent, tr("Welcome to Deskhand"), Scrolled(steps), close=tr("Get started"))
        self.resize(620, min(520, parent.height() - 30))
        self.finished.connect(lambda: session.set("window.welcomed", True))
        session.model_changed.connect(self._show_ready)
        self._show_ready()

    def _show_ready(self) -> None:
        self._ready.setVisible(bool(self._session.model and self._session.model.usable))
