from dataclasses import replace

from deskhand.calls import Call, Envelope, new_id
from deskhand.events import Message


def say(core, chat, text, role="user"):
    return core.chats.add(Message(chat, role, text, new_id()))


def test_the_first_message_names_the_chat(core):
    chat = core.chats.create()
    say(core, chat, "plan the\ngarden")
    say(core, chat, "later")
    assert core.chats.get(chat).title == "plan the garden"


def test_search_finds_english_and_two_character_chinese_and_takes_any_punctuation(core):
    chat = core.chats.create()
    english, chinese = say(core, chat, "The Quarterly budget"), say(core, chat, "下个月的预算很紧")
    assert core.chats.search("quarterly bud") == [english]
    assert core.chats.search("预算") == [chinese]
    assert core.chats.search('"budget* (') == [english]


def test_a_deleted_chat_comes_back_until_it_is_purged_from_every_file(core, home):
    chat = core.chats.create()
    say(core, chat, "zanzibarquartz")
    core.log.save(Call("echo", {"text": "zanzibarquartz"}, "request", chat))
    core.chats.delete(chat)
    assert core.chats.all() == core.chats.search("zanzibarquartz") == []
    core.chats.restore(chat)
    assert len(core.chats.search("zanzibarquartz")) == 1
    core.chats.purge(chat)
    assert not [path for path in home.rglob("*") if path.is_file() and b"zanzibarquartz" in path.read_bytes()]


def test_a_branch_copies_what_came_before_and_keeps_the_original(core):
    chat = core.chats.create()
    messages = [say(core, chat, text) for text in ("one", "two", "three")]
    branch = core.chats.branch(messages[2])
    assert [message.text for message in core.chats.messages(branch)] == ["one", "two"]
    assert core.chats.messages(chat) == messages


def test_a_call_keeps_its_place_in_the_log_when_it_ends(core):
    outer, inner = Call("outer", {}, "request"), Call("inner", {}, "request")
    for call in (outer, inner, replace(outer, envelope=Envelope("ok", {"text": "masked"}))):
        core.log.save(call)
    assert [(entry.skill, entry.status) for entry in core.log.entries()] == [
        ("inner", "running"),
        ("outer", "ok"),
    ]
    assert [entry.skill for entry in core.log.entries(skill="out", status="ok")] == ["outer"]


def test_a_call_whose_process_died_is_closed(core, monkeypatch):
    core.log.save(Call("echo", {}, "request"))
    core.log.close_abandoned()
    assert core.log.latest()[0].status == "running"
    monkeypatch.setattr("psutil.pid_exists", lambda pid: False)
    core.log.close_abandoned()
    ended = core.log.latest()[0].envelope
    assert (ended.error["code"], set(ended.meta)) == ("interrupted", {"skill", "version", "seconds"})


def test_a_message_about_a_file_whose_name_is_not_unicode_is_kept(core):
    chat, path = core.chats.create(), "/files/caf\udce9.txt"
    core.chats.add(Message(chat, "user", "", new_id(), [path]))
    say(core, chat, f"Read {path}", "assistant")
    assert core.chats.attachments(chat) == [path]
    assert core.chats.messages(chat)[1].text == "Read /files/caf?.txt"
