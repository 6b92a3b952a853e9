import pytest

from tests.support.scripted import script

BLUNT = "send Maria the 3 files now"
POLITE = "Could you please send Maria the three files now?"


def test_the_rewritten_text_comes_without_the_models_own_words(core, run):
    models = script(core, [f'Sure, here it is:\n\n"{POLITE}"'])
    assert run("rewrite_text", text=BLUNT, how="more polite").data == {"text": POLITE, "kept": []}
    assert "more polite" in models.prompts[0].text


@pytest.mark.parametrize(
    "draft",
    [
        "Could you please send Maria the 4 files now?",
        "Could you please send the 3 files now?",
        "Could you please send Maria and Peter the 3 files now?",
        "",
    ],
    ids=["changed number", "lost name", "added name", "nothing"],
)
def test_a_draft_that_changes_a_fact_is_written_again(core, run, draft):
    script(core, [draft, POLITE])
    assert run("rewrite_text", text=BLUNT, how="more polite").data["text"] == POLITE


def test_a_letter_keeps_its_greeting_and_signature(core, run):
    script(core, [POLITE])
    assert (
        run("rewrite_text", text=f"Hi Tom,\n\n{BLUNT}\n\nAna").data["text"] == f"Hi Tom,\n\n{POLITE}\n\nAna"
    )


def test_a_missing_or_blank_text(run):
    assert run("rewrite_text", how="formal").error["field"] == "text"
    assert run("rewrite_text", text=" \n").error["field"] == "text"


@pytest.mark.model
def test_with_the_real_model(run):
    data = run("rewrite_text", text="we has 12 chairs in the hall", how="fix the grammar").data
    assert "have" in data["text"]
    assert "12" in data["text"] or "twelve" in data["text"]
