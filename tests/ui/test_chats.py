import json

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from deskhand.events import Message, TextWritten
from deskhand.ui.chat.draft import Draft
from tests.support.window import words_of


def lists(user, *texts):
    """Wait for the sidebar to hold these, headings included."""
    user.wait(lambda: tuple(line.text for line in user.window.sidebar.lines) == texts)


def long_chat(user, count):
    chat = user.core.chats.create()
    with user.core.database.write():
        for n in range(count):
            user.core.chats.add(
                Message(chat, ("user", "assistant")[n % 2], f"message {n} 编号", f"r{n // 2}")
            )
    return chat


def test_rename_pin_delete_and_undo(user):
    older = user.exchange("older", "a").chat
    user.exchange("newer", "b")
    lists(user, "Today", "newer", "older")
    user.press("Alt+Down")
    assert user.pane.chat == older
    user.press("F2")
    line = user.dialog().findChild(QLineEdit)
    QTest.keyClicks(line, "Taxes")
    QTest.keyClick(line, Qt.Key.Key_Return)
    user.press("Ctrl+P")
    lists(user, "Pinned", "Taxes", "Today", "newer")
    user.press("Ctrl+Shift+D")
    lists(user, "Today", "newer")
    user.click("Undo")
    lists(user, "Pinned", "Taxes", "Today", "newer")
    assert user.pane.chat == older
    user.press("Ctrl+Shift+D")
    user.click("Dismiss")
    user.wait(lambda: not user.core.chats.messages(older))


def test_search_leads_to_an_old_message_and_back_to_the_latest(user):
    chat = user.exchange("the start", "我们的会议在周三").chat
    for n in range(30):
        user.core.chats.add(Message(chat, "user", f"later {n}", f"r{n}"))
    user.window.new_chat()
    user.window.sidebar.search.setText("会议")
    lists(user, "the start", "我们的会议在周三")
    QTest.keyClick(user.window.sidebar.search, Qt.Key.Key_Return)
    user.see("我们的会议在周三", user.pane)
    user.click("Latest messages")
    user.see("later 29", user.pane)


def test_editing_and_regenerating_lose_nothing_after_a_restart(user):
    user.exchange("first wording", "first answer")
    user.pane.composer.editor.insertPlainText("a draft")
    user.click("Edit and resend")
    user.press("Esc")
    assert user.pane.composer.draft.text == "a draft"
    user.click("Edit and resend")
    user.say(", better")
    user.wait_for_reply()
    user.click("Regenerate")
    user.wait_for_reply()
    user.restart()
    newest, edited, original = user.core.chats.all()
    assert user.pane.chat == newest.id
    assert [user.core.chats.messages(chat.id)[0].text for chat in (newest, edited)] == [
        "first wording, better"
    ] * 2
    assert [m.text for m in user.core.chats.messages(original.id)] == ["first wording", "first answer"]
    user.pane.open(original.id)
    assert user.pane.composer.draft.text == "a draft"


def test_older_chats_are_listed_as_the_user_scrolls_to_them(user):
    with user.core.database.write():
        for n in range(100):
            user.core.chats.add(Message(user.core.chats.create(), "user", f"chat {n}", f"r{n}", created=n))
    sidebar = user.window.sidebar
    lists(user, "Earlier", *(f"chat {n}" for n in range(99, 39, -1)))
    sidebar.list.scrollToBottom()
    lists(user, "Earlier", *(f"chat {n}" for n in range(99, -1, -1)))
    assert sidebar.list.verticalScrollBar().value() > 0


def test_export(user, tmp_path):
    chat = user.exchange("question", "答案").chat
    user.window.chat_actions.export(chat, ".json")
    user.save_as(tmp_path / "chat.json")
    assert json.loads((tmp_path / "chat.json").read_bytes())["messages"][1]["text"] == "答案"


def test_streaming_into_2000_messages_touches_few_widgets_and_survives_switching_chats(user):
    chat, conversation = long_chat(user, 2000), user.pane.conversation
    user.pane.open(chat)

    def stream(assistant, front):
        for n in range(500):
            front.emit(TextWritten(f"w{n} "))
        front.cancel.wait()

    user.session.jobs.submit(chat, "stream", stream)
    user.see("w499")
    user.window.new_chat()
    user.pane.open(chat)
    user.see(" ".join(f"w{n}" for n in range(500)))
    user.wait(lambda: len(conversation.views) == 16)
    bar = conversation.verticalScrollBar()
    user.wait(lambda: bar.value() == bar.maximum() > 0)
    bar.setValue(0)
    user.see("message 1968 ")
    assert len(conversation.views) == 32 and "message 1967 " not in words_of(conversation)


def test_tabbing_through_the_list_opens_no_chat(user):
    chat = user.exchange("earlier", "a").chat
    user.window.new_chat()
    lists(user, "Today", "earlier")
    user.wait(lambda: not user.window.sidebar.list.selectedItems())
    user.press("Ctrl+F")
    user.press("Tab")
    assert user.window.sidebar.list.hasFocus() and user.pane.chat is None
    user.press("Alt+Down")
    assert user.pane.chat == chat


def test_the_draft_stays_in_the_box_when_a_reply_is_regenerated(user, tmp_path):
    chat = user.exchange("question", "answer").chat
    user.pane.composer.set(Draft("half a thought", [str(tmp_path)]))
    user.press("Ctrl+R")
    user.wait_for_reply()
    user.restart()
    assert user.pane.chat != chat
    assert user.pane.composer.draft == Draft("half a thought", [str(tmp_path)])


def test_a_chat_that_a_form_began_is_called_by_its_title(user):
    user.exchange("/convert_units", "8 km")
    user.press("Ctrl+Shift+D")
    user.see("Deleted “Convert units”.")
