import pytest

from deskhand.sdk.expressions import render
from tests.support.web import open_meteo, serving


@pytest.fixture(autouse=True)
def server(core):
    with serving(open_meteo()) as started:
        core.settings.set("weather.url", started.url + "/v1/forecast")
        yield started


def test_now_and_the_day_asked_about(run):
    data = run("get_weather", city="leeds", day="Friday").data
    assert data["place"] == "Leeds, United Kingdom"
    assert (data["now"]["conditions"], data["now"]["temperature"]) == ("light rain", 7.5)
    assert [(day["date"], day["high"]) for day in data["days"]] == [("Friday 5 March 2027", 12)]
    assert len(data["rows"]) == 7


def test_a_place_gets_its_own_units_and_a_week_its_days(run, server):
    data = run("get_weather", city="Boston", day="next week").data
    assert (data["units"]["temperature"], server.requests[1].query["temperature_unit"]) == (
        "°F",
        "fahrenheit",
    )
    assert [day["date"][:3] for day in data["days"]] == ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]


def test_the_weekend_has_both_its_days(run):
    days = run("get_weather", city="Leeds", day="this weekend").data["days"]
    assert [day["date"][:3] for day in days] == ["Sat", "Sun"]


def test_the_home_city_is_asked_for_once(run):
    assert run("get_weather", city="Boston").status == "ok"
    assert run("get_weather").error["field"] == "home_city"
    assert run("get_weather", home_city="杭州").data["remembered"]
    assert run("get_weather").data["place"] == "杭州, 中国"


def test_an_unknown_place_or_a_far_day_is_explained(run, core):
    assert run("get_weather", home_city="Nowhere").error["code"] == "not_found"
    assert core.settings.get("context.home_city") is None
    assert run("get_weather", city="Leeds", day="25 December").error["code"] == "out_of_range"


def test_a_chinese_city_comes_before_a_village_of_its_name(run):
    assert run("get_weather", city="北京").data["place"] == "北京市"


def test_the_reply_has_a_line_for_each_day(core, run):
    values = run("get_weather", city="Leeds").data | {"context": {"language": "en"}}
    lines = render(core.registry.get("get_weather").manifest.reply, values).splitlines()
    assert [line[:5] for line in lines[1:]] == ["", "- Wed", "- Thu", "- Fri", "", "Data:"]
