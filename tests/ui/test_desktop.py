import configparser
import shlex
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from deskhand.assistant import backup
from deskhand.assistant.core import Core
from deskhand.ui import app
from deskhand.ui.desktop import launcher
from deskhand.ui.desktop.instance import Instance
from deskhand.ui.desktop.tray import Tray
from tests.support.window import words_of


@pytest.fixture
def notified(monkeypatch):
    shown = []
    monkeypatch.setattr(Tray, "isSystemTrayAvailable", lambda tray: True)
    monkeypatch.setattr(Tray, "showMessage", lambda tray, title, note, *_: shown.append((title, note)))
    return shown


def test_a_reminder_fires_after_a_restart_with_the_window_closed(user, notified):
    user.run("set_reminder", when="in 2 hours", text="call the dentist")
    user.wait_for_reply()
    user.restart()
    user.window.close()
    [reminder] = user.core.reminders.waiting()
    assert notified.pop()[0] == "Deskhand is still running"
    assert not notified and user.shell.reminders.timer.isActive()
    with Core() as elsewhere:
        elsewhere.reminders.snooze(reminder.id, time.time() + 0.5)
    user.wait(lambda: notified)
    assert notified[0][0] == "call the dentist" and notified[0][1].startswith("Reminder")
    assert not user.shell.reminders.timer.isActive()


def test_a_missed_reminder_shows_once_at_the_start_and_can_be_snoozed(newcomer, notified):
    with Core() as earlier:
        earlier.reminders.add("water the plants", time.time() - 3600)
    user = newcomer.start()
    user.see("water the plants\nMissed reminder")
    user.click("Snooze 10 min")
    user.restart()
    assert len(notified) == 1
    assert user.core.reminders.next_due() == pytest.approx(time.time() + 600, abs=300)


def test_a_second_instance_raises_the_quick_box_which_answers(user, notified):
    with Instance() as first:
        assert first.claim(quick=False)
        first.summoned.connect(user.shell.summon)
        with subprocess.Popen([sys.executable, "-m", "deskhand", "quick"]) as second:
            box = user.wait(lambda: user.shell.quick)
        assert second.returncode == 0
    QTest.keyClicks(box.editor, "hello")
    QTest.keyClick(box.editor, Qt.Key.Key_Return)
    user.wait(lambda: len(box.conversation.views) == 2)
    user.click("Continue in the window", box)
    user.see("hello", user.pane)


def test_the_window_opens_on_a_chat_with_nothing_heavy_imported(user):
    user.exchange("hi", "hello")
    user.quit()
    opening = """
import os, sys
from deskhand.assistant.core import Core
from deskhand.ui.app import application
from deskhand.ui.shell import Shell
shell = Shell(application(), Core())
shell.start()
print(shell.window.pane.chat, shell.window.isVisible(), *sys.modules, flush=True)
os._exit(0)"""
    chat, visible, *modules = subprocess.check_output([sys.executable, "-c", opening], text=True).split()
    assert (chat, visible) == ("1", "True")
    assert not {"torch", "llama_cpp", "numpy", "pydantic", "sqlite_utils", "httpx"} & set(modules)


def test_geometry_and_the_hidden_log_are_remembered(user):
    user.press("Ctrl+J")
    user.wait(lambda: user.window.minimumWidth() < 720)
    user.window.resize(720, 560)
    user.restart()
    assert user.window.size().toTuple() == (720, 560) and user.window.log.isHidden()


def test_tab_goes_from_left_to_right_and_from_top_to_bottom(user):
    user.exchange("ask", "answer", {"answer": 42})
    user.wait(lambda: user.logged)
    user.pane.composer.editor.insertPlainText("draft")
    user.press("Ctrl+F")
    visited = []
    for _ in range(30):
        visited.append(QApplication.focusWidget().accessibleName())
        user.press("Tab")
    marks = ["Chats", "Settings", "Edit and resend", "Regenerate", "Message", "Send", "Calls", "New chat"]
    assert [name for name in visited if name in marks][: len(marks)] == marks, " > ".join(visited)


def run_main(monkeypatch):
    """`deskhand` in this process. Gives its status, and the words of each dialog that it waited on."""
    messages = []

    def dismiss(dialog):
        messages.append(words_of(dialog))
        dialog.close()

    monkeypatch.setattr(QDialog, "exec", dismiss)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    return app.main(), messages


def test_a_newer_database_gets_a_clear_message_and_is_left_alone(qapp, home, monkeypatch):
    Core().close()
    with closing(sqlite3.connect(home / "deskhand.db")) as db, db:
        db.execute(
            "insert into _sqlite_migrations (migration_set, name, applied_at) values ('deskhand', 'm999', '')"
        )
    before = (home / "deskhand.db").read_bytes()
    status, [message] = run_main(monkeypatch)
    assert status == 1 and "written by a newer Deskhand" in message
    assert (home / "deskhand.db").read_bytes() == before


def test_restoring_a_backup_restarts_with_it(qapp, tmp_path, monkeypatch):
    with Core() as core:
        core.chats.rename(core.chats.create(), "backed up")
        backup.back_up(tmp_path / "backup.zip")
        core.chats.rename(core.chats.create(), "later")
    seen = []

    def visit(application):
        [window] = [w for w in QApplication.topLevelWidgets() if w.windowTitle() == "Deskhand"]
        seen.append([chat.title for chat in window.session.core.chats.all()])
        window.session.backup_to_restore = tmp_path / "backup.zip" if len(seen) == 1 else None

    monkeypatch.setattr(QApplication, "exec", visit)
    status, [message] = run_main(monkeypatch)
    assert (status, seen) == (0, [["later", "backed up"], ["backed up"]])
    assert "The backup is restored" in message


def test_the_launcher_entry_quotes_its_command(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/opt/Иван 李/100%/python")
    launcher.set_launcher(True)
    entry = configparser.ConfigParser()
    entry.read(launcher.entry_path(), encoding="utf-8")
    assert shlex.split(entry["Desktop Entry"]["Exec"]) == [sys.executable, "-m", "deskhand"]
    launcher.set_launcher(False)
    assert not launcher.entry_path().exists()


def test_words_typed_in_the_quick_box_go_on_to_the_window(user):
    user.shell.summon(quick=True)
    QTest.keyClicks(user.shell.quick.editor, "a longer question")
    user.click("Continue in the window", user.shell.quick)
    assert user.pane.composer.draft.text == "a longer question"
