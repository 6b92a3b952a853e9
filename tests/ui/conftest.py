import pytest
from PySide6.QtGui import QDesktopServices

from tests.support.window import User


@pytest.fixture
def newcomer(qtbot, home, real_model):
    """A user who has not started Deskhand yet."""
    person = User()
    yield person
    person.quit()


@pytest.fixture
def user(newcomer):
    return newcomer.start()


@pytest.fixture(autouse=True)
def opened(monkeypatch):
    """What would have been handed to the desktop to open."""
    urls = []
    monkeypatch.setattr(QDesktopServices, "openUrl", urls.append)
    return urls


@pytest.fixture(autouse=True)
def unprepared_model(request, monkeypatch):
    """Preparation in idle time would change how close calls are decided, partway through a test."""
    if request.node.get_closest_marker("model"):
        monkeypatch.setattr("deskhand.assistant.upkeep.prepare", lambda *arguments: None)
