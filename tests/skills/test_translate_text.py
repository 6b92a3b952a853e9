import pytest

from tests.support.documents import text_file
from tests.support.scripted import script


def test_a_file_is_translated_part_by_part_and_keeps_its_layout(core, run, tmp_path):
    script(core, ["Here is the translation:\n\nBonjour à tous.", "Le thé coûte 1 250,50 euros."])
    path = text_file(tmp_path / "a.txt", "Hello everyone.\n\n- Tea costs 1,250.50 euros.\n\n2027")
    text = run("translate_text", text=path, to="French").data["text"]
    assert text == "Bonjour à tous.\n\n- Le thé coûte 1 250,50 euros.\n\n2027"


def test_a_changed_number_earns_a_second_try(core, run):
    models = script(core, ["Es kostet 54 Euro.", "Es kostet 45 Euro."])
    assert run("translate_text", text="It costs 45 euros.", to="German").data["text"] == "Es kostet 45 Euro."
    assert models.prompts[1].text.endswith("45")


def test_a_small_number_may_become_a_word_or_a_month_but_not_vanish(core, run):
    script(core, ["Some people come in May.", "Three people come in May."])
    assert run("translate_text", text="5月有3个人来。").data["text"] == "Three people come in May."


def test_an_hour_may_change_its_clock_but_not_its_time(core, run):
    script(core, ["Le 12 mai à 12 h.", "Le 12 mai à 15 h."])
    assert run("translate_text", text="On 12 May at 3 pm.", to="French").data["text"] == "Le 12 mai à 15 h."


def test_what_no_draft_gets_right_stays_and_is_reported(core, run):
    script(core, lambda prompt: "Es kostet 54 Euro.")
    data = run("translate_text", text="It costs 45 euros.", to="German").data
    assert [data["text"]] == data["kept"] == ["It costs 45 euros."]


def test_chinese_goes_into_english_unless_told_otherwise(core, run):
    script(core, ["We sold 1.2 million units."])
    assert run("translate_text", text="我们卖了120万台。").data == {
        "text": "We sold 1.2 million units.",
        "to": "English",
        "kept": [],
    }


def test_missing_arguments(run):
    assert run("translate_text", to="French").error["field"] == "text"
    assert run("translate_text", text="This is in the usual language.").error["field"] == "to"


def test_a_text_past_the_limit(run):
    assert run("translate_text", text="word " * 100_001, to="French").error["code"] == "too_large"


@pytest.mark.model
def test_with_the_real_model(run):
    data = run("translate_text", text="Le train part à 10 heures.", to="English").data
    assert "10" in data["text"]
    assert not data["kept"]
