"""Of what the model writes, only what the request supports is kept."""

import math
from pathlib import Path

import pytest

from deskhand.routing.filler import Filler
from deskhand.routing.form import Form
from tests.support.filling import (
    MOMENT,
    NUMBER,
    PLACE,
    REMINDER,
    TEXT,
    WEATHER,
    asks_for,
    fill,
    query,
    skill,
)
from tests.support.scripted import ScriptedModels


@pytest.mark.parametrize(
    ("schema", "words", "value"),
    [
        (NUMBER, "for twenty-five people", 25),
        (NUMBER, "两百个人", 200),
        (NUMBER, "a loan of $1,500", 1500),
        ({"type": "number"}, "at 4.5%", 0.045),
        (TEXT, "a hotel in Austin", "Austin, TX"),
        ({"enum": ["one_way", "return"]}, "one way, please", "one_way"),
        ({"type": "array", "items": NUMBER}, "roots of 3x² - 4", [3, 0, -4]),
        ({"type": "boolean"}, "with the value", True),
    ],
)
def test_what_the_request_says_is_kept(schema, words, value):
    manifest = skill({"value": schema, "other": TEXT})
    assert fill(manifest, words, {"value": value}).arguments == {"value": value}


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        (NUMBER, 10),
        (TEXT, "New York"),
        (TEXT, "ann@example.com"),
        (TEXT, "2023-03-01"),
        (TEXT, "Ann 03/01/2023"),
        (MOMENT, "2023-03-01T10:00:00"),
        ({"enum": ["small", "large"]}, "large"),
        ({"type": "array", "items": TEXT}, ["Bob", "Eve"]),
    ],
)
def test_what_the_model_made_up_is_left_out_or_asked_for(schema, value):
    properties, written = {"who": TEXT, "value": schema}, {"who": "Ann", "value": value}
    assert fill(skill(properties), "invite Ann", written).arguments == {"who": "Ann"}
    filled = fill(skill(properties, "value"), "invite Ann", written)
    assert (filled.arguments, asks_for(filled)) == ({"who": "Ann"}, "value")


@pytest.mark.parametrize(("for_any_request", "kept"), [(0.05, True), (0.8, False)])
def test_a_value_that_the_request_only_implies_must_owe_its_odds_to_it(for_any_request, kept):
    models = ScriptedModels(values=[{"genre": "Horror"}])
    models.model.score = lambda prefix, request, *rest, **options: [
        math.log(0.9 if "ghost" in request else for_any_request)
    ]
    filled = Filler(models).fill(skill({"genre": {"enum": ["Horror", "Comedy"]}}), query("a ghost film"))
    assert filled.arguments == ({"genre": "Horror"} if kept else {})


def test_a_choice_that_is_named_is_set_though_the_model_forgets_it():
    properties = {"kind": {"enum": ["word", "pdf"]}, "holding": TEXT}
    manifest = skill(properties, shots={"pdf files on tax": {"kind": "pdf", "holding": "tax"}, "list": {}})
    assert fill(manifest, "list my Word files", {}).arguments == {"kind": "word"}
    assert fill(manifest, "files with the word lease", {"holding": "lease"}).arguments == {"holding": "lease"}


def test_a_name_does_not_run_on_into_another_field():
    manifest, written = skill({"act": TEXT, "year": NUMBER}), {"act": "Patents Act of 1977", "year": 1977}
    assert fill(manifest, "the Patents Act of 1977", written).arguments == written | {"act": "Patents Act"}


def test_a_value_takes_the_two_parts_that_its_description_shows():
    city = TEXT | {"description": "As 'City, State', such as 'Austin, TX'."}
    models = ScriptedModels(values=[{"city": "Reno, NV"}])
    assert Filler(models).fill(skill({"city": city}, "city"), query("Reno")).arguments == {"city": "Reno, NV"}
    assert models.prompts[0].schema["properties"]["city"]["pattern"] == "^([^,]+, .+)$"


def test_one_number_fills_one_field():
    manifest = skill({"hours": NUMBER, "people": NUMBER}, "people")
    assert fill(manifest, "a room for 4", {"hours": 4, "people": 4}).arguments == {"people": 4}
    assert fill(manifest, "4 hours for 4", {"hours": 4, "people": 4}).arguments == {
        "hours": 4,
        "people": 4,
    }


def test_references_and_nullable_types_are_seen_through():
    drink = {"type": "object", "properties": {"size": {"enum": ["small", "large"]}, "milk": TEXT}}
    manifest = skill(
        {"drink": {"anyOf": [{"$ref": "#/$defs/drink"}, {"type": "null"}]}}, **{"$defs": {"drink": drink}}
    )
    filled = fill(manifest, "a large coffee", {"drink": {"size": "large", "milk": "oat"}})
    assert filled.arguments == {"drink": {"size": "large"}}


@pytest.mark.parametrize(
    ("words", "written", "meant"),
    [
        ("weather in Ouagadougou", "Ouagadugou", "Ouagadougou"),
        ("乌鲁木齐天气", "乌鲁本齐", "乌鲁木齐"),
        ("rain in Dover?", "dover", "Dover"),
    ],
)
def test_a_faulty_copy_is_mended_from_the_request(words, written, meant):
    assert fill(WEATHER, words, {"city": written}).arguments == {"city": meant}


def test_the_grammar_bars_translation_and_numbers_that_are_not_there():
    manifest = skill({"city": TEXT, "days": NUMBER}, shots={"Rome for 2 days": {"city": "Rome", "days": 2}})
    models = ScriptedModels(values=[{}])
    Filler(models).fill(manifest, query("看一下北京"))
    assert models.prompts[0].schema["properties"] == {"city": TEXT | {"pattern": "^[^A-Za-z]*$"}}


@pytest.mark.parametrize("written", ["example.org", "trip"])
def test_a_part_of_an_address_or_a_purpose_is_no_destination(written):
    manifest = skill({"url": TEXT | {"format": "uri"}, "to": PLACE}, "url")
    filled = fill(manifest, "wget https://example.org/a.zip for the trip", {"to": written})
    assert filled.arguments == {"url": "https://example.org/a.zip"}


def test_a_tool_without_formats_is_shown_the_attachment_and_gets_its_true_path():
    path = "/work/reports/quarterly-figures.txt"
    models = ScriptedModels(values=[{"path": path.replace("figures", "figure")}])
    filled = Filler(models).fill(skill({"path": TEXT}, "path"), query("show this file", [path]))
    assert (filled.arguments, path in models.prompts[0].text) == ({"path": path}, True)


def test_a_tool_without_formats_gets_no_path_that_depends_on_its_home():
    path = str(Path.home() / "papers")
    filled = fill(
        skill({"paths": {"type": "array", "items": TEXT}}), "list ~/papers", {"paths": [f"..{path}"]}
    )
    assert filled.arguments == {"paths": [path]}


def test_a_long_passage_reaches_a_plain_string():
    passage = " ".join(["Bring the forms and the keys."] * 9)
    assert fill(skill({"body": TEXT}), f"post: {passage}", {"body": passage}).arguments["body"] == passage


def test_the_model_never_retypes_an_address():
    manifest = skill({"text": TEXT}, "text", shots={"code for hello": {"text": "hello"}})
    address = "https://example.org/a/very/long?id=8f3e2"
    models = ScriptedModels(values=[{"text": "https://example.org"}])
    assert Filler(models).fill(manifest, query(f"code for {address}")).arguments == {"text": address}
    assert "8f3e2" not in models.prompts[0].text


@pytest.mark.parametrize(
    ("words", "text", "kept"),
    [("remind me to dust", "dust", True), ("set a reminder", "set a reminder", False)],
)
def test_a_made_up_required_value_does_not_hide_what_the_request_says(words, text, kept):
    models = ScriptedModels(values=[{"when": "at 3pm"}, {"text": text}])
    filled = Filler(models).fill(REMINDER, query(words))
    assert (filled.arguments, asks_for(filled)) == ({"text": text} if kept else {}, "when")
    assert list(models.prompts[-1].schema["properties"]) == ["text"]


AVOID = {"type": "array", "items": {"enum": ["stairs", "tunnels", "bridges"]}}
METALS = {"type": "array", "items": TEXT, "description": "Such as 'tin', 'lead' and 'zinc'."}


@pytest.mark.parametrize(
    ("schema", "words", "written", "meant"),
    [
        (AVOID, "avoid stairs and the tunnel", ["stairs", "stairs"], ["stairs", "tunnels"]),
        (METALS, "prices of tin and zinc", ["tin"], ["tin", "zinc"]),
        (METALS, "prices of tin, but not of zinc", ["tin"], ["tin"]),
        (METALS, "prices of copper, the lead story", ["copper"], ["copper"]),
        (NUMBER, "a budget of 30 million", 300_000_000, 30_000_000),
        (NUMBER, "50k down on a 500000 house", 50_000, 50_000),
        ({"type": "array", "items": NUMBER}, "a budget of 30 million", [300_000_000], [30_000_000]),
        (NUMBER | {"description": "Sides of the die. Default is 6."}, "throw a die", 6, 6),
        (NUMBER | {"description": "Sides of the die. Default is 60."}, "throw a die", 6, None),
        (TEXT, "songs from the sixties", "The Kinks", None),
    ],
)
def test_slips_are_mended_from_the_request_and_the_schema(schema, words, written, meant):
    assert fill(skill({"value": schema}, "value"), words, {"value": written}).arguments.get("value") == meant


def test_an_item_is_not_added_to_a_list_when_another_holds_it():
    written = {"avoid": ["stairs"], "prefer": ["bridges"]}
    manifest = skill({"avoid": AVOID, "prefer": AVOID})
    assert fill(manifest, "no stairs, and over bridges", written).arguments == written


def test_a_bare_schema_gains_the_choice_and_the_number_that_the_model_skipped():
    manifest = skill({"dish": TEXT, "size": {"enum": ["small", "large"]}, "rating": NUMBER})
    filled = fill(manifest, "a large pizza, from a place with a rating of 4", {"dish": "pizza"})
    assert filled.arguments == {"dish": "pizza", "size": "large", "rating": 4}
    assert fill(manifest, "a pizza, and don't make it large", {"dish": "pizza"}).arguments == {
        "dish": "pizza"
    }
    assert fill(manifest, "small plates for 4", {"dish": "small plates"}).arguments == {
        "dish": "small plates"
    }


def test_a_time_is_not_taken_for_a_spare_number():
    assert fill(skill({"seats": NUMBER, "note": TEXT}), "book seats for tomorrow at 7pm", {}).arguments == {}


def test_a_file_name_keeps_the_suffix_that_is_also_a_choice():
    manifest, written = (
        skill({"name": TEXT, "form": {"enum": ["csv", "pdf"]}}),
        {"name": "a.csv", "form": "csv"},
    )
    assert fill(manifest, "export to a.csv", written).arguments == written


def test_a_choice_is_not_taken_for_a_name_too():
    manifest = skill({"title": TEXT, "genre": {"enum": ["Crime", "Poetry"]}})
    assert fill(manifest, "crime novels", {"title": "crime novels", "genre": "Crime"}).arguments == {
        "genre": "Crime"
    }


def test_a_switch_is_named_by_its_own_word():
    manifest = skill({"include_prices": {"type": "boolean"}, "include_photos": {"type": "boolean"}})
    written = {"include_prices": True, "include_photos": True}
    assert fill(manifest, "the menu, including prices", written).arguments == {"include_prices": True}


def test_a_schema_that_refers_to_itself_is_read_only_so_far():
    node = {"type": "object", "properties": {f"p{n}": {"$ref": "#/$defs/node"} for n in range(300)}}
    form = Form(skill(node["properties"], **{"$defs": {"node": node}}))
    assert len(str([field.schema for field in form.fields.values()])) < 1_000_000
