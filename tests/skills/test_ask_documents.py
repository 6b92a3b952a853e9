import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

from deskhand.engine.interface import Extract
from deskhand.events import Frontend
from deskhand.sdk.reading import read_pages
from tests.support.callers import files_holding
from tests.support.documents import filler, prose_pdf, text_file
from tests.support.scripted import script

RENT = "The monthly rent is 925 pounds, payable in advance."
QUESTION = "How much is the monthly rent?"


@pytest.fixture
def lease(tmp_path):
    pages = [f"{filler(page)}\n\n{RENT * (page == 7)}".strip() for page in range(1, 13)]
    return prose_pdf(tmp_path / "lease.pdf", pages, "Monthly rent agreement, sheet {page}")


def test_the_answer_cites_its_page_with_a_quote_and_no_running_header(core, run, lease, tmp_path):
    models = script(core, ["925 pounds."])
    data = run("ask_documents", question=QUESTION, paths=[lease]).data
    assert data["citations"] == [{"file": lease, "page": 7, "quote": RENT}]
    assert RENT in read_pages(tmp_path / "lease.pdf")[6]
    assert (data["text"], data["source"]) == (f"925 pounds.\n\n“{RENT}”", "lease.pdf, p. 7")
    assert not core.library.index.query("select 1 from passages where text like '%agreement%'")
    assert len(models.prompts[0].text.split()) < 120


@pytest.mark.parametrize("draft", ["950 pounds.", "It goes to Peter Novak.", ""])
def test_an_answer_that_the_text_does_not_bear_out_leaves_only_the_quote(core, run, tmp_path, draft):
    script(core, [draft])
    data = run("ask_documents", question=QUESTION, paths=[text_file(tmp_path / "a.txt", RENT)]).data
    assert data["text"] == f"“{RENT}”"


def test_a_question_on_something_else_is_declined_without_the_model(core, run, lease):
    script(core)
    data = run("ask_documents", question="Who discovered penicillin?", paths=[lease]).data
    assert (data["answered"], data["citations"], data["text"]) == (False, [], "The documents do not say.")


def test_a_near_miss_is_not_passed_off_as_an_answer(core, run, tmp_path):
    script(core, ["It is 0113 496 0000."])
    path = text_file(tmp_path / "a.txt", "The landlord lives abroad.")
    data = run("ask_documents", question="Landlord phone number?", paths=[path]).data
    assert not data["answered"]
    assert "do not say" in data["text"]
    assert "0113" not in data["text"]


def test_the_models_own_doubt_is_heeded(core, run, tmp_path):
    script(core, ["The text does not mention when the monthly rent rises."])
    path = text_file(tmp_path / "a.txt", RENT)
    assert not run("ask_documents", question="When does the monthly rent rise?", paths=[path]).data[
        "answered"
    ]


def test_chinese(core, run, tmp_path):
    script(core, ["根据原文，两个月的租金。"])
    path = prose_pdf(tmp_path / "合同.pdf", ["房屋位于杭州市西湖区。", "押金为两个月的租金，退房时返还。"])
    data = run("ask_documents", question="押金是多少？", paths=[path]).data
    assert data["source"] == "合同.pdf，第 2 页"
    assert data["text"].startswith("两个月的租金。")


def test_without_attachments_it_asks_the_library_and_the_notes(core, run, lease, tmp_path):
    script(core, ["925 pounds.", "Under the blue pot."])
    text_file(tmp_path / "cut.pdf", "%PDF-1.4")
    core.library.add(tmp_path)
    run("save_note", text="The spare key is under the blue pot.")
    data = run("ask_documents", question=QUESTION).data
    assert (data["source"], data["unread"]) == ("lease.pdf, p. 7", ["cut.pdf"])
    assert (
        "blue pot" in run("ask_documents", question="Where is the spare key?").data["citations"][0]["quote"]
    )


def test_a_locked_file_is_searched_in_memory(core, run, tmp_path, home):
    script(core, ["925 pounds."])
    path = prose_pdf(tmp_path / "a.pdf", [RENT], encrypt=StandardEncryption("sesame-7431"))
    front = Frontend(ask_password=lambda prompt: "sesame-7431")
    assert run("ask_documents", front, question=QUESTION, paths=[path]).data["answered"]
    assert not core.library.index.query("select 1 from pages")
    assert not files_holding("sesame-7431", home)


def test_with_reading_switched_off_the_cache_is_not_used_either(core, run, lease):
    script(core)
    run("read_document", path=lease)
    core.registry.switch("read_document", False)
    assert run("ask_documents", question=QUESTION, paths=[lease]).error["code"] == "disabled"


def test_a_missing_question_no_documents_and_a_damaged_one(core, run, tmp_path):
    script(core)
    assert run("ask_documents").error["field"] == "question"
    assert run("ask_documents", question=QUESTION).error["code"] == "no_documents"
    cut = text_file(tmp_path / "cut.pdf", "%PDF-1.4")
    assert run("ask_documents", question=QUESTION, paths=[cut]).error["code"] == "damaged_file"


def reading(words, margin):
    return lambda question, passage: Extract(
        at := max(passage.find(words), 0), at + len(words), margin if words in passage else -9
    )


def test_words_that_the_reader_is_sure_of_need_no_chat_model(core, run, lease):
    models = script(core)
    models.encoder.extract = reading("925 pounds", 10)
    data = run("ask_documents", question=QUESTION, paths=[lease]).data
    assert data["text"] == f"925 pounds\n\n“{RENT}”"
    assert data["citations"] == [{"file": lease, "page": 7, "quote": RENT}]
    assert not models.prompts


@pytest.mark.parametrize(
    ("words", "margin", "endpoint"),
    [("925 pounds", 0, None), ("monthly rent", 10, None), ("925 pounds", 10, "http://localhost:1/v1")],
    ids=["unsure", "the question's own words", "a larger model was chosen"],
)
def test_otherwise_the_chat_model_answers(core, run, lease, words, margin, endpoint):
    script(core, ["It is 925 pounds."]).encoder.extract = reading(words, margin)
    core.settings.set("endpoint.url", endpoint)
    assert run("ask_documents", question=QUESTION, paths=[lease]).data["text"].startswith("It is 925")


@pytest.mark.parametrize(
    ("draft", "answered"), [("The mill sold 40 pumps.", False), ("The mill sold 40 ladders.", True)]
)
def test_an_answer_stitched_from_two_sentences_is_dropped(core, run, tmp_path, draft, answered):
    script(core, [draft]).encoder.extract = reading("", -9)
    path = text_file(
        tmp_path / "a.txt", "The mill sold 40 ladders in the spring. The yard sold 12 of the pumps."
    )
    assert (
        run("ask_documents", question="How many pumps has the mill sold?", paths=[path]).data["answered"]
        == answered
    )


@pytest.mark.model
def test_the_real_reader_follows_a_pronoun(core, run, tmp_path):
    if not core.models.encoder.extract("Who?", "Ann."):
        pytest.skip("the hub refused the reading model")
    text = "Ada Quill founded the mill in 1851, and ran it all her life. She died in 1902 at her home."
    data = run(
        "ask_documents", question="When did Ada Quill die?", paths=[text_file(tmp_path / "a.txt", text)]
    ).data
    assert data["text"] == "1902\n\n“She died in 1902 at her home.”"


@pytest.mark.model
def test_with_the_real_models(run, lease):
    for question in (QUESTION, "每个月的租金是多少？"):
        data = run("ask_documents", question=question, paths=[lease]).data
        assert "925" in data["text"]
    assert not run("ask_documents", question="Who discovered penicillin?", paths=[lease]).data["answered"]
