"""Where an answer comes from, and that page with the passage marked."""

from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from deskhand.sdk import Json
from deskhand.ui.chat.picture import Picture, load_png
from deskhand.ui.kit.controls import button, label, shorten
from deskhand.ui.kit.dialogs import Dialog
from deskhand.ui.kit.files import open_path
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import Panel, Scrolled, column, refill, row
from deskhand.ui.kit.text import Text
from deskhand.ui.kit.theme import colours
from deskhand.ui.session import Session


def _source(citation: Json) -> str:
    name, page = shorten(Path(str(citation.get("file"))).name, 50), citation.get("page")
    return tr("{file}, page {page}", file=name, page=page) if page else name


def _depth_of_mark(page: QImage) -> float:
    """How far down the page the marker's yellow begins, from 0 to 1."""
    small = page.scaled(40, 200).convertToFormat(QImage.Format.Format_RGB888)
    pixels = bytes(small.constBits())
    found = next((at for at in range(0, len(pixels), 3) if pixels[at + 1] - pixels[at + 2] > 90), 0)
    return found / len(pixels)


class Citation(Panel):
    def __init__(self, session: Session, citation: Json) -> None:
        source = button(
            _source(citation), lambda: PageDialog(self, session, citation).open(), "source", "document"
        )
        quote = Text(
            shorten(" ".join(str(citation.get("quote", "")).split()), 300), f"color: {colours['muted']}"
        )
        super().__init__("quote", column(row(source, None), quote, gap=2, margins=(12, 0, 0, 2)))


class PageDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, citation: Json) -> None:
        path, quote = Path(str(citation.get("file"))), str(citation.get("quote", ""))
        self._sheet = column(label(tr("Drawing the page…"), "muted"), None)
        self._scrolled = Scrolled(self._sheet)
        marked = Panel("caution", column(Text(shorten(quote, 600)), margins=10))
        super().__init__(
            parent,
            _source(citation),
            marked,
            Panel("sunken", column(self._scrolled, margins=(10, 10, 0, 10))),
        )
        self.buttons.insertWidget(0, button(tr("Open the file"), lambda: open_path(self, path), image="open"))
        self.resize(760, parent.window().height() - 40)
        session.tasks.run(
            self,
            lambda: load_png(session.core.library.page_image(path, citation.get("page") or 1, quote)),
            self._show,
            self._explain,
        )

    def _explain(self, problem: str) -> None:
        refill(self._sheet, label(problem, "muted", wrap=True), None)
        self.resize(self.width(), 320)

    def _show(self, page: QImage) -> None:
        refill(self._sheet, Picture(page, self.windowTitle()), None)
        bar, depth = self._scrolled.verticalScrollBar(), _depth_of_mark(page)
        bar.rangeChanged.connect(
            lambda: bar.setValue(int(depth * (bar.maximum() + bar.pageStep()) - bar.pageStep() / 3))
        )
