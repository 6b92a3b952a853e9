"""What a new chat shows: a few things to try."""

from functools import partial

from PySide6.QtCore import Qt, Signal

from deskhand.ui.kit.controls import Action, button, label, picture
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import Panel, Scrolled, centred, column, row


def suggestions() -> list[tuple[str, str]]:
    """An icon and a request each."""
    return [
        ("sum", tr("What is 17.5% of 2340?")),
        ("bell", tr("Remind me to stretch in 20 minutes")),
        ("web", tr("What time is it in Tokyo?")),
    ]


class EmptyChat(Scrolled):
    suggested = Signal(str)

    def __init__(self, pick_file: Action) -> None:
        about = label(
            tr("Deskhand works on this computer. Drop a file anywhere, or just ask."), "muted", wrap=True
        )
        about.setAlignment(Qt.AlignmentFlag.AlignCenter)
        tiles = column(
            button(tr("Read and summarize a document…"), pick_file, "tile", "document"),
            *(button(text, partial(self._suggest, text), "tile", image) for image, text in suggestions()),
            margins=(0, 14, 0, 0),
        )
        heading = (
            row(None, picture("deskhand", 48), None),
            row(None, label(tr("What can I do for you?"), "hero"), None),
        )
        super().__init__(centred(Panel("", column(None, *heading, about, tiles, None)), 470, margins=12))

    def _suggest(self, request: str) -> None:
        self.suggested.emit(request)
