"""Dates and times in arguments."""

import pytest

from tests.support.filling import MOMENT, REMINDER, TEXT, WEATHER, asks_for, fill, skill


def test_the_models_own_calendar_is_not_trusted():
    manifest = skill({"day": TEXT, "time": TEXT, "who": TEXT})
    written = {"day": "2023-03-01", "time": "03:00", "who": "Ann"}
    filled = fill(manifest, "see Ann next Wednesday at 3pm", written)
    assert filled.arguments == {"day": "2027-01-13", "time": "15:00", "who": "Ann"}


def test_a_year_that_is_given_once_serves_both_dates():
    written = {"start": "2023-03-09", "end": "2023-03-10"}
    manifest = skill({"start": TEXT | {"format": "date"}, "end": TEXT | {"format": "date"}})
    assert fill(manifest, "from March 9th to March 10th 2023", written).arguments == written


def test_a_miscopied_time_is_corrected():
    filled = fill(skill({"at": TEXT}), "on 5 March 2027 at 3pm", {"at": "2027-03-05 03:00"})
    assert filled.arguments == {"at": "2027-03-05 15:00"}


def test_an_end_follows_its_start():
    manifest = skill({"start": MOMENT, "end": MOMENT}, "start", "end")
    filled = fill(manifest, "tomorrow from 3pm until 4pm", {"start": "2023-01-01T15:00", "end": "4pm"})
    assert [value[:16] for value in filled.arguments.values()] == ["2027-01-05T15:00", "2027-01-05T16:00"]


@pytest.mark.parametrize(
    ("words", "written", "meant"),
    [
        ("明天下午三点提醒我开会", ("明天下午", "开会"), ("明天下午三点", "开会")),
        ("提醒我明天交房租", ("下周", "明天交房租"), ("明天", "交房租")),
        ("tomorrow remind me to call Sam at 9", ("at 9", "call Sam"), ("tomorrow at 9", "call Sam")),
        (
            "tomorrow remind me to call Sam at 9",
            ("tomorrow", "call Sam at 9"),
            ("tomorrow at 9", "call Sam"),
        ),
        ("at 5pm remind me to book Friday's train", ("at 5pm", "book Friday's train"), None),
        ("every Monday at 9am remind me to run", ("every Monday at 9am", "run"), None),
    ],
)
def test_a_copied_time_is_made_whole(words, written, meant):
    arguments = fill(REMINDER, words, dict(zip(("when", "text"), written, strict=True))).arguments
    assert (arguments["when"], arguments["text"]) == (meant or written)


def test_words_that_are_no_time_are_not_taken_for_one():
    assert fill(WEATHER, "is it going to snow", {"day": "snow"}).arguments == {}
    assert fill(WEATHER, "snow this weekend?", {"day": "this weekend"}).arguments == {"day": "this weekend"}


def test_a_time_that_is_not_given_is_asked_for():
    filled = fill(REMINDER, "remind me to buy sun cream", {"when": "tomorrow", "text": "buy sun cream"})
    assert (filled.arguments, asks_for(filled)) == ({"text": "buy sun cream"}, "when")
