import pytest

from deskhand.events import Frontend, Progress, TextWritten
from tests.support.documents import filler, prose_pdf
from tests.support.scripted import script

POINT = "Our main finding is that the Eastfield bridge is unsafe and must close by June."
VAGUE = "Staff and contractors did routine upkeep of fences, lamps and doors around the depot."
NEWS = (
    "The Harbour Trust repaired the eastern pier in March, two months ahead of plan. "
    "The work cost 1.2 million euros and was led by Ana Ruiz. "
    "Ferry traffic then rose by 18 percent, because larger boats could dock. "
    "Shops near the pier hired more staff for the summer. "
    "The Trust ended the year with a surplus, which will pay for a new waiting room. "
    "Fares stay as they are until the end of next year."
)
TRUE = "Traffic rose by 18 percent once the Harbour Trust had repaired its pier."


@pytest.fixture
def summarize(core, run):
    def call(draft, text=NEWS, **arguments):
        script(core, [draft])
        envelope = run("summarize_text", text=text, **arguments)
        assert envelope.status == "ok", envelope.error
        return envelope.data

    return call


def test_a_true_summary_is_left_alone(summarize):
    data = summarize(TRUE)
    assert (data["text"], data["mode"], data["mended"]) == (TRUE, "whole", [])


@pytest.mark.parametrize(
    ("sentence", "check"),
    [
        ("The work on the pier cost 3 million euros.", "numbers"),
        ("The work on the pier was led by Peter Novak.", "names"),
        ("Experts praise such bold visionary leadership.", "support"),
        (TRUE, "repetition"),
        ("Shops hired more staff for the summer, and shops hired more staff for the summer.", "repetition"),
    ],
)
def test_a_sentence_that_fails_a_check_is_dropped(summarize, sentence, check):
    data = summarize(f"{TRUE} {sentence}")
    assert (data["text"], data["mended"]) == (TRUE, [check])


def test_a_sentence_that_leans_on_a_dropped_one_goes_too(summarize):
    assert summarize(f"{TRUE} Shops hired Peter Novak. He will pay for a waiting room.")["text"] == TRUE


def test_a_copy_of_the_opening_gives_way_to_chosen_sentences(summarize):
    opening = filler(0)[:400].rpartition(".")[0] + "."
    data = summarize(opening, f"{filler(0)}\n\n{filler(1)}\n\n{NEWS}")
    assert "copy" in data["mended"]
    assert data["text"] != opening
    assert "own sentences" in data["method"]


def test_a_summary_is_cut_to_the_wanted_length(summarize):
    assert summarize(f"{TRUE} Shops hired staff.", sentences=1)["text"] == TRUE


def test_a_summary_is_filled_to_the_wanted_length(summarize):
    first, *rest = summarize(TRUE, bullets=3)["text"].split("\n")
    assert first == f"- {TRUE}"
    assert [line[2:] in NEWS for line in rest] == [True, True]


def test_the_main_point_on_page_52_of_60_is_shown_at_once_and_is_in_the_summary(core, run, tmp_path):
    pages = [filler(page) + f" {POINT}" * (page == 52) for page in range(1, 61)]
    models, shown = script(core, lambda prompt: VAGUE), []
    front = Frontend(lambda event: isinstance(event, TextWritten) and shown.append(event.text))
    data = run("summarize_text", front, text=prose_pdf(tmp_path / "a.pdf", pages, "Site log {page}")).data
    assert f"{POINT} (p. 52)" in shown[0]
    assert "".join(shown[1:]) == "\n\n".join([VAGUE] * 3)
    assert POINT in data["text"]
    assert "passages chosen from the whole text (60 pages)" in data["method"]
    assert "Site log" not in models.prompts[0].text


def test_a_long_text_is_told_in_three_paragraphs_each_from_its_own_part(core, run):
    subjects = "harbour ferries", "orchard apples", "library books"
    pages = [
        f"{filler(at)} The crew counted {subjects[at // 20]} on day {at} as planned." for at in range(60)
    ]
    told = [f"{VAGUE[:-1]}, and the crew counted {subject} as planned." for subject in subjects]
    models = script(core, [told[0], told[0], "The crew counted library books."])
    data = run("summarize_text", text="\f".join(pages)).data
    first, middle, last = data["text"].split("\n\n")
    assert (first, last.partition(".")[0]) == (told[0], "The crew counted library books")
    assert told[0] not in middle
    assert "Part of the model's draft" in data["method"]
    assert [subject in models.prompts[0].text for subject in subjects] == [True, False, False]
    assert [subject in models.prompts[2].text for subject in subjects] == [False, False, True]


def test_the_first_paragraph_is_told_what_the_rest_is_about(core, run):
    pages = [
        filler(at) + " The orchards have an orchard, like all orchards." * 9 * (at > 40) for at in range(60)
    ]
    models = script(core, lambda prompt: VAGUE)
    run("summarize_text", text="\f".join(pages))
    excerpts, subjects = models.prompts[0].text.split("speaks most of")
    assert "orchard" not in excerpts
    assert subjects.count("orchard") == subjects.count("orchards") == 1


@pytest.mark.model
def test_a_long_text_with_the_real_model(run):
    text = run("summarize_text", text="\f".join([NEWS, *map(filler, range(50)), POINT])).data["text"]
    assert text.count("\n\n") == 2
    assert 50 < len(text.split()) < 260
    assert "bridge" in text.rpartition("\n\n")[2]


def test_words_about_the_document_itself_need_no_support(summarize):
    framed = "The document discusses and highlights the pier."
    assert summarize(f"{framed} {TRUE}")["text"] == f"{framed} {TRUE}"


def test_a_sentence_that_only_points_at_a_conclusion_is_not_forced_in(summarize):
    assert summarize(TRUE, f"{NEWS} So that is what we concluded in the end.")["text"] == TRUE


@pytest.mark.parametrize(
    ("text", "read"),
    [
        (
            "Ann: Uh {cough} the the pier , um , is uh open .\n"
            "Bo: Mm-hmm uh it cost twenty twenty , uh or .5 less .",
            "Ann: The pier, is open.\nBo: It cost twenty twenty, or .5 less.",
        ),
        ("Er kam um acht, um das das Boot um 5 mm zu heben, um {x} zu sparen.", None),
    ],
)
def test_only_a_transcript_loses_its_hesitations(core, run, text, read):
    models = script(core, [TRUE])
    run("summarize_text", text=text)
    assert (read or text) in models.prompts[0].text


def test_a_thorough_summary_reads_every_part_with_an_estimate(core, run):
    models, events = script(core, lambda prompt: VAGUE), []
    pages = [filler(page) for page in range(20)]
    data = run("summarize_text", Frontend(events.append), text="\f".join(pages), thorough=True).data
    assert all(any(page in prompt.text for prompt in models.prompts) for page in pages)
    assert "min left" in [event.note for event in events if isinstance(event, Progress)][-1]
    assert data["mode"] == "thorough"


def test_chinese_is_summarized_in_chinese_within_the_models_window(core, run):
    text = "".join(f"第{n}号仓库的工人检查了{n * 7}扇门窗，并且更换了损坏的照明设备。" for n in range(400))
    models = script(core, lambda prompt: "工人检查了各仓库的门窗。工人更换了99999台设备。")
    data = run("summarize_text", text=text, words=1000).data
    assert data["text"].startswith("工人检查了各仓库的门窗。")
    assert "99999" not in data["text"]
    assert max(len(prompt.text) for prompt in models.prompts) < 1200


def test_a_missing_or_wordless_text_and_a_bad_length(run):
    assert run("summarize_text").error["field"] == "text"
    assert run("summarize_text", text=" ... ").error["field"] == "text"
    assert run("summarize_text", text=NEWS, words=0).error["field"] == "words"


@pytest.mark.model
def test_with_the_real_model(run):
    text = run("summarize_text", text=NEWS).data["text"]
    assert "pier" in text
    assert len(text.split()) < len(NEWS.split())


def test_the_model_is_stopped_once_it_has_written_enough(core, run):
    script(core, [f"{TRUE} " * 40])
    shown = []
    run("summarize_text", front=Frontend(emit=shown.append), text=NEWS, words=30)
    written = "".join(event.text for event in shown if isinstance(event, TextWritten))
    assert 30 <= len(written.split()) < 30 + len(TRUE.split())
