"""The dialog that holds the pages. Each page is built when it is opened."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from deskhand.ui.kit.controls import label, tool
from deskhand.ui.kit.dialogs import Sheet
from deskhand.ui.kit.language import tr
from deskhand.ui.kit.layout import Panel, column, refill, row
from deskhand.ui.kit.lines import Lines
from deskhand.ui.session import Session
from deskhand.ui.settings.folders import FoldersPage
from deskhand.ui.settings.general import GeneralPage
from deskhand.ui.settings.health import HealthPage
from deskhand.ui.settings.models import ModelsPage
from deskhand.ui.settings.page import Page
from deskhand.ui.settings.privacy import PrivacyPage
from deskhand.ui.settings.secrets import SecretsPage
from deskhand.ui.settings.servers import ServersPage
from deskhand.ui.settings.skills import SkillsPage


def _pages() -> dict[str, tuple[str, str, Callable[[Session], Page]]]:
    return {
        "general": (tr("General"), "settings", GeneralPage),
        "models": (tr("Models"), "model", ModelsPage),
        "skills": (tr("Skills"), "skill", SkillsPage),
        "servers": (tr("MCP servers"), "plug", ServersPage),
        "health": (tr("Skill health"), "chart", HealthPage),
        "folders": (tr("Folders"), "folder", FoldersPage),
        "secrets": (tr("Secrets"), "key", SecretsPage),
        "privacy": (tr("Privacy"), "shield", PrivacyPage),
    }


class SettingsDialog(Sheet):
    def __init__(self, parent: QWidget, session: Session, page: str) -> None:
        super().__init__(parent, tr("Settings"))
        self._session = session
        self._title, self._holder = label("", "title"), column()
        self.contents = Lines(tr("Settings"))
        for title, image, _ in _pages().values():
            self.contents.add(title, image)
        side = Panel("side", column(self.contents, margins=(10, 14, 10, 10)))
        side.setFixedWidth(184)
        heading = row(self._title, None, tool("close", tr("Close"), self.accept), margins=(26, 16, 14, 0))
        self.setLayout(row(side, column(heading, self._holder), gap=0))
        self.resize(QSize(920, 680).boundedTo(self.screen().availableSize() - QSize(40, 60)))
        self.contents.currentRowChanged.connect(self._show)
        self.contents.setCurrentRow(list(_pages()).index(page))

    def _show(self, at: int) -> None:
        title, _, build = list(_pages().values())[at]
        self._title.setText(title)
        self.page = build(self._session)
        refill(self._holder, self.page)
        self.page.refresh()
