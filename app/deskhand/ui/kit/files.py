"""Choosing and opening files."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QFileInfo, QStandardPaths, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QWidget

from deskhand.ui.kit.dialogs import inform
from deskhand.ui.kit.language import tr

_SCRIPTS = {".js", ".vbs", ".ps1", ".hta", ".command", ".py"}
_RUN_WHEN_OPENED = _SCRIPTS | {".desktop", ".jar", ".lnk", ".msi", ".app"}
_Place = QStandardPaths.StandardLocation
_PLACES = _Place.HomeLocation, _Place.DesktopLocation, _Place.DocumentsLocation, _Place.DownloadLocation
_ICONS = {
    **dict.fromkeys((".csv", ".tsv", ".xlsx", ".xls", ".ods"), "table"),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tiff"), "image"),
}


def file_icon(path: Path) -> str:
    return "folder" if os.path.isdir(path) else _ICONS.get(path.suffix.lower(), "document")


def open_path(parent: QWidget, path: Path) -> None:
    """A program is shown in its folder instead: a click on a card must never run one."""
    if not path.exists():
        inform(parent, tr("File not found"), tr("{path} has been moved or deleted.", path=path))
        return
    runs = path.suffix.lower() in _RUN_WHEN_OPENED or (path.is_file() and QFileInfo(path).isExecutable())
    QDesktopServices.openUrl(QUrl.fromLocalFile(path.parent if runs else path))


def _dialog(parent: QWidget, title: str, mode: QFileDialog.FileMode, kinds: str) -> QFileDialog:
    dialog = QFileDialog(parent.window(), title, filter=kinds)
    # These are for Qt's own dialog, which stands in where the desktop offers none.
    places = map(QStandardPaths.writableLocation, _PLACES)
    dialog.setSidebarUrls([QUrl.fromLocalFile(place) for place in places if os.path.isdir(place)])
    dialog.setViewMode(QFileDialog.ViewMode.List)
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("Folder:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Type:"))
    dialog.resize(820, 520)
    if Path(dialog.directory().path()) == Path.cwd():  # Otherwise it is where the user last was.
        dialog.setDirectory(str(Path.home()))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    return dialog


def pick_files(parent: QWidget, title: str, picked: Callable[[list[Path]], object]) -> None:
    dialog = _dialog(parent, title, QFileDialog.FileMode.ExistingFiles, "")
    dialog.filesSelected.connect(lambda names: picked([Path(name) for name in names]))
    dialog.open()


def pick_file(parent: QWidget, title: str, picked: Callable[[Path], object], kinds: str = "") -> None:
    _open(_dialog(parent, title, QFileDialog.FileMode.ExistingFile, kinds), picked)


def pick_folder(parent: QWidget, title: str, picked: Callable[[Path], object]) -> None:
    _open(_dialog(parent, title, QFileDialog.FileMode.Directory, ""), picked)


def pick_target(parent: QWidget, name: str, picked: Callable[[Path], object]) -> None:
    """Where to save. The dialog asks before it gives a file that exists."""
    dialog = _dialog(parent, tr("Save"), QFileDialog.FileMode.AnyFile, "")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    _open(dialog, picked)


def _open(dialog: QFileDialog, picked: Callable[[Path], object]) -> None:
    dialog.fileSelected.connect(lambda name: picked(Path(name)))
    dialog.open()
