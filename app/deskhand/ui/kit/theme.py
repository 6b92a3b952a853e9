"""Light and dark colours, and icons."""

import json
from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from deskhand import paths

ICONS = paths.bundled("resources") / "icons"
MONOSPACE = "'DejaVu Sans Mono', Menlo, Consolas, monospace"

_STYLES = paths.bundled("resources") / "styles"
_Role = QPalette.ColorRole
_ROLES = {
    "page": (_Role.Window,),
    "card": (_Role.Base, _Role.Button, _Role.ToolTipBase),
    "sunken": (_Role.AlternateBase,),
    "text": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
    "muted": (_Role.PlaceholderText,),
    "accent": (_Role.Highlight, _Role.Accent),
    "link": (_Role.Link,),
}

colours: dict[str, str] = {}
"""The theme in use."""


def use_theme(app: QApplication, chosen: str | None) -> None:
    """`light`, `dark`, or None to follow the system."""
    name = chosen or ("dark" if app.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light")
    colours.update(json.loads((_STYLES / "colours.json").read_bytes())[name])
    palette = QPalette(QColor(colours["card"]), QColor(colours["page"]))
    for colour, roles in _ROLES.items():
        for role in roles:
            palette.setColor(role, QColor(colours[colour]))
    palette.setColor(_Role.HighlightedText, QColor("white"))
    app.setPalette(palette)
    sheet = Template((_STYLES / "window.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(colours, icons=ICONS.as_posix()))


@cache
def icon(name: str) -> QIcon:
    drawn = QIcon(str(ICONS / f"{name}.svg"))
    # Without this, Qt washes the icon of a selected row with the highlight colour.
    drawn.addFile(str(ICONS / f"{name}.svg"), mode=QIcon.Mode.Selected)
    return drawn
