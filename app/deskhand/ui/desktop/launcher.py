"""Deskhand's entry in the applications menu, on desktops that follow freedesktop.org."""

import re
import shutil
import sys
from pathlib import Path

import platformdirs

from deskhand.ui.kit.theme import ICONS


def entry_path() -> Path:
    return platformdirs.user_data_path() / "applications" / "deskhand.desktop"


def _icon_path() -> Path:
    return platformdirs.user_data_path() / "icons/hicolor/scalable/apps/deskhand.svg"


def _quoted(argument: str) -> str:
    """An `Exec` value is unescaped twice: as a string, then as a command line."""
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", argument)
    return '"' + escaped.replace("\\", "\\\\").replace("%", "%%") + '"'


def set_launcher(present: bool) -> None:
    if not present:
        entry_path().unlink(missing_ok=True)
        _icon_path().unlink(missing_ok=True)
        return
    for path in (entry_path(), _icon_path()):
        path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(ICONS / "deskhand.svg", _icon_path())
    template = (ICONS.parent / "deskhand.desktop").read_text(encoding="utf-8")
    entry_path().write_text(template.format(python=_quoted(sys.executable)), encoding="utf-8")
