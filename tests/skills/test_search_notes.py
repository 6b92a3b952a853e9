import pytest

from deskhand import paths
from deskhand.events import Frontend
from tests.support.callers import files_holding

NOTES = ["my locker code is 4417", "the door code is 9902", "房东的电话是 5550123", "猫粮在柜子里"]


@pytest.fixture(autouse=True)
def saved(core):
    for text in NOTES:
        core.notes.add(text)


@pytest.mark.parametrize(
    ("query", "found"),
    [("locker codes", NOTES[:1]), ("房东电话", NOTES[2:3]), ("猫", NOTES[3:]), ('boiler" OR *', [])],
)
def test_notes_are_found_by_their_words(run, query, found):
    assert [note["text"] for note in run("search_notes", query=query).data["notes"]] == found


def test_without_a_query_all_are_listed(run):
    assert run("search_notes").data["count"] == len(NOTES)


def test_deleting_never_guesses_and_waits_for_the_user(run, core):
    assert run("search_notes", action="delete").error["code"] == "missing_argument"
    assert run("search_notes", action="delete", query="code").error["code"] == "missing_argument"
    assert run("search_notes", action="delete", query="boiler").error["code"] == "not_found"
    assert run("search_notes", action="delete", query="door", front=Frontend()).status == "denied"
    assert run("search_notes", action="delete", query="door").data["notes"][0]["text"] == NOTES[1]
    assert len(core.notes.all()) == len(NOTES) - 1


def test_a_deleted_note_leaves_no_trace(core):
    core.notes.delete(core.notes.all()[-1].id)
    assert files_holding("locker code", paths.home()) == []
