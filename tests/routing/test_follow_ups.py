"""Arguments that come from earlier turns."""

import pytest

from deskhand.routing.filler import Filler
from deskhand.sdk import SkillError
from tests.support.filling import (
    MERGED,
    MOVE,
    SAVE,
    SUMMARY,
    TEXT,
    TRANSLATE,
    WEATHER,
    asks_for,
    fill,
    query,
    skill,
)
from tests.support.scripted import ScriptedModels


def test_a_result_is_saved_under_the_name_given():
    filled = fill(SAVE, query("save that as notes.md", [], [SUMMARY]), {"destination": "notes.md"})
    assert filled.arguments == {"content": SUMMARY.value, "destination": "notes.md"}


def test_a_name_and_a_folder_make_one_destination():
    filled = fill(SAVE, query("save it as a.docx on my desktop", [], [SUMMARY]), {"destination": "desktop"})
    assert filled.arguments == {"content": SUMMARY.value, "destination": "desktop/a.docx"}


def test_a_file_is_changed_without_being_named_only_if_the_request_says_where_to(core):
    manifest = core.registry.get("organize_files").manifest
    moved = fill(manifest, query("放到桌面", [], [MERGED]), {"action": "move", "destination": "桌面"})
    assert moved.arguments["files"] == [MERGED.value]
    assert (
        "files" not in fill(manifest, query("delete old stuff", [], [MERGED]), {"action": "trash"}).arguments
    )


def test_with_nothing_to_save_nothing_is_made_up():
    assert fill(SAVE, "save it as notes.txt", {"destination": "notes.txt"}).arguments == {
        "destination": "notes.txt"
    }


def test_a_typed_destination_is_not_a_source():
    filled = fill(MOVE, query("move it to ~/papers/new", [], [MERGED]), {"destination": "new"})
    assert filled.arguments == {"files": [MERGED.value], "destination": "~/papers/new"}


def test_the_only_file_is_not_a_destination(tmp_path):
    (thesis := tmp_path / "thesis.pdf").touch()
    filled = fill(MOVE, query(f"shift {thesis}", [], [MERGED]), {"destination": "thesis.pdf"})
    assert filled.arguments == {"files": [str(thesis)]}


def test_a_pronoun_stands_for_the_result_and_is_never_the_text():
    written = {"text": "that", "to": "Danish"}
    assert fill(TRANSLATE, query("say that in Danish", [], [SUMMARY]), written).arguments == {
        "text": SUMMARY.value,
        "to": "Danish",
    }
    assert asks_for(fill(TRANSLATE, "say that in Danish", written)) == "text"


@pytest.mark.parametrize(("words", "is_own"), [("put it in my notes", False), ("it opens at dawn", True)])
def test_an_instruction_about_the_result_is_not_the_text(core, words, is_own):
    filled = fill(core.registry.get("save_note").manifest, query(words, [], [SUMMARY]), {"text": words})
    assert filled.arguments == {"text": words if is_own else SUMMARY.value}


def test_an_amendment_changes_only_what_it_says():
    earlier = {"city": "Berlin", "day": "tomorrow"}
    for written in (
        {"city": "Paris"},
        {"city": "Paris", "day": "tomorrow"},
        {"city": "Paris", "day": "today"},
    ):
        assert fill(WEATHER, "and in Paris?", written, earlier=earlier).arguments == earlier | {
            "city": "Paris"
        }


def test_an_amended_value_may_keep_words_of_the_old_one():
    manifest = skill({"amount": TEXT, "to": TEXT}, shots={"2 kg in g": {"amount": "2 kg", "to": "g"}})
    earlier, written = {"amount": "5 fluid ounces", "to": "ml"}, {"amount": "12 fluid ounces", "to": "ml"}
    assert fill(manifest, "and 12?", written, earlier=earlier).arguments == written


@pytest.mark.parametrize(("words", "meant"), [("340", "12.5% of 340"), ("9%", "9% of 880")])
def test_a_bare_number_replaces_the_one_like_it(words, meant):
    filled = fill(skill({"sum": TEXT}), f"and {words}?", {"sum": words}, earlier={"sum": "12.5% of 880"})
    assert filled.arguments == {"sum": meant}


def test_an_amendment_that_changes_nothing_does_not_repeat_the_call():
    with pytest.raises(SkillError, match="what to change"):
        fill(WEATHER, "and over yonder?", {"city": "Berlin"}, earlier={"city": "Berlin"})


def test_the_earlier_call_stays_out_of_the_cached_prompt():
    models, prefixes = ScriptedModels(), []
    models.model.fill = lambda prefix, *rest, **options: prefixes.append(prefix) or {"city": "Paris"}
    Filler(models).fill(WEATHER, query("and in Paris?"), earlier={"city": "Berlin"})
    Filler(models).prepare([WEATHER, skill({"city": TEXT})])
    assert prefixes == models.model.prepared
