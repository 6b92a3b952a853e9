from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

LONDON = "Europe/London"


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(LONDON)).timestamp()


def test_a_reminder_fires_once(core):
    core.reminders.add("tea", 1000)
    assert core.reminders.due(999) == []
    assert [reminder.text for reminder in core.reminders.due(1000)] == ["tea"]
    assert core.reminders.due(2000) == []
    assert core.reminders.next_due() is None


@pytest.mark.parametrize(
    ("repeat", "times"),
    [
        ("daily", ["2027-03-27 09:00", "2027-03-28 09:00"]),  # the clocks go forward in between
        ("weekdays", ["2027-01-08 09:00", "2027-01-11 09:00"]),
        ("monthly", ["2027-01-31 09:00", "2027-02-28 09:00", "2027-03-31 09:00"]),
    ],
)
def test_a_repeat_follows_the_wall_clock(core, repeat, times):
    core.reminders.add("pills", at(times[0]), repeat, LONDON)
    for time in map(at, times):
        assert core.reminders.next_due() == time
        assert len(core.reminders.due(time)) == 1


def test_a_repeat_missed_for_days_shows_once_and_a_snooze_keeps_its_schedule(core):
    added = core.reminders.add("pills", at("2027-01-04 09:00"), "daily", LONDON)
    assert len(core.reminders.due(at("2027-01-08 12:00"))) == 1
    core.reminders.snooze(added.id, at("2027-01-08 12:10"))
    assert len(core.reminders.due(at("2027-01-08 12:10"))) == 1
    assert core.reminders.next_due() == at("2027-01-09 09:00")
