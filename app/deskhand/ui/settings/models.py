"""Downloading, importing, switching and removing models."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from deskhand.ui.kit.controls import button, label
from deskhand.ui.kit.figures import size_text
from deskhand.ui.kit.files import pick_file
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import Item, column, refill
from deskhand.ui.model_offer import DownloadBar
from deskhand.ui.session import Session
from deskhand.ui.settings.page import Page, group, note, setting

if TYPE_CHECKING:
    from deskhand.engine.catalogue import Entry


class ModelsPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._local = column(gap=10)
        endpoint = [
            self.text_setting(
                tr("Server"),
                tr(
                    "An OpenAI-compatible server writes chat, answers and summaries, "
                    "and so is sent their text. Skills are still chosen here."
                ),
                "endpoint.url",
                "http://localhost:8080/v1",
            ),
            self.text_setting(
                tr("Its model"),
                tr("Save its key, if it needs one, as the secret ENDPOINT_KEY."),
                "endpoint.model",
            ),
        ]
        self.fill(self._local, group(tr("A larger model elsewhere"), endpoint))
        session.downloads.changed.connect(self.refresh)
        session.model_changed.connect(self.refresh)

    def refresh(self) -> None:
        def read() -> tuple[list["Entry"], "Entry", str | None]:
            models = self.core.models
            return models.catalogue(), models.recommended(), models.selected

        self.session.tasks.run(self, read, lambda found: self._show(*found))

    def _show(self, entries: list["Entry"], recommended: "Entry", selected: str | None) -> None:
        problem = self.session.model_problem
        lines = [self._line(entry, entry.id == selected, entry == recommended) for entry in entries]
        if selected and all(entry.id != selected for entry in entries):
            lines.append(setting(Path(selected).name, tr("Your own file"), label(tr("In use"), "badge")))
        title = tr("A model of your own")
        choose = button(tr("Choose a file…"), lambda: pick_file(self, title, self._use, "*.gguf"))
        refill(
            self._local,
            note(
                tr("The model runs on this computer. It is unloaded when idle, and comes back when needed.")
            ),
            *([label(problem, "error", wrap=True)] if problem else []),
            DownloadBar(self.session),
            group("", lines),
            group("", [setting(title, tr("Any chat model in a GGUF file. It is used where it is."), choose)]),
        )

    def _line(self, entry: "Entry", in_use: bool, recommended: bool) -> Item:
        facts = [
            size_text(entry.size),
            tr("fits this computer") if entry.fits else tr("needs more memory than this computer has"),
        ]
        controls: list[Item]
        if entry.present:
            use = label(tr("In use"), "badge") if in_use else button(tr("Use"), partial(self._use, entry.id))
            remove = partial(self.core.models.remove, entry.id)
            controls = [use, self.removal_tool(entry.title, tr("It can be downloaded again."), remove)]
        else:
            get = button(tr("Download"), partial(self.session.downloads.get, entry.id))
            get.setEnabled(self.session.downloads.progress is None)
            controls = [get]
        return setting(
            entry.title, " · ".join([*facts, tr("recommended")] if recommended else facts), *controls
        )

    def _use(self, model: str | Path) -> None:
        def use() -> None:
            self.core.models.select(str(model))
            self.core.models.start()

        self.change(use)
