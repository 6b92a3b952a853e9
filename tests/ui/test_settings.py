from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
)

from deskhand.assistant.assistant import Assistant
from deskhand.engine.engine import Engine
from deskhand.engine.interface import ModelState
from deskhand.events import Progress
from deskhand.sdk import SkillError
from deskhand.ui.kit.table import Table
from deskhand.ui.welcome import Welcome
from tests.support.keyring import fake_keyring
from tests.support.window import fill, named, words_of


def test_first_run_offers_a_model_shows_progress_and_says_why_it_failed(newcomer, monkeypatch):
    def get(engine, model, progress, cancel):
        progress("Downloading", 40, 100)
        cancel.wait()
        raise SkillError("cut", "The connection was cut.")

    monkeypatch.setattr(Engine, "get", get)
    user = newcomer.start(welcomed=False)
    welcome, entry = user.dialog(Welcome), user.core.models.recommended()
    [offer] = user.wait(lambda: [b for b in welcome.findChildren(QAbstractButton) if entry.title in b.text()])
    assert offer.text().endswith("GB)")
    offer.click()
    user.see("40%", welcome)
    user.click("Pause", welcome)
    user.see("The connection was cut.", welcome)
    user.click("What is 17.5% of 2340?", welcome)
    assert user.pane.composer.draft.text == "What is 17.5% of 2340?"
    user.restart()
    assert not user.window.findChildren(Welcome)


def test_a_model_that_the_hub_refuses_is_named_and_models_are_switched_and_removed(user, monkeypatch):
    def get(engine, model, progress, cancel):
        for entry in engine.catalogue()[-2:]:
            entry.path.parent.mkdir(parents=True, exist_ok=True)
            entry.path.write_bytes(b"GGUF")
        return entry.path

    monkeypatch.setattr(Engine, "get", get)
    monkeypatch.setattr(Engine, "start", lambda engine: None)
    models = user.core.models
    *_, larger, smallest = models.catalogue()
    user.session.downloads.get()
    user.see(f"{models.recommended().title} could not be downloaded")
    user.wait(lambda: not user.session.downloads.progress)
    assert models.selected == smallest.id
    page = user.window.open_settings("models").page
    user.click("Use", page)
    user.wait(lambda: models.selected == larger.id)
    user.click(f"Remove {smallest.title}", page)
    user.click("Remove")
    user.wait(lambda: not smallest.path.exists())
    assert larger.path.exists()


def test_a_model_of_ones_own_comes_with_an_offer_of_the_search_models(user, tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(Engine, "state", ModelState("ready", "Own"))
    monkeypatch.setattr(Engine, "start", lambda engine: None)
    monkeypatch.setattr(Engine, "get", lambda engine, model, *_: asked.append(model))
    (own := tmp_path / "own.gguf").write_bytes(b"GGUF")
    settings = user.window.open_settings("models")
    user.click("Choose a file…", settings)
    user.save_as(own)
    user.see("Your own file", settings)
    settings.close()
    user.click("Download them")
    user.wait(lambda: asked == [str(own)])


def test_idle_preparation_shows_while_it_lasts(newcomer, monkeypatch):
    reports = []
    monkeypatch.setattr(Assistant, "start", lambda assistant, progress: reports.append(progress))
    user = newcomer.start()
    [report] = user.wait(lambda: reports)
    report("Reading", 2, 5)
    user.see("Preparing skills 40%")
    report("", 0, None)
    user.wait(lambda: "Preparing" not in words_of(user.window))


def test_a_file_that_is_no_model_is_refused(user, tmp_path):
    (tmp_path / "fake.gguf").write_text("not a model")
    page = user.window.open_settings("models").page
    user.click("Choose a file…", page)
    user.save_as(tmp_path / "fake.gguf")
    user.see("is not a GGUF model file")
    assert user.core.models.selected is None


def test_a_sign_stands_while_text_goes_to_another_machine(user):
    page, sign = user.window.open_settings("models").page, user.window.header.signs.remote
    fill(page, "Server", "https://models.example/v1")
    user.wait(sign.isVisible)
    assert sign.text() == "Text goes to models.example"
    fill(page, "Server", "http://localhost:8080/v1")
    user.wait(sign.isHidden)
    fill(page, "Server", "nonsense")
    user.see("takes an http or https address")
    assert user.core.settings.get("endpoint.url") == "http://localhost:8080/v1"


def test_a_secret_goes_to_the_keyring_and_leaves_the_screen(newcomer, monkeypatch):
    fake_keyring(monkeypatch)
    user = newcomer.start()
    page = user.window.open_settings("secrets").page
    page.name.setText("TOKEN")
    page.hosts.setText("api.example.org")
    fill(page, "Value", "hunter2-value")
    user.see("api.example.org", page)
    assert user.core.secrets.get("TOKEN") == "hunter2-value" and page.value.text() == ""
    user.click("Remove TOKEN", page)
    user.click("Remove")
    user.wait(lambda: not user.core.secrets.names())


def test_privacy_has_the_switch_the_outbound_list_and_the_live_probe(user, monkeypatch):
    user.core.outbound.record("fetch_webpage", "GET", "https://example.org/a", 200)
    monkeypatch.setenv("DESKHAND_OFFLINE", "0")
    page = user.window.open_settings("privacy").page
    user.click("Offline", page)
    assert user.core.settings.offline and user.window.header.signs.offline.isVisible()
    assert page.findChild(Table).model().index(0, 3).data() == "GET https://example.org/a"
    user.see("Skills open no network connection", page)


def test_a_folder_is_indexed_and_its_unreadable_file_is_named(user, tmp_path):
    (tmp_path / "good.txt").write_text("Some words to index.")
    (tmp_path / "bad.pdf").write_bytes(b"%PDF-1.4 broken")
    page = user.window.open_settings("folders").page
    page.folders.add(tmp_path)
    user.see("Searchable: 1. Waiting: 0.", page)
    user.see("bad.pdf", page)
    user.click(f"Remove {tmp_path.name}", page)
    user.wait(lambda: not user.core.settings.folders)


def test_theme_and_language_change_at_once_and_keep_the_draft(user):
    user.pane.composer.editor.insertPlainText("draft")
    page = user.window.open_settings().page
    named(page, QComboBox, "Theme").setCurrentText("Dark")
    assert QApplication.palette().window().color().lightness() < 50
    named(page, QComboBox, "Language").setCurrentText("简体中文")
    user.see("需要我做什么？")
    user.see("外观")
    assert user.core.settings.get("context.language") == "zh"
    assert user.pane.composer.draft.text == "draft"


def test_every_control_has_an_accessible_name(user):
    user.exchange("ask", "```\ncode\n```", {"columns": ["a"], "rows": [[1]], "files": [{"path": "/a"}]})
    settings = user.window.open_settings()
    for at in range(settings.contents.count()):
        settings.contents.setCurrentRow(at)
        user.wait(lambda: len(words_of(settings.page)) > 100)
        for kind in (QAbstractButton, QLineEdit, QPlainTextEdit, QComboBox, QAbstractItemView):
            reachable = [
                c
                for c in user.window.findChildren(kind)
                if c.isVisible() and c.focusPolicy() & Qt.FocusPolicy.TabFocus
            ]
            assert [control for control in reachable if not control.accessibleName()] == []


def test_the_preparation_sign_takes_the_place_of_the_models_name(user):
    header = user.window.header
    user.see("No model", header)
    user.session.preparing.emit(Progress("Reading", 3, 10))
    assert "Preparing skills 30%" in words_of(header) and "No model" not in words_of(header)
    user.session.preparing.emit(None)
    assert "No model" in words_of(header)
