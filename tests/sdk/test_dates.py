from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskhand.sdk import SkillError, dates

NOW = datetime(2025, 3, 4, 14, 20, tzinfo=ZoneInfo("America/New_York"))  # a Tuesday

MOMENTS = {
    "2025-03-12 09:00": [
        "next Wednesday",
        "下周三",
        "下个星期三",
        "Wednesday next week",
        "March 12",
        "12th of March",
        "3月12号",
        "the twelfth",
        "2025-03-12",
        "Wed, 12 Mar 2025",
        "12-Mar-2025",
        "二〇二五年三月十二日",
    ],
    "2025-03-05 09:00": [
        "tomorrow at 9",
        "tomorrow",
        "Wednesday",
        "明早九点",
        "tomorrow morning",
        "9am",
        "at 9 a.m.",
        "tomorrow 9",
        "周三",
    ],
    "2025-03-04 20:00": [
        "tonight at 8",
        "今晚八点",
        "8 tonight",
        "today at 8",
        "at 8",
        "20:00",
        "8pm",
        "eight o'clock this evening",
        "at 2000",
        "2025-03-05T01:00:00Z",
    ],
    "2025-03-04 17:00": ["at 5", "五点", "5 o'clock", "5 in the afternoon"],
    "2025-03-04 17:30": [
        "half past five",
        "at five thirty",
        "5:30",
        "530pm",
        "5.30 pm",
        "下午5点半",
        "17点30分",
    ],
    "2025-03-04 16:45": ["quarter to 5", "四点三刻", "15 minutes to 5"],
    "2025-03-04 17:05": ["at five oh five", "五点零五分", "5 past 5"],
    "2025-03-04 14:50": [
        "in half an hour",
        "半小时后",
        "30 minutes",
        "thirty mins from now",
        "30m",
        "半个小时以后",
        "a 30-minute",
        "三十分钟",
    ],
    "2025-03-04 15:50": [
        "in an hour and a half",
        "一个半小时后",
        "1h30m",
        "1.5 hours",
        "one and a half hours",
        "1 hour and 30 minutes",
        "1小时30分钟后",
    ],
    "2025-03-05 15:00": ["明天下午三点", "3pm tomorrow", "tomorrow at 3", "周三三点", "tomorrow afternoon"],
    "2025-03-05 00:00": ["midnight", "tonight at 12", "midnight tonight", "12am", "今晚12点"],
    "2025-03-05 01:00": ["tonight at 1", "凌晨一点", "1 in the morning", "01:00"],
    "2025-03-05 12:00": ["noon", "12pm", "明天中午", "tomorrow at 12", "中午十二点"],
    "2025-03-06 09:00": ["the day after tomorrow", "后天", "in 2 days", "两天后", "in a couple of days"],
    "2025-03-11 10:00": [
        "Tuesday at 10",
        "in a week at 10am",
        "next week at 10",
        "March 11 10:00",
        "10am on 11 March",
    ],
    "2025-03-21 09:00": ["2 weeks from Friday", "3/21", "21/03/2025", "the twenty-first"],
    "2025-03-31 09:00": ["end of the month", "月底", "这个月底", "the 31st"],
    "2025-04-05 09:00": ["下个月5号", "the 5th of next month"],
    "2025-02-28 09:00": ["last Friday", "上周五", "4 days ago", "四天前"],
    "2025-12-22 09:00": ["3 days before Christmas", "圣诞节前三天"],
    "2025-12-31 09:00": ["end of the year", "年底", "今年年底", "new year's eve"],
    "2026-02-17 09:00": ["春节", "Chinese New Year"],
    "2026-01-02 09:00": ["January 2", "明年1月2日"],
    "2028-02-29 09:00": ["Feb 29"],
    "2025-03-08 09:00": ["this weekend", "周末", "这周六"],
    "2025-03-14 20:00": ["next Friday night", "下周五晚上8点"],
    "1969-07-20 09:00": ["July 20, 1969"],
}


@pytest.mark.parametrize("expected", MOMENTS)
def test_a_phrase_gives_its_moment(expected):
    found = {phrase: f"{dates.resolve(phrase, NOW):%Y-%m-%d %H:%M}" for phrase in MOMENTS[expected]}
    assert found == dict.fromkeys(found, expected)


@pytest.mark.parametrize(
    "phrase",
    [
        "",
        "soon",
        "5",
        "01/02/2026",
        "February 30",
        "at 25",
        "9:75",
        "tomorrow yesterday",
        "Monday 12 March 2025",
        "3pm Tokyo time",
        "after lunch",
        "every Monday",
        "9am in the evening",
        "March 9 at 2:30am",
        "in 99999999999 years",
        "tomorrow 10 minutes",
        "5 minutes 6 minutes",
        "not tomorrow",
        "3 or 4pm",
        "过几天",
        "x" * 5000,
    ],
)
def test_what_is_not_wholly_understood_is_refused_with_an_example(phrase):
    with pytest.raises(SkillError) as refusal:
        dates.resolve(phrase, NOW, field="due")
    assert refusal.value.field == "due"
    assert dates.resolve(refusal.value.example, NOW) > NOW


def test_hours_are_elapsed_time_and_days_keep_the_clock_when_it_changes():
    eve = NOW.replace(day=8, hour=22, minute=0)
    assert dates.resolve("in 8 hours", eve).isoformat() == "2025-03-09T07:00:00-04:00"
    assert dates.resolve("tomorrow at 10pm", eve).isoformat() == "2025-03-09T22:00:00-04:00"


def test_looking_back_takes_the_latest_occurrence():
    assert dates.parse("Friday", NOW, past=True).at.day == 28
    assert not dates.parse("Friday", NOW).has_time


PERIODS = {
    "2025-02-24 2025-03-03": ["last week", "上周", "上个星期", "a week ago"],
    "2025-03-03 2025-03-04": ["yesterday", "昨天", "on Monday", "last night"],
    "2025-02-01 2025-03-01": ["last month", "上个月", "in February", "2月份", "2025-02", "Feb 2025"],
    "2024-11-01 2024-12-01": ["November", "去年11月", "last November"],
    "2024-01-01 2025-01-01": ["2024", "last year", "去年", "2024年"],
    "2024-04-01 2024-07-01": ["Q2 2024", "the second quarter", "去年第二季度"],
    "2025-03-01 2025-03-04": ["past 3 days", "in the last three days", "最近三天", "三天内"],
    "2025-02-25 2025-03-04": ["the past week", "最近一周", "within the last 7 days"],
    "2025-03-03 2025-03-05": ["since Monday", "周一以来"],
    "1900-01-01 2025-02-02": ["older than 30 days", "before Feb 2"],
    "2023-01-01 2023-04-01": ["between January and March 2023", "from 2023-01-01 to 2023-03-31"],
}


@pytest.mark.parametrize("expected", PERIODS)
def test_a_phrase_gives_its_period(expected):
    found = {p: " ".join(f"{end:%Y-%m-%d}" for end in dates.period(p, NOW)) for p in PERIODS[expected]}
    assert found == dict.fromkeys(found, expected)


def test_lengths_of_time():
    seconds = {"a quarter of an hour": 900, "一刻钟": 900, "2 minutes 30 seconds": 150, "两分半": 150}
    seconds |= {"thirty second": 30}
    assert {words: (dates.resolve(words, NOW) - NOW).total_seconds() for words in seconds} == seconds


def test_describing():
    assert dates.describe(NOW) == "Tuesday 4 March 2025, 14:20"
    assert dates.describe(NOW, "zh", with_time=False) == "2025年3月4日 星期二"


WORDS = sorted(
    {word for phrases in [*MOMENTS.values(), *PERIODS.values()] for p in phrases for word in p.split()}
)


@settings(max_examples=200, deadline=None, database=None, derandomize=True)
@given(st.lists(st.sampled_from(WORDS), max_size=4).map(" ".join))
def test_any_jumble_is_read_or_refused(phrase):
    try:
        start, end = dates.period(phrase, NOW)
        assert start.tzinfo is end.tzinfo is dates.resolve(phrase, NOW).tzinfo is NOW.tzinfo
    except SkillError as error:
        assert error.expected
