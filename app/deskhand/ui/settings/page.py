"""What the pages of Settings are made of."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from deskhand.ui.kit.controls import Action, field, label, tool
from deskhand.ui.kit.dialogs import confirm
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import Item, Panel, Scrolled, add, column, refill, row
from deskhand.ui.session import Session


def setting(title: str, note: str, *controls: Item) -> Item:
    """A line of a group: what it is on the left, its controls on the right."""
    words = column(label(title, wrap=True), *([label(note, "small", wrap=True)] if note else []), gap=2)
    line = row(words, *controls, gap=10, margins=(14, 10, 14, 10))
    line.setStretch(0, 1)
    for control in controls:
        if isinstance(control, QWidget):
            line.setAlignment(control, Qt.AlignmentFlag.AlignVCenter)
    return line


def group(title: str, lines: Iterable[Item]) -> Item:
    card = column(gap=0)
    for at, line in enumerate(lines):
        add(card, *([Panel("rule")] if at else []), line)
    return column(*([label(title, "section")] if title else []), Panel("card", card), gap=6)


def optional_group(title: str, lines: list[Item]) -> list[Item]:
    """A group, unless it would be empty."""
    return [group(title, lines)] if lines else []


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

    def change(self, work: Action) -> None:
        """Do `work` in the background; then refresh."""
        self.session.tasks.run(self, work, self.changed)

    def changed(self, _: object = None) -> None:
        self.session.settings_changed.emit()
        self.refresh()

    def confirm_removal(self, name: str, consequence: str, remove: Action) -> None:
        confirm(
            self, tr("Remove {name}", name=name), [consequence], tr("Remove"), partial(self.change, remove)
        )

    def removal_tool(self, name: str, consequence: str, remove: Action) -> QWidget:
        ask = partial(self.confirm_removal, name, consequence, remove)
        return tool("trash", tr("Remove {name}", name=name), ask)

    def text_setting(self, title: str, about: str, key: str, hint: str = "") -> Item:
        def save() -> None:
            from deskhand.store.preferences import set_typed

            if line.isModified():
                line.setModified(False)
                work = partial(set_typed, self.core.settings, key, line.text())
                # The edit may have ended because the user left this page.
                self.session.tasks.run(self.window(), work, lambda _: self.session.settings_changed.emit())

        line = field(title, self.core.settings.get(key) or "", hint)
        line.setFixedWidth(250)
        line.editingFinished.connect(save)
        return setting(title, about, line)
