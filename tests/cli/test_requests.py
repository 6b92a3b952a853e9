"""`ask` and `route`, with real routing."""

import json

import pytest

from deskhand.cli.main import main

TIDES = {
    "name": "tides.lookup",
    "description": "Give the times of high and low tide at a port.",
    "parameters": {"type": "object", "properties": {"port": {"type": "string"}}, "required": ["port"]},
}
TRAINS = {"name": "trains", "description": "List train departures from a station."}


def write_lines(path, *objects):
    path.write_text("".join(json.dumps(line) + "\n" for line in objects))
    return path


def called(result):
    return [(call["skill"], call["status"]) for call in result["calls"]]


@pytest.mark.model
def test_a_greeting_calls_nothing_and_a_sum_is_calculated(deskhand):
    _, greeted = deskhand("ask", "hi there")
    assert set(greeted) == {"chat", "reply", "citations", "calls", "pending", "seconds"}
    assert greeted["reply"]
    assert greeted["calls"] == []
    _, answered = deskhand("ask", "what is 17.5% of 2340", "--chat", greeted["chat"])
    assert called(answered) == [("calculate", "ok")]
    assert "409.5" in answered["reply"]


@pytest.mark.model
def test_a_question_is_answered_by_the_next_command(deskhand, core):
    _, asked = deskhand("ask", "remind me to water the ferns")
    assert (asked["pending"], asked["calls"]) == ("question", [])
    _, answered = deskhand("ask", "tomorrow at 8am", "--chat", asked["chat"])
    assert (answered["pending"], called(answered)) == (None, [("set_reminder", "ok")])
    assert ["ferns" in due.text for due in core.reminders.waiting()] == [True]


@pytest.mark.model
def test_a_plan_runs_each_step_on_the_last_ones_result(deskhand, tmp_path, home):
    memo = tmp_path / "memo.txt"
    memo.write_text("Send the counts to desk@example.org by noon.")
    words = "extract the email addresses from this, then save that as contacts.txt"
    _, result = deskhand("ask", words, "--attach", memo)
    assert called(result)[-1] == ("save_file", "ok")
    saved = (home / "output" / "contacts.txt").read_text(encoding="utf-8-sig")
    assert "desk@example.org" in saved
    assert "noon" not in saved


@pytest.mark.model
def test_route_runs_nothing_and_needs_no_file(deskhand, core, tmp_path):
    _, routed = deskhand("route", "summarize this", "--attach", tmp_path / "absent.pdf")
    assert (routed["skill"], routed["arguments"]) == (
        "summarize_text",
        {"text": str(tmp_path / "absent.pdf")},
    )
    assert routed["candidates"][0] == "summarize_text"
    assert core.log.latest() == []


@pytest.mark.model
def test_a_batch_lines_tools_replace_the_skills(deskhand, tmp_path):
    batch = write_lines(
        tmp_path / "batch.jsonl",
        {"id": "a", "query": "when is high tide at Dover?", "tools": [TRAINS, TIDES]},
        {"id": "b", "query": "what is 2 + 2", "tools": []},
    )
    status, first, second = deskhand("route", "--batch", batch)
    assert (status, first["id"], first["skill"], first["arguments"]) == (
        0,
        "a",
        "tides.lookup",
        {"port": "Dover"},
    )
    assert (second["id"], second["skill"]) == ("b", None)


def test_a_batch_gives_each_line_a_chat_and_outlives_a_bad_one(deskhand, tmp_path):
    (tmp_path / "a.txt").write_text("one two three")
    lines = [
        {"id": name, "query": "count the words in this", "attachments": [str(tmp_path / name)]}
        for name in ("a.txt", "absent.txt", "a.txt")
    ]
    status, first, failed, last = deskhand("ask", "--batch", write_lines(tmp_path / "batch.jsonl", *lines))
    assert (status, failed["id"], failed["error"]["code"]) == (1, "absent.txt", "not_found")
    assert ("count_words", "ok") in called(last)
    assert first["chat"] != last["chat"]


def test_piped_input_is_an_attachment(deskhand, monkeypatch, tmp_path):
    (tmp_path / "piped").write_text("one two three four five six seven")
    with (tmp_path / "piped").open() as piped:
        monkeypatch.setattr("sys.stdin", piped)
        assert "7" in deskhand("ask", "count the words in this")[1]["reply"]


def test_chat_without_a_model_says_why_and_fails(capsys):
    assert main(["ask", "hi there"]) == 1
    assert "deskhand models get" in capsys.readouterr().out


@pytest.mark.model
def test_a_question_with_a_file_is_about_it_however_general_it_sounds(deskhand, tmp_path):
    (tmp_path / "history.txt").write_text("The Venetians founded the port of Korvat in 1204.")
    _, cited = deskhand("ask", "When did the Venetians found Korvat?", "--attach", tmp_path / "history.txt")
    assert "1204" in cited["citations"][0]["quote"]
    _, general = deskhand("ask", "Why is the sky blue?", "--chat", cited["chat"])
    assert general["citations"] == []
    assert "not from the document" in general["reply"]
    assert (
        deskhand("route", "Where did the French withdraw to?", "--attach", "a.pdf")[1]["skill"]
        == "ask_documents"
    )
    assert deskhand("ask", "thanks", "--attach", tmp_path / "history.txt")[1]["calls"] == []


@pytest.mark.model
def test_a_sum_goes_on_from_the_last_one(deskhand):
    chat = deskhand("ask", "what is 12 * 12")[1]["chat"]
    assert "164" in deskhand("ask", "add 20 to that", "--chat", chat)[1]["reply"]
