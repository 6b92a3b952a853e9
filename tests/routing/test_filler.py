"""Arguments, from a model that writes what each test tells it to."""

import math
from pathlib import Path

import pytest

from deskhand.assistant.handles import resolve
from deskhand.engine.interface import EngineError, ModelState
from deskhand.registry.manifest import Manifest
from deskhand.routing.filler import Filler
from deskhand.routing.query import Handle
from deskhand.sdk import SkillError
from tests.support.scripted import ScriptedModels

MONDAY = {"now": "2027-01-04T13:00:00+08:00", "timezone": "Asia/Shanghai"}
TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
FILE, PASSAGE = TEXT | {"format": "file"}, TEXT | {"format": "text"}
PLACE, MOMENT = TEXT | {"format": "destination"}, TEXT | {"format": "date-time"}
SUMMARY = Handle("text", "The bridge opens in October.", "result")
MERGED = Handle("file", "/out/merged.pdf", "result")


def skill(properties, *required, shots=None, **parameters):
    return Manifest(
        name="do_it",
        version="1",
        description="Do it.",
        parameters={"properties": properties, "required": list(required), **parameters},
        examples=[{"text": text, "arguments": arguments} for text, arguments in (shots or {}).items()],
    )


def query(words, attachments=(), earlier=()):
    return resolve(words, attachments, MONDAY, earlier)


def fill(manifest, asked, *written, earlier=None):
    """The model must write exactly what is scripted: with nothing, it must not be called."""
    models = ScriptedModels(values=written)
    filled = Filler(models).fill(manifest, query(asked) if isinstance(asked, str) else asked, earlier=earlier)
    assert not models.model.values
    return filled


def asks_for(filled):
    return filled.problem and filled.problem.code == "missing_argument" and filled.problem.field


WEATHER = skill(
    {"city": TEXT, "day": TEXT},
    shots={
        "weather in Rome": {"city": "Rome"},
        "rain tomorrow?": {"day": "tomorrow"},
        "how is the weather": {},
    },
)
REMINDER = skill(
    {"when": TEXT, "text": TEXT},
    "when",
    shots={
        "remind me to run at 3pm": {"when": "at 3pm", "text": "run"},
        "remind me to pay": {"text": "pay"},
    },
)
SAVE = skill(
    {"content": PASSAGE, "destination": PLACE},
    shots={"save that as a.md": {"destination": "a.md"}, "save it": {}},
)
MOVE = skill(
    {"files": {"type": "array", "items": FILE}, "destination": PLACE},
    "files",
    shots={"move it to Work": {"destination": "Work"}},
)
TRANSLATE = skill(
    {"text": PASSAGE, "to": TEXT},
    "text",
    shots={"say good luck in Dutch": {"text": "good luck", "to": "Dutch"}, "译成英文": {"to": "English"}},
)


class TestWithoutTheModel:
    def test_handles_fill_files_addresses_and_passages(self, tmp_path):
        manifest = skill({"path": FILE, "url": TEXT | {"format": "uri"}, "question": {"format": "request"}})
        words = "check it against https://example.org/a?b=1."
        assert fill(manifest, query(words, [tmp_path / "a.pdf"])).arguments == {
            "path": str(tmp_path / "a.pdf"),
            "url": "https://example.org/a?b=1",
            "question": words,
        }

    def test_a_request_without_numbers_sets_none(self):
        manifest = skill({"text": PASSAGE, "words": NUMBER}, "text")
        assert fill(manifest, query("boil this down", ["/a.txt"])).arguments == {"text": "/a.txt"}

    def test_words_that_set_nothing_in_the_examples_set_nothing(self):
        assert fill(WEATHER, "How is the weather?").arguments == {}

    @pytest.mark.parametrize(
        ("words", "moment"),
        [
            ("book it for next Wednesday at 3pm please", "2027-01-13T15:00:00+08:00"),
            ("帮我订下周三下午三点的会议室", "2027-01-13T15:00:00+08:00"),
            ("tomorrow I need it at 9:30", "2027-01-05T09:30:00+08:00"),
            ("in half an hour would be good", "2027-01-04T13:30:00+08:00"),
        ],
    )
    def test_a_date_is_found_and_resolved(self, words, moment):
        assert fill(skill({"start": MOMENT}, "start"), words).arguments == {"start": moment}

    def test_an_ordinal_picks_from_the_last_result(self):
        found = [Handle("file", f"/work/{name}.pdf", "result") for name in "abc"]
        for words in ("open the second one", "打开第二个"):
            assert fill(skill({"path": FILE}, "path"), query(words, [], found)).arguments == {
                "path": "/work/b.pdf"
            }

    def test_a_file_that_is_not_found_is_not_replaced_by_an_older_one(self):
        filled = fill(skill({"path": FILE}, "path"), query("open lease.pdf", [], [MERGED]))
        assert (filled.problem.code, Path(filled.arguments["path"]).name) == ("file_not_found", "lease.pdf")

    def test_with_no_model_the_question_says_why(self):
        models = ScriptedModels()
        models.state = ModelState("missing", "No model is downloaded yet.")
        problem = Filler(models).fill(skill({"city": TEXT}, "city"), query("weather in Oslo")).problem
        assert (problem.field, "No model" in problem.message) == ("city", True)


class TestSupport:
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
    def test_what_the_request_says_is_kept(self, schema, words, value):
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
    def test_what_the_model_made_up_is_left_out_or_asked_for(self, schema, value):
        properties, written = {"who": TEXT, "value": schema}, {"who": "Ann", "value": value}
        assert fill(skill(properties), "invite Ann", written).arguments == {"who": "Ann"}
        filled = fill(skill(properties, "value"), "invite Ann", written)
        assert (filled.arguments, asks_for(filled)) == ({"who": "Ann"}, "value")

    @pytest.mark.parametrize(("for_any_request", "kept"), [(0.05, True), (0.8, False)])
    def test_a_value_that_the_request_only_implies_must_owe_its_odds_to_it(self, for_any_request, kept):
        models = ScriptedModels(values=[{"genre": "Horror"}])
        models.model.score = lambda prefix, request, *rest, **options: [
            math.log(0.9 if "ghost" in request else for_any_request)
        ]
        filled = Filler(models).fill(skill({"genre": {"enum": ["Horror", "Comedy"]}}), query("a ghost film"))
        assert filled.arguments == ({"genre": "Horror"} if kept else {})

    def test_a_choice_that_is_named_is_set_though_the_model_forgets_it(self):
        properties = {"kind": {"enum": ["word", "pdf"]}, "holding": TEXT}
        manifest = skill(
            properties, shots={"pdf files on tax": {"kind": "pdf", "holding": "tax"}, "list": {}}
        )
        assert fill(manifest, "list my Word files", {}).arguments == {"kind": "word"}
        assert fill(manifest, "files with the word lease", {"holding": "lease"}).arguments == {
            "holding": "lease"
        }

    def test_a_name_does_not_run_on_into_another_field(self):
        manifest, written = skill({"act": TEXT, "year": NUMBER}), {"act": "Patents Act of 1977", "year": 1977}
        assert fill(manifest, "the Patents Act of 1977", written).arguments == written | {
            "act": "Patents Act"
        }

    def test_a_value_takes_the_two_parts_that_its_description_shows(self):
        city = TEXT | {"description": "As 'City, State', such as 'Austin, TX'."}
        models = ScriptedModels(values=[{"city": "Reno, NV"}])
        assert Filler(models).fill(skill({"city": city}, "city"), query("Reno")).arguments == {
            "city": "Reno, NV"
        }
        assert models.prompts[0].schema["properties"]["city"]["pattern"] == "^[^,]+, .+$"

    def test_one_number_fills_one_field(self):
        manifest = skill({"hours": NUMBER, "people": NUMBER}, "people")
        assert fill(manifest, "a room for 4", {"hours": 4, "people": 4}).arguments == {"people": 4}
        assert fill(manifest, "4 hours for 4", {"hours": 4, "people": 4}).arguments == {
            "hours": 4,
            "people": 4,
        }

    def test_references_and_nullable_types_are_seen_through(self):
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
    def test_a_faulty_copy_is_mended_from_the_request(self, words, written, meant):
        assert fill(WEATHER, words, {"city": written}).arguments == {"city": meant}

    def test_the_grammar_bars_translation_and_numbers_that_are_not_there(self):
        manifest = skill(
            {"city": TEXT, "days": NUMBER}, shots={"Rome for 2 days": {"city": "Rome", "days": 2}}
        )
        models = ScriptedModels(values=[{}])
        Filler(models).fill(manifest, query("看一下北京"))
        assert models.prompts[0].schema["properties"] == {"city": TEXT | {"pattern": "^[^A-Za-z]*$"}}

    @pytest.mark.parametrize("written", ["example.org", "trip"])
    def test_a_part_of_an_address_or_a_purpose_is_no_destination(self, written):
        manifest = skill({"url": TEXT | {"format": "uri"}, "to": PLACE}, "url")
        filled = fill(manifest, "wget https://example.org/a.zip for the trip", {"to": written})
        assert filled.arguments == {"url": "https://example.org/a.zip"}

    def test_a_tool_without_formats_is_shown_the_attachment_and_gets_its_true_path(self):
        path = "/work/reports/quarterly-figures.txt"
        models = ScriptedModels(values=[{"path": path.replace("figures", "figure")}])
        filled = Filler(models).fill(skill({"path": TEXT}, "path"), query("show this file", [path]))
        assert (filled.arguments, path in models.prompts[0].text) == ({"path": path}, True)

    def test_a_tool_without_formats_gets_no_path_that_depends_on_its_home(self):
        path = str(Path.home() / "papers")
        filled = fill(
            skill({"paths": {"type": "array", "items": TEXT}}), "list ~/papers", {"paths": [f"..{path}"]}
        )
        assert filled.arguments == {"paths": [path]}

    def test_a_long_passage_reaches_a_plain_string(self):
        passage = " ".join(["Bring the forms and the keys."] * 9)
        assert fill(skill({"body": TEXT}), f"post: {passage}", {"body": passage}).arguments["body"] == passage

    def test_the_model_never_retypes_an_address(self):
        manifest = skill({"text": TEXT}, "text", shots={"code for hello": {"text": "hello"}})
        address = "https://example.org/a/very/long?id=8f3e2"
        models = ScriptedModels(values=[{"text": "https://example.org"}])
        assert Filler(models).fill(manifest, query(f"code for {address}")).arguments == {"text": address}
        assert "8f3e2" not in models.prompts[0].text


class TestDates:
    def test_the_models_own_calendar_is_not_trusted(self):
        manifest = skill({"day": TEXT, "time": TEXT, "who": TEXT})
        written = {"day": "2023-03-01", "time": "03:00", "who": "Ann"}
        filled = fill(manifest, "see Ann next Wednesday at 3pm", written)
        assert filled.arguments == {"day": "2027-01-13", "time": "15:00", "who": "Ann"}

    def test_a_year_that_is_given_once_serves_both_dates(self):
        written = {"start": "2023-03-09", "end": "2023-03-10"}
        manifest = skill({"start": TEXT | {"format": "date"}, "end": TEXT | {"format": "date"}})
        assert fill(manifest, "from March 9th to March 10th 2023", written).arguments == written

    def test_a_miscopied_time_is_corrected(self):
        filled = fill(skill({"at": TEXT}), "on 5 March 2027 at 3pm", {"at": "2027-03-05 03:00"})
        assert filled.arguments == {"at": "2027-03-05 15:00"}

    def test_an_end_follows_its_start(self):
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
    def test_a_copied_time_is_made_whole(self, words, written, meant):
        arguments = fill(REMINDER, words, dict(zip(("when", "text"), written, strict=True))).arguments
        assert (arguments["when"], arguments["text"]) == (meant or written)

    def test_words_that_are_no_time_are_not_taken_for_one(self):
        assert fill(WEATHER, "is it going to snow", {"day": "snow"}).arguments == {}
        assert fill(WEATHER, "snow this weekend?", {"day": "this weekend"}).arguments == {
            "day": "this weekend"
        }

    def test_a_time_that_is_not_given_is_asked_for(self):
        filled = fill(REMINDER, "remind me to buy sun cream", {"when": "tomorrow", "text": "buy sun cream"})
        assert (filled.arguments, asks_for(filled)) == ({"text": "buy sun cream"}, "when")


class TestEarlierTurns:
    def test_a_result_is_saved_under_the_name_given(self):
        filled = fill(SAVE, query("save that as notes.md", [], [SUMMARY]), {"destination": "notes.md"})
        assert filled.arguments == {"content": SUMMARY.value, "destination": "notes.md"}

    def test_a_name_and_a_folder_make_one_destination(self):
        filled = fill(
            SAVE, query("save it as a.docx on my desktop", [], [SUMMARY]), {"destination": "desktop"}
        )
        assert filled.arguments == {"content": SUMMARY.value, "destination": "desktop/a.docx"}

    def test_a_file_is_changed_without_being_named_only_if_the_request_says_where_to(self, core):
        manifest = core.registry.get("organize_files").manifest
        moved = fill(manifest, query("放到桌面", [], [MERGED]), {"action": "move", "destination": "桌面"})
        assert moved.arguments["files"] == [MERGED.value]
        assert (
            "files"
            not in fill(manifest, query("delete old stuff", [], [MERGED]), {"action": "trash"}).arguments
        )

    def test_with_nothing_to_save_nothing_is_made_up(self):
        assert fill(SAVE, "save it as notes.txt", {"destination": "notes.txt"}).arguments == {
            "destination": "notes.txt"
        }

    def test_a_typed_destination_is_not_a_source(self):
        filled = fill(MOVE, query("move it to ~/papers/new", [], [MERGED]), {"destination": "new"})
        assert filled.arguments == {"files": [MERGED.value], "destination": "~/papers/new"}

    def test_the_only_file_is_not_a_destination(self, tmp_path):
        (thesis := tmp_path / "thesis.pdf").touch()
        filled = fill(MOVE, query(f"shift {thesis}", [], [MERGED]), {"destination": "thesis.pdf"})
        assert filled.arguments == {"files": [str(thesis)]}

    def test_a_pronoun_stands_for_the_result_and_is_never_the_text(self):
        written = {"text": "that", "to": "Danish"}
        assert fill(TRANSLATE, query("say that in Danish", [], [SUMMARY]), written).arguments == {
            "text": SUMMARY.value,
            "to": "Danish",
        }
        assert asks_for(fill(TRANSLATE, "say that in Danish", written)) == "text"

    @pytest.mark.parametrize(("words", "is_own"), [("put it in my notes", False), ("it opens at dawn", True)])
    def test_an_instruction_about_the_result_is_not_the_text(self, core, words, is_own):
        filled = fill(core.registry.get("save_note").manifest, query(words, [], [SUMMARY]), {"text": words})
        assert filled.arguments == {"text": words if is_own else SUMMARY.value}

    def test_an_amendment_changes_only_what_it_says(self):
        earlier = {"city": "Berlin", "day": "tomorrow"}
        for written in (
            {"city": "Paris"},
            {"city": "Paris", "day": "tomorrow"},
            {"city": "Paris", "day": "today"},
        ):
            assert fill(WEATHER, "and in Paris?", written, earlier=earlier).arguments == earlier | {
                "city": "Paris"
            }

    def test_an_amended_value_may_keep_words_of_the_old_one(self):
        manifest = skill({"amount": TEXT, "to": TEXT}, shots={"2 kg in g": {"amount": "2 kg", "to": "g"}})
        earlier, written = {"amount": "5 fluid ounces", "to": "ml"}, {"amount": "12 fluid ounces", "to": "ml"}
        assert fill(manifest, "and 12?", written, earlier=earlier).arguments == written

    @pytest.mark.parametrize(("words", "meant"), [("340", "12.5% of 340"), ("9%", "9% of 880")])
    def test_a_bare_number_replaces_the_one_like_it(self, words, meant):
        filled = fill(skill({"sum": TEXT}), f"and {words}?", {"sum": words}, earlier={"sum": "12.5% of 880"})
        assert filled.arguments == {"sum": meant}

    def test_an_amendment_that_changes_nothing_does_not_repeat_the_call(self):
        with pytest.raises(SkillError, match="what to change"):
            fill(WEATHER, "and over yonder?", {"city": "Berlin"}, earlier={"city": "Berlin"})

    def test_the_earlier_call_stays_out_of_the_cached_prompt(self):
        models, prefixes = ScriptedModels(), []
        models.model.fill = lambda prefix, *rest, **options: prefixes.append(prefix) or {"city": "Paris"}
        Filler(models).fill(WEATHER, query("and in Paris?"), earlier={"city": "Berlin"})
        Filler(models).prepare([WEATHER, skill({"city": TEXT})])
        assert prefixes == models.model.prepared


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
