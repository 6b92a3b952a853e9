import time

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QImage, QInputMethodEvent, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

from deskhand import paths
from deskhand.ui.chat.cards import TextCard
from deskhand.ui.chat.draft import Draft
from deskhand.ui.chat.form import SkillForm
from deskhand.ui.kit.text import Text
from tests.support.window import words_of, write_pdf


def said(user):
    return [m.text for m in user.core.chats.messages(user.pane.chat) if m.role == "user"]


def keep_busy(user):
    """A request that runs until it is stopped."""
    chat = user.exchange("first", "answer").chat
    user.session.jobs.submit(chat, "long", lambda assistant, front: front.cancel.wait())


def test_enter_sends_and_shift_enter_breaks_the_line(user):
    editor = user.pane.composer.editor
    QTest.keyClicks(editor, "one")
    QTest.keyClick(editor, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    assert user.pane.chat is None
    user.say("two")
    user.wait_for_reply()
    assert said(user) == ["one\ntwo"]
    assert editor.toPlainText() == ""


def test_enter_while_an_input_method_composes_does_not_send(user):
    editor = user.pane.composer.editor
    editor.insertPlainText("hello ")
    QApplication.sendEvent(editor, QInputMethodEvent("nihao", []))
    QTest.keyClick(editor, Qt.Key.Key_Return)
    assert user.pane.chat is None
    chosen = QInputMethodEvent()
    chosen.setCommitString("你好")
    QApplication.sendEvent(editor, chosen)
    QTest.keyClick(editor, Qt.Key.Key_Return)
    user.wait_for_reply()
    assert said(user) == ["hello 你好"]


def test_a_200_kb_paste_is_never_laid_out_and_is_kept_whole(user):
    passage = "word " * 40_000
    QApplication.clipboard().setText(passage)
    user.pane.composer.editor.paste()
    user.pane.composer.editor.insertPlainText("count the words")
    user.restart()
    assert user.pane.composer.editor.toPlainText() == "count the words"
    user.say("")
    user.wait_for_reply()
    assert said(user) == [f"count the words\n\n{passage}"]
    assert len(words_of(user.pane.conversation)) < 5000


def test_each_chat_keeps_its_draft_over_a_restart(user, tmp_path):
    user.pane.composer.editor.insertPlainText("for a new chat")
    user.exchange("hi", "hello")
    user.pane.composer.editor.insertPlainText("未完成")
    user.drop(tmp_path / "sales.csv")
    user.restart()
    assert user.pane.composer.draft == Draft("未完成", [str(tmp_path / "sales.csv")])
    user.press("Ctrl+N")
    assert user.pane.composer.draft == Draft("for a new chat")


def test_a_message_waits_its_turn_and_stop_ends_only_the_running_one(user):
    keep_busy(user)
    user.say("second")
    user.see("Waiting its turn")
    assert said(user) == ["first"]
    user.click("Stop")
    user.wait_for_reply()
    assert said(user) == ["first", "second"]


def test_a_waiting_message_survives_quitting(user):
    keep_busy(user)
    user.say("second")
    user.restart()
    user.wait_for_reply()
    user.restart()
    user.wait_for_reply()
    assert said(user) == ["first", "second"]


def test_a_message_saved_while_quitting_is_not_carried_out_twice(user):
    user.say("only once")
    chat = user.pane.chat
    QApplication.sendPostedEvents(user.session.tasks)
    while not user.core.chats.messages(chat):
        time.sleep(0.01)  # With no turn of the event loop, the window never hears that it was saved.
    user.restart()
    user.wait_for_reply()
    assert said(user) == ["only once"]


def test_a_refused_message_comes_back_to_the_box(user, monkeypatch):
    monkeypatch.setattr("deskhand.assistant.assistant.MAX_MESSAGE_CHARS", 5)
    user.say("far too long")
    user.see("A message holds up to 5 characters")
    assert user.pane.composer.draft.text == "far too long"
    chat = user.pane.chat
    user.say("")
    user.window.new_chat()
    user.wait(lambda: not user.session.jobs.running)
    user.pane.open(chat)
    assert user.pane.composer.draft.text == "far too long"


def test_a_dropped_pdf_is_read_with_no_model_and_never_moved(user, tmp_path):
    user.see("No model is ready")
    event = user.drop(write_pdf(tmp_path / "a <b>.pdf", "First page", "Second page"), on=user.window.log)
    assert event.dropAction() == Qt.DropAction.CopyAction
    user.wait_for_reply()
    card = user.find(TextCard)
    assert {"a <b>.pdf", "2 pages"} <= set(words_of(card).split("\n"))
    assert words_of(user.pane.conversation).count("First page") == 1
    user.click("Copy", card)
    assert QApplication.clipboard().text().split() == ["First", "page", "Second", "page"]
    user.click("Save as…", card)
    user.save_as(tmp_path / "saved.txt")
    assert (tmp_path / "saved.txt").read_text() == QApplication.clipboard().text()
    user.click("Summarize")
    assert [call.skill for call in user.core.log.of_request(user.wait_for_reply().request, nested=False)] == [
        "summarize_text"
    ]


def test_a_protected_pdf_asks_for_a_password_that_is_not_stored(user, tmp_path, home):
    user.drop(write_pdf(tmp_path / "locked.pdf", "The hidden text", password="open-sesame"))
    line = user.dialog().findChild(QLineEdit)
    assert line.echoMode() == QLineEdit.EchoMode.Password
    QTest.keyClicks(line, "open-sesame")
    QTest.keyClick(line, Qt.Key.Key_Return)
    user.see("The hidden text")
    user.wait_for_reply()
    user.quit()
    assert not [file for file in home.rglob("*") if file.is_file() and b"open-sesame" in file.read_bytes()]


def test_dropped_folders_and_tables_go_with_the_next_message(user, tmp_path):
    user.exchange("hi", "hello")
    user.drop(tmp_path, on=user.window.sidebar.search)
    user.drop(tmp_path / "sales.csv", tmp_path / "wrong.csv", on=user.find(Text, user.pane))
    user.click("Remove")
    user.ask("hello")
    assert user.core.chats.messages(user.pane.chat)[2].attachments == [
        str(tmp_path),
        str(tmp_path / "sales.csv"),
    ]


def test_a_pasted_screenshot_is_read(user):
    image = QImage(520, 90, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.setFont(QFont("sans-serif", 28))
        painter.drawText(image.rect(), Qt.AlignmentFlag.AlignCenter, "Invoice 4821")
    QApplication.clipboard().setImage(image)
    user.pane.composer.editor.paste()
    [screenshot] = user.wait(lambda: user.pane.composer.attachments)
    assert screenshot.parent == paths.pasted()
    user.ask("")
    assert "4821" in user.find(TextCard).preview.toPlainText()


def test_slash_opens_a_form_that_checks_its_values_and_runs(user, write_skill):
    properties = {"count": {"type": "integer"}, "unit": {"enum": ["cats", "dogs"], "default": "dogs"}}
    source = "def run(args, ctx): return {'text': f\"{args['count'] * 2} {args['unit']}\"}"
    write_skill("double_it", source, parameters={"properties": properties, "required": ["count"]})
    editor = user.pane.composer.editor
    QTest.keyClicks(editor, "/doub")
    user.wait(user.pane.composer.slash.isVisible)
    QTest.keyClick(editor, Qt.Key.Key_Return)
    form = user.dialog(SkillForm)
    for typed, problem in (
        ("", "Count is required."),
        ("many", "Count must be a number."),
        ("21", None),
    ):
        form.findChild(QLineEdit).setText(typed)
        user.click("Run", form)
        assert problem is None or form.problem.text() == problem
    assert user.wait_for_reply().text == "42 dogs"
    assert editor.toPlainText() == ""


@pytest.mark.parametrize("skill", ["ask_documents", "find_files"])
def test_a_form_does_not_take_an_attached_file_for_a_folder(user, tmp_path, skill):
    manifest = next(found.manifest for found in user.session.enabled_skills() if found.name == skill)
    form = SkillForm(user.pane, manifest, [tmp_path / "notes.txt"], print)
    assert not any(line.text() for line in form.findChildren(QLineEdit))
    areas = [area.toPlainText() for area in form.findChildren(QPlainTextEdit)]
    assert areas == [str(tmp_path / "notes.txt")] * (skill == "ask_documents")


def test_a_suggestion_replaces_another_but_never_what_was_typed(user):
    user.click("What is 17.5% of 2340?")
    user.click("What time is it in Tokyo?")
    assert user.pane.composer.draft.text == "What time is it in Tokyo?"
    user.pane.composer.editor.setPlainText("my own words")
    user.click("What time is it in Tokyo?")
    assert user.pane.composer.draft.text == "my own words\n\nWhat time is it in Tokyo?"


def test_a_form_takes_only_the_attachments_that_it_uses(user, tmp_path):
    used, other = tmp_path / "a.txt", tmp_path / "b.txt"
    user.pane.composer.attach([used, other])
    user.run("read_document", path=str(used))
    assert user.pane.composer.attachments == [other]
