import random

from hypothesis import given, settings
from hypothesis import strategies as st

from skills.compare_texts.alignment import differences


def test_changed_words_are_shown_in_their_context(run, tmp_path):
    (tmp_path / "a.txt").write_text("Terms\nThe fee of $1,200 is due on Monday.\n今天发货", encoding="utf-8")
    (tmp_path / "b.txt").write_text("Terms\nThe fee of $1,500 is due\non Monday.\n明天发货", encoding="utf-8")
    data = run("compare_texts", old=str(tmp_path / "a.txt"), new=str(tmp_path / "b.txt")).data
    assert data["first"] == [["1,200", "1,500"], ["今", "明"]]
    assert data["diff"].startswith("@@ line 2 @@\n- Terms The fee of $1,200 is due")


def test_wrapping_alone_is_no_change(run):
    data = run("compare_texts", old="one two\nthree", new="one\ntwo  three").data
    assert (data["changes"], data["identical"], data["diff"]) == (0, False, "")


def test_a_missing_text_and_one_of_the_wrong_type(run):
    assert run("compare_texts", old="a").error["field"] == "new"
    assert run("compare_texts", old="a", new=["b"]).error["field"] == "new"


def test_a_book_with_a_few_edits():
    old = [str(word) for word in random.Random(1).choices(range(300), k=100_000)]
    new = [*old[:10], "new", *old[10:50_000], *old[50_003:99_000], "other", *old[99_001:]]
    assert [(b - a, d - c) for a, b, c, d in differences(old, new)] == [(0, 1), (3, 0), (1, 1)]


@settings(max_examples=30, deadline=None, database=None, derandomize=True)
@given(*[st.lists(st.sampled_from("abcde"), min_size=110, max_size=200)] * 2)
def test_the_changes_turn_the_old_into_the_new(old, new):
    result = list(old)
    for a, b, c, d in reversed(differences(old, new)):
        result[a:b] = new[c:d]
    assert result == new
