"""Binding keys, and the sheet that lists them."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from deskhand.ui.kit.controls import Action, label
from deskhand.ui.kit.dialogs import Dialog
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import column, row

Shortcut = tuple[str, str, Action]
"""Its keys, its name and what it does."""


def bind(window: QWidget, shortcuts: Sequence[Shortcut]) -> None:
    """F1 lists them."""
    listed: list[Shortcut] = [*shortcuts, ("F1", tr("Keyboard shortcuts"), lambda: _show(window, listed))]
    for keys, _, action in listed:
        QShortcut(QKeySequence(keys), window).activated.connect(partial(action))


def _show(window: QWidget, shortcuts: Sequence[Shortcut]) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    lines = [
        row(label(name), None, label(QKeySequence(keys).toString(native), "key"))
        for keys, name, _ in shortcuts
    ]
    half = (len(lines) + 1) // 2
    sheet = row(column(*lines[:half], None), column(*lines[half:], None), gap=40)
    Dialog(window, tr("Keyboard shortcuts"), sheet, width=680).open()
