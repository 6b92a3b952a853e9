"""Follow-ups that correct the last call, or go on from its number."""

from datetime import datetime

import pytest

from deskhand.assistant import context

MONDAY = {"now": "2027-01-04T08:00:00+00:00", "timezone": "UTC"}


@pytest.fixture
def remind(chat, core, monkeypatch):
    """Set a reminder, and follow it up. Gives each waiting reminder's day, time and repeat."""
    gather = context.gather
    monkeypatch.setattr(context, "gather", lambda *given: gather(*given) | MONDAY)

    def follow_up(when, *follow_ups):
        chat.assistant.run("set_reminder", {"when": when, "text": "call mum"}, chat.id, chat.front)
        for words in follow_ups:
            chat.selector.routes[words] = ("action", "amend_request")
            chat(words)
        waiting = core.reminders.waiting()
        assert {reminder.text for reminder in waiting} == {"call mum"}
        zone = datetime.fromisoformat(MONDAY["now"]).tzinfo
        return [f"{datetime.fromtimestamp(r.due, zone):%a %H:%M} {r.repeat or ''}".strip() for r in waiting]

    return follow_up


@pytest.mark.parametrize(
    ("when", "words", "due"),
    [
        ("at 9", "actually make it 10", "Mon 10:00"),
        ("tomorrow at 9pm", "make it ten instead", "Tue 22:00"),
        ("tomorrow at 9pm", "no, 9:30", "Tue 21:30"),
        ("tomorrow at 9pm", "no, 7am", "Tue 07:00"),
        ("tomorrow at 11pm", "make it 12", "Wed 00:00"),
        ("tomorrow at 9pm", "actually Thursday", "Thu 21:00"),
        ("tomorrow at 9pm", "no, Friday at 7am", "Fri 07:00"),
        ("tomorrow at 9pm", "no, in 20 minutes", "Mon 08:20"),
        ("March 3 at 4pm", "no, March 5", "Fri 16:00"),
        ("Friday", "no, at 3pm", "Fri 15:00"),
        ("12 minutes", "make it 15", "Mon 08:15"),
        ("in 2 hours", "no, at 3pm", "Mon 15:00"),
        ("every Tuesday at 9am", "make it 10", "Tue 10:00 weekly"),
        ("every Tuesday at 9am", "no, Friday", "Fri 09:00 weekly"),
        ("明天晚上九点", "改成十点", "Tue 22:00"),
        ("明天晚上九点", "不对，是周四", "Thu 21:00"),
        ("每周二早上九点", "改成十点", "Tue 10:00 weekly"),
        ("每天早上九点", "改成十点", "Mon 10:00 daily"),
    ],
)
def test_a_correction_moves_the_reminder_and_keeps_what_it_does_not_change(remind, when, words, due):
    assert remind(when, words) == [due]


@pytest.mark.parametrize(
    ("words", "start"),
    [
        ("no, 4:30pm", "2027-01-07T16:30"),
        ("make it 4", "2027-01-07T16:00"),
        ("actually Friday", "2027-01-08T15:00"),
        ("no, Friday at 9am", "2027-01-08T09:00"),
    ],
)
def test_a_correction_keeps_the_rest_of_a_date_time(chat, core, remind, write_skill, words, start):
    properties = {"start": {"type": "string", "format": "date-time"}}
    write_skill("book_room", "def run(args, ctx): return args", parameters={"properties": properties})
    core.registry.reload()
    chat("book room on Thursday at 3pm")
    chat.selector.routes[words] = ("action", "amend_request")
    [call] = chat(words).calls
    assert call.data == {"start": f"{start}:00+00:00"}
    assert call.routing["candidates"][0] == {"name": "amend_request", "score": 0.95}


def test_a_correction_that_fails_loses_nothing_and_can_be_corrected(remind, chat, core):
    assert remind("at 9", "make it 75", "no, 11am") == ["Mon 11:00"]
    assert core.chats.messages(chat.id)[-1].text.endswith("It takes the place of the earlier one.")


def test_asking_for_another_keeps_the_first(remind):
    assert remind("tomorrow at 9pm", "and on Friday too") == ["Tue 21:00", "Fri 21:00"]


@pytest.mark.parametrize(
    ("first", "then", "result"),
    [
        ("convert units 5 miles to km", "multiply by 3", "24.14016"),
        ("convert units 5 miles to km", "multiply that by 3", "24.14016"),
        ("convert units 5 miles to km", "除以2", "4.02336"),
        ("calculate 1 - 4", "add 20", "17"),
        ("calculate 1 - 4", "that squared", "9"),
        ("calculate 1 - 4", "add 20 and 5", "25"),
        ("calculate 1 - 4", "add two and three", "5"),
    ],
)
def test_a_step_goes_on_from_the_last_steps_number(chat, first, then, result):
    def copy(prompt):
        if "quantity" in prompt.schema["properties"]:
            return {"quantity": "5 miles", "to": "km"}
        words = prompt.turns[-1]["content"]
        return {"expression": "1 - 4" if words.startswith("calculate") else words}

    chat.model.values = copy
    chat.selector.routes[then[:3]] = ("skill", "calculate")
    outcome = chat(f"{first}, then {then}")
    assert outcome.calls[-1].data["result"] == result


def test_an_operation_is_a_step_even_if_the_model_would_copy_it_into_the_first(chat):
    def copy(prompt):
        words = prompt.turns[-1]["content"]
        if "quantity" in prompt.schema["properties"]:
            return {"quantity": "5 miles", "to": words.partition(" to ")[2]}
        return {"expression": words}

    chat.model.values = copy
    chat.selector.routes["multiply"] = ("skill", "calculate")
    assert chat("convert units 5 miles to km and multiply by 3").calls[-1].data["result"] == "24.14016"


@pytest.mark.parametrize(("clause", "calls"), [("divide by 5", 2), ("minus 5", 1)])
def test_an_operation_after_a_sum_is_a_second_sum_but_a_negative_number_is_not(chat, clause, calls):
    chat.model.values = lambda prompt: {"expression": prompt.turns[-1]["content"].partition(" and ")[0]}
    chat.selector.routes[clause] = ("skill", "calculate")
    assert len(chat(f"calculate 100 - 5 and {clause}").calls) == calls
