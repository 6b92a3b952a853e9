def test_english_and_chinese_are_each_counted_their_way(run):
    data = run("count_words", text="It's a well-known fact — truly. 我用Python写代码。").data
    assert (data["words"], data["chinese_characters"], data["sentences"]) == (11, 5, 2)
    assert (data["characters"], data["characters_without_spaces"]) == (44, 38)


def test_a_file_is_read_first(run, tmp_path):
    (tmp_path / "essay.txt").write_text("one two three four\n" * 119, encoding="utf-16")
    data = run("count_words", text=str(tmp_path / "essay.txt")).data
    assert (data["words"], data["lines"], data["reading_minutes"]) == (476, 119, 2.0)


def test_missing_text_and_a_damaged_file(run, tmp_path):
    (tmp_path / "essay.pdf").write_bytes(b"%PDF-1.7 and no more")
    assert run("count_words").error["field"] == "text"
    assert "essay.pdf" in run("count_words", text=str(tmp_path / "essay.pdf")).error["message"]
