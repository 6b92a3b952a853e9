"""Short notices above the message box."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from deskhand.ui.kit.controls import Action, button, label, picture, shorten, tool
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import Panel, column, discard, row

_IN_SIGHT = 3


class Notice(Panel):
    dismissed = Signal()
    """By its close button, not by one of its actions."""

    def __init__(self, image: str, text: str, actions: Mapping[str, Action], close: Action) -> None:
        def act(action: Action) -> None:
            action()
            close()

        self.text = text
        buttons = [button(name, partial(act, action), "source") for name, action in actions.items()]
        message = label(shorten(text, 500), wrap=True)
        line = row(
            picture(image),
            message,
            *buttons,
            tool("close", tr("Dismiss"), lambda: act(self.dismissed.emit)),
            gap=10,
            margins=(12, 6, 6, 6),
        )
        line.setStretch(1, 1)
        super().__init__("caution" if image == "warning" else "notice", line)


class Notices(QWidget):
    """Each stays until it is dismissed. The newest few are in sight, and the others wait behind them."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: list[Notice] = []
        self._box = column(gap=6)
        self.setLayout(self._box)

    def add(self, image: str, text: str, actions: Mapping[str, Action] | None = None) -> Notice:
        notice: Notice = Notice(image, text, actions or {}, lambda: self.remove(notice))
        self.shown.append(notice)
        self._box.addWidget(notice)
        self._arrange()
        return notice

    def warn(self, problem: str) -> None:
        if all(notice.text != problem for notice in self.shown):
            self.add("warning", problem)

    def remove(self, notice: Notice) -> None:
        if notice in self.shown:
            self.shown.remove(notice)
            discard(notice)
            self._arrange()

    def _arrange(self) -> None:
        for age, notice in enumerate(reversed(self.shown)):
            notice.setVisible(age < _IN_SIGHT)
