import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskhand.sdk.prose.checks import Facts
from deskhand.sdk.prose.headers import without_headers
from deskhand.sdk.prose.sentences import grouped, sentences
from tests.support.documents import filler


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Lee paid 3.50 on Jan. 4.", "“Fine.”", "It was x1, . . . , xn in all."],
        ["租期一年。", "可以续租吗？", "可以！"],
    ],
)
def test_sentences_end_only_where_a_reader_would_end_them(expected):
    assert sentences(" ".join(expected)) == expected


def test_wrapped_lines_are_one_sentence_but_items_and_speakers_are_not():
    wrapped = "The committee met on the first Monday in\nMarch and approved the following items of"
    lines = [wrapped, "- a new roof for the hall and its old annex", "Ana Ruiz: I object"]
    assert sentences("\n".join(lines)) == lines


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(["word", "Name", "句子", ". ", "。", "\n", "\n\n", " ", "- ", "x" * 700])))
def test_grouping_loses_and_repeats_nothing(pieces):
    text = "".join(pieces)
    assert "".join("".join(text[slice(*span)] for span in grouped(text, 5)).split()) == "".join(text.split())


def test_running_headers_and_page_numbers_go():
    pages = [f"Annual report\n{filler(page)}\nPage {page + 40} of 99" for page in range(6)]
    assert without_headers(pages) == [filler(page) for page in range(6)]


def test_the_numbers_of_a_run_of_invoices_are_not_page_numbers():
    pages = [f"Invoice {20270 + page}\n{filler(page)}" for page in range(3)]
    assert without_headers(pages) == pages


@pytest.mark.parametrize(
    ("source", "told", "lacking"),
    [
        ("It cost 1,250.50.", "Es kostete 1.250,5.", set()),
        ("We hired twelve people.", "We hired 12.", set()),
        ("卖了120万台", "Sold 1.2 million.", set()),
        ("It cost 1,250.50.", "Il a coûté 1 250,50.", set()),
        ("It rose 1.5%.", "It rose 15%.", {"15"}),
        ("We hired 12 people.", "We hired 21.", {"21"}),
    ],
)
def test_numbers_are_compared_by_value(source, told, lacking):
    assert Facts(source).lacks_numbers(told) == lacking


def test_a_name_described_by_a_word_from_far_away_is_misplaced():
    facts = Facts(f"The surgeon was late. {filler(1)} {filler(2)} The pilot, Ana Ruiz, landed.")
    assert facts.misplaces_names("A surgeon, Ana Ruiz, landed.", facts.keywords)
    assert not facts.misplaces_names("A pilot, Ana Ruiz, landed.", facts.keywords)
