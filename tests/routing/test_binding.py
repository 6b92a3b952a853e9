"""Arguments that code fills without the model."""

from pathlib import Path

import pytest

from deskhand.engine.interface import ModelState
from deskhand.routing.filler import Filler
from deskhand.routing.query import Handle
from tests.support.filling import FILE, MERGED, MOMENT, NUMBER, PASSAGE, TEXT, WEATHER, fill, query, skill
from tests.support.scripted import ScriptedModels


def test_handles_fill_files_addresses_and_passages(tmp_path):
    manifest = skill({"path": FILE, "url": TEXT | {"format": "uri"}, "question": {"format": "request"}})
    words = "check it against https://example.org/a?b=1."
    assert fill(manifest, query(words, [tmp_path / "a.pdf"])).arguments == {
        "path": str(tmp_path / "a.pdf"),
        "url": "https://example.org/a?b=1",
        "question": words,
    }


def test_a_request_without_numbers_sets_none():
    manifest = skill({"text": PASSAGE, "words": NUMBER}, "text")
    assert fill(manifest, query("boil this down", ["/a.txt"])).arguments == {"text": "/a.txt"}


def test_words_that_set_nothing_in_the_examples_set_nothing():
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
def test_a_date_is_found_and_resolved(words, moment):
    assert fill(skill({"start": MOMENT}, "start"), words).arguments == {"start": moment}


def test_an_ordinal_picks_from_the_last_result():
    found = [Handle("file", f"/work/{name}.pdf", "result") for name in "abc"]
    for words in ("open the second one", "打开第二个"):
        assert fill(skill({"path": FILE}, "path"), query(words, [], found)).arguments == {
            "path": "/work/b.pdf"
        }


def test_a_file_that_is_not_found_is_not_replaced_by_an_older_one():
    filled = fill(skill({"path": FILE}, "path"), query("open lease.pdf", [], [MERGED]))
    assert (filled.problem.code, Path(filled.arguments["path"]).name) == ("file_not_found", "lease.pdf")


def test_with_no_model_the_question_says_why():
    models = ScriptedModels()
    models.state = ModelState("missing", "No model is downloaded yet.")
    problem = Filler(models).fill(skill({"city": TEXT}, "city"), query("weather in Oslo")).problem
    assert (problem.field, "No model" in problem.message) == ("city", True)
