from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from deskhand.sdk import SkillError
from skills.get_datetime import executor


def ask(language="en", **arguments):
    context = {"now": "2025-03-04T14:20:00+00:00", "timezone": "Europe/London", "language": language}
    return executor.run(arguments, SimpleNamespace(context=context))


def test_places_by_many_names():
    zones = {
        "Tokyo": "Asia/Tokyo",
        "san francisco": "America/Los_Angeles",
        "New York": "America/New_York",
        "纽约": "America/New_York",
        "深圳": "Asia/Shanghai",
        "北京时间": "Asia/Shanghai",
        "日本": "Asia/Tokyo",
        "美国西雅图": "America/Los_Angeles",
        "India": "Asia/Kolkata",
        "Paris": "Europe/Paris",
        "Paris, Texas": "America/Chicago",
        "california": "America/Los_Angeles",
        "Sao Paulo": "America/Sao_Paulo",
        "eastern standard time": "America/New_York",
        "Europe/Kyiv": "Europe/Kyiv",
        "UTC+5:30": "UTC+05:30",
    }
    assert {place: ask(place=place)["timezone"] for place in zones} == zones


def test_the_time_elsewhere_says_how_far_ahead_it_is():
    assert (
        ask(place="Tokyo")["answer"]
        == "Tuesday 4 March 2025, 23:20 in Tokyo (UTC+09:00), 9 hours ahead of you"
    )
    assert "比本地快 8 小时" in ask("zh", place="上海")["answer"]


def test_a_country_with_several_zones_lists_them():
    assert all(city in ask(place="the USA")["answer"] for city in ("New York", "Chicago", "Los Angeles"))


def test_a_time_in_one_place_as_that_of_another():
    assert ask(date="4pm", from_place="Berlin", place="Chicago")["datetime"] == "2025-03-04T09:00:00-06:00"


@pytest.mark.parametrize(
    ("arguments", "days"),
    [
        ({"date": "Christmas"}, 296),
        ({"date": "45 days from now"}, 45),
        ({"date": "1 March 2024"}, -368),
        ({"date": "90 days after 1 March"}, 87),
        ({"date": "清明节"}, 31),
        ({"end_date": "March 14"}, 10),
        ({"date": "1 Feb", "end_date": "1 April"}, 59),
        ({"date": "1 Feb", "end_date": "1 March 2024"}, 29),
        ({"date": "2020-01-01", "end_date": "today"}, 1889),
    ],
)
def test_counting_days(arguments, days):
    data = ask(**arguments)
    assert data["days"] == days
    assert f"{abs(days):,} days" in data["answer"]


def test_in_the_sandbox(run):
    now = datetime.fromisoformat(run("get_datetime").data["datetime"])
    assert abs((now - datetime.now(UTC)).total_seconds()) < 300
    assert run("get_datetime", place="Lyon", date="春节").data["days"] >= 0
    assert run("get_datetime", place="Nowhere Much").error["field"] == "place"
    assert run("get_datetime", date="some day").error["field"] == "date"


@pytest.mark.parametrize("date", ["1 month minus 2 days", "2 days before 1 month from now", "一个月减两天"])
def test_lengths_that_go_opposite_ways_are_not_added_up(date):
    with pytest.raises(SkillError, match="only one length"):
        ask(date=date)
    assert ask(date="today minus 1 month and 2 days")["datetime"] == "2025-02-02"
