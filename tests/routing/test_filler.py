"""Repairing arguments, taking the user's answer, and filling with a real model."""

import pytest

from deskhand.engine.interface import EngineError
from deskhand.routing.filler import Filler
from deskhand.sdk import SkillError
from tests.support.filling import FILE, MOMENT, NUMBER, TEXT, WEATHER, asks_for, fill, query, skill
from tests.support.scripted import ScriptedModels


class TestRepair:
    MAIL = skill({"to": TEXT | {"format": "email", "description": "An e-mail address"}}, "to")

    def test_the_fault_is_told_to_the_model_once(self):
        models = ScriptedModels(values=[{"to": "Ann"}, {"to": "ann@example.org"}])
        filled = Filler(models).fill(self.MAIL, query("write to Ann at ann@example.org"))
        assert (filled.arguments, filled.problem) == ({"to": "ann@example.org"}, None)
        assert "to must be: An e-mail address" in models.prompts[1].text

    def test_a_second_fault_goes_to_the_user(self):
        filled = fill(self.MAIL, "write to Ann", {"to": "Ann"}, {"to": "Ann"})
        assert (filled.arguments, filled.problem.field) == ({}, "to")

    def test_a_model_that_rambles_is_a_clear_error(self):
        with pytest.raises(SkillError, match="reword"):
            fill(self.MAIL, "write to Ann", EngineError("unfinished", ""))


@pytest.mark.parametrize(
    ("schema", "words", "value"),
    [
        (TEXT, "Oslo", "Oslo"),
        (NUMBER, "12", 12),
        ({"enum": ["small", "large"]}, "the large one", "large"),
        ({"enum": ["small", "large"]}, "第一个", "small"),
        (MOMENT, "make it tomorrow at 8am, thanks", "2027-01-05T08:00:00+08:00"),
        (TEXT | {"format": "date"}, "下周三", "2027-01-13"),
        (FILE, "/work/a.pdf", "/work/a.pdf"),
    ],
)
def test_an_answer_gives_the_missing_value(schema, words, value):
    assert Filler(ScriptedModels()).answer(skill({"value": schema}), "value", query(words)) == value


def test_an_answer_that_gives_no_value_is_refused():
    with pytest.raises(SkillError):
        Filler(ScriptedModels(values=[{"value": 2}])).answer(
            skill({"value": NUMBER}), "value", query("no idea")
        )


def test_types_may_be_named_as_in_python():
    centre = {"type": "tuple", "items": {"type": "float"}}
    manifest = skill({"centre": centre, "type": {"type": "any"}}, "centre", type="dict")
    filled = fill(manifest, "a disc at (1.5, 2)", written := {"centre": [1.5, 2], "type": "disc"})
    assert (filled.arguments, filled.problem) == (written, None)


@pytest.mark.model
def test_a_real_model_fills_taught_and_bare_schemas(core):
    def filled(manifest, words, **options):
        return core.filler.fill(manifest, query(words), cache=False, **options)

    assert filled(WEATHER, "weather in Oslo").arguments == {"city": "Oslo"}
    assert filled(WEATHER, "and in Paris?", earlier={"city": "Oslo"}).arguments == {"city": "Paris"}
    room = skill({"people": NUMBER, "start": MOMENT, "notes": TEXT}, "people", "start")
    booked = filled(room, "Book a room for 6 people next Wednesday at 3pm").arguments
    assert (booked["people"], booked["start"]) == (6, "2027-01-13T15:00:00+08:00")
    assert asks_for(filled(room, "Book a room for 6 people")) == "start"
