from datetime import datetime

import pytest

from deskhand.assistant.core import Core
from deskhand.runtime.scope import Scope
from deskhand.sdk import SkillError, dates
from skills.set_reminder.repeats import split_repeat

CONTEXT = {"now": "2027-03-03T14:00:00+08:00", "timezone": "Asia/Shanghai", "language": "en"}


def test_a_reminder_shows_its_time_and_is_due_after_a_restart():
    with Core() as core:
        data = core.runner.run(
            "set_reminder", {"when": "tomorrow at 9", "text": "vet"}, Scope(context=CONTEXT)
        ).data
    assert (data["due"], data["when"]) == ("2027-03-04T09:00:00+08:00", "Thursday 4 March 2027, 09:00")
    due = datetime.fromisoformat(data["due"]).timestamp()
    with Core() as core:
        assert core.reminders.due(due - 1) == []
        assert [reminder.text for reminder in core.reminders.due(due + 86_400)] == ["vet"]


@pytest.mark.parametrize(
    ("phrase", "repeat", "first"),
    [
        ("every Monday at 9am", "weekly", "03-08 09:00"),
        ("on Fridays at 17:30", "weekly", "03-05 17:30"),
        ("at 8 every evening", "daily", "03-03 20:00"),
        ("weekdays at 7am", "weekdays", "03-04 07:00"),
        ("on the 1st of every month", "monthly", "04-01 09:00"),
        ("每天早上七点", "daily", "03-04 07:00"),
        ("每晚十点", "daily", "03-03 22:00"),
        ("每周五下午三点", "weekly", "03-05 15:00"),
        ("每月15号", "monthly", "03-15 09:00"),
        ("12 minutes", None, "03-03 14:12"),
    ],
)
def test_a_repeat_is_read_from_the_phrase(phrase, repeat, first):
    found, rest = split_repeat(phrase)
    assert (found, f"{dates.resolve(rest, dates.clock(CONTEXT)):%m-%d %H:%M}") == (repeat, first)


@pytest.mark.parametrize("phrase", ["every 3 days", "every other Monday", "每两小时"])
def test_a_repeat_that_cannot_be_kept_is_refused(phrase):
    with pytest.raises(SkillError, match="can repeat"):
        split_repeat(phrase)


def test_a_daily_time_does_not_depend_on_when_it_is_set(core):
    data = core.runner.run("set_reminder", {"when": "every day at 9"}, Scope(context=CONTEXT)).data
    assert data["due"] == "2027-03-04T09:00:00+08:00"


def test_the_time_is_required(run):
    assert run("set_reminder", text="vet").error["field"] == "when"


@pytest.mark.parametrize("when", ["when pigs fly", "yesterday at 9am"])
def test_a_bad_time_sets_nothing(run, core, when):
    assert run("set_reminder", when=when).error["field"] == "when"
    assert core.reminders.waiting() == []
