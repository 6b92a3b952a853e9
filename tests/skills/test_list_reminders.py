import time

import pytest

from deskhand.events import Frontend


@pytest.fixture(autouse=True)
def left(core):
    for days, text in ((3, "call the dentist"), (1, "call Priya"), (5, "给房东交房租")):
        core.reminders.add(text, time.time() + days * 86_400)
    return lambda: [reminder.text for reminder in core.reminders.waiting()]


def test_reminders_are_listed_soonest_first(run, left):
    assert [one["about"] for one in run("list_reminders").data["reminders"]] == left()
    assert left()[0] == "call Priya"


@pytest.mark.parametrize(
    ("which", "cancelled"),
    [
        ("the dentist reminder", "call the dentist"),
        ("tomorrow", "call Priya"),
        ("房租的提醒", "给房东交房租"),
    ],
)
def test_one_is_cancelled_by_its_words_or_its_time(run, left, which, cancelled):
    assert run("list_reminders", action="cancel", which=which).data["reminders"][0]["about"] == cancelled
    assert len(left()) == 2
    assert cancelled not in left()


def test_cancelling_never_guesses(run, left):
    assert run("list_reminders", action="cancel").error["code"] == "missing_argument"
    assert run("list_reminders", action="cancel", which="call").error["code"] == "missing_argument"
    assert run("list_reminders", action="cancel", which="call the vet").error["code"] == "not_found"
    assert run("list_reminders", action="cancel", which="all", front=Frontend()).status == "denied"
    assert len(left()) == 3
    run("list_reminders", action="cancel", which="all")
    assert left() == []


def test_an_exception_is_what_stays(run, left):
    assert run("list_reminders", action="cancel", which="all but the vet").error["code"] == "not_found"
    run("list_reminders", action="cancel", which="all but the dentist")
    assert left() == ["call the dentist"]


def test_snooze_takes_the_one_that_just_went_off(run, core, left):
    core.reminders.add("tea", time.time() - 5)
    core.reminders.due(time.time())
    assert run("list_reminders", action="snooze", until="gibberish").error["field"] == "until"
    assert run("list_reminders", action="snooze", until="15 minutes").data["reminders"][0]["about"] == "tea"
    assert core.reminders.next_due() == pytest.approx(time.time() + 900, abs=120)
