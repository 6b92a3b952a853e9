"""What the pages of Settings are made of."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QWidget

from deskhand.ui.kit.controls import field, label
from deskhand.ui.kit.dialogs import inform
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import Item, Panel, Scrolled, add, column, refill, row
from deskhand.ui.session import Session


def setting(title: str, note: str, *controls: Item) -> Item:
    """A line of a group: what it is on the left, its controls on the right."""
    words = column(label(title, wrap=True), *([label(note, "small", wrap=True)] if note else []), gap=2)
    line = row(words, *controls, gap=10, margins=(14, 10, 14, 10))
    line.setStretch(0, 1)
    return line


def group(title: str, lines: Iterable[Item]) -> Item:
    card = column(gap=0)
    for at, line in enumerate(lines):
        add(card, *([Panel("rule")] if at else []), line)
    return column(*([label(title, "section")] if title else []), Panel("card", card), gap=6)


def note(text: str) -> QWidget:
    return label(text, "muted", wrap=True)


class Page(Scrolled):
    def __init__(self, session: Session) -> None:
        self.session, self.core = session, session.core
        self._body = column(gap=10, margins=(26, 4, 22, 22))
        super().__init__(self._body)

    def fill(self, *items: Item) -> None:
        refill(self._body, *items, None)

    def refresh(self) -> None:
        """Show what is true now."""

    def change(self, work: Callable[[], object]) -> None:
        """Do `work` in the background, then refresh."""

        def done(result: object) -> None:
            self.session.settings_changed.emit()
            self.refresh()

        self.session.tasks.run(self, work, done)

    def text_setting(self, title: str, about: str, key: str, hint: str = "") -> Item:
        def save() -> None:
            if not line.isModified():
                return
            line.setModified(False)
            text = line.text().strip()
            if (
                text
                and key.endswith(".url")
                and not (QUrl(text).scheme() in ("http", "https") and QUrl(text).host())
            ):
                inform(
                    self,
                    tr("That did not work"),
                    tr("Write the whole address, such as {example}.", example=hint),
                )
            else:
                self.session.set(key, text or None)

        line = field(title, self.core.settings.get(key) or "", hint)
        line.setFixedWidth(250)
        line.editingFinished.connect(save)
        return setting(title, about, line)
