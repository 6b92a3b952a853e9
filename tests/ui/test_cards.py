import openpyxl
import pytest
from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QApplication

from deskhand.calls import Call, Envelope
from deskhand.ui.chat.cards import Card, DiffCard, FilesCard, ImageCard, ResultsCard, TableCard
from deskhand.ui.chat.citations import PageDialog
from deskhand.ui.chat.picture import Picture
from deskhand.ui.chat.receipt import without_repeats
from deskhand.ui.chat.skill_picker import SkillPicker
from deskhand.ui.kit.dialogs import Reader
from tests.support.window import words_of, write_pdf


def test_a_table_is_copied_and_saved_with_formulas_as_text(user, tmp_path):
    user.exchange("sum", "Done.", {"columns": ["item", "sum"], "rows": [["=1+1", -2.5]], "query": "select 1"})
    card = user.find(TableCard)
    assert "select 1" in words_of(card)
    card.tools.itemAt(3).widget().click()
    assert QApplication.clipboard().text() == "item\tsum\n'=1+1\t-2.5"
    user.click("Save as…", card)
    user.save_as(tmp_path / "table.xlsx")
    user.quit()
    assert list(openpyxl.load_workbook(tmp_path / "table.xlsx").active.values) == [
        ("item", "sum"),
        ("=1+1", -2.5),
    ]


def test_part_of_a_table_is_saved_under_a_name_that_says_so(user):
    user.exchange("list", "Done.", {"columns": ["n"], "rows": [[1], [2]], "row_count": 9})
    user.click("Save as…", user.find(TableCard))
    assert user.dialog().selectedFiles()[0].endswith("table (first 2 of 9 rows).xlsx")


def test_results_and_diffs_show_as_such(user):
    results = [
        {"title": f"Hit <{n}>", "url": f"https://example.org/{n}", "snippet": "text"} for n in range(8)
    ]
    user.exchange("search", "Done.", {"results": results, "diff": "-old\n+new"})
    assert "-old\n+new" in words_of(user.find(DiffCard))
    card = user.find(ResultsCard)
    assert "Hit <0>\nhttps://example.org/0" in words_of(card) and "Hit <7>" not in words_of(card)
    user.click("Show more (2)")
    user.see("Hit <7>", card)


@pytest.mark.parametrize("odd", [7, "text", [1, None, [2]], [{"path": 1, "url": [], "text": {}}], {"a": 1}])
def test_a_result_of_the_wrong_shape_gets_no_card(user, odd):
    user.exchange("ask", "The text.", dict.fromkeys(("pages", "rows", "tables", "files", "results"), odd))
    user.see("The text.")
    assert not user.window.findChildren(Card)


def test_a_listed_file_opens_but_is_never_run_or_decoded(user, tmp_path, opened):
    for name, expected in (
        ("photo.png", tmp_path / "photo.png"),
        ("run.desktop", tmp_path),
        ("tool", tmp_path),
    ):
        (tmp_path / name).touch(0o755 if name == "tool" else 0o644)
        user.exchange("find", "Found.", {"files": [{"path": str(tmp_path / name)}]})
        user.click("Open", user.find(FilesCard))
        assert opened[-1] == QUrl.fromLocalFile(str(expected))


def test_a_picture_is_shown_and_its_undo_works_after_a_restart(user):
    user.run("make_qr_code", text="hello")
    user.wait_for_reply()
    user.find(Picture, user.find(ImageCard))
    [made] = user.core.settings.output_folder.glob("*.png")
    user.restart()
    user.click("Undo")
    user.wait_for_reply()
    assert not made.exists()
    user.wait(lambda: not user.buttons("Undo"))


@pytest.mark.parametrize("answer", ["Allow", "Cancel", "Stop"])
def test_a_move_is_previewed_and_happens_only_if_allowed(user, tmp_path, answer):
    (source := tmp_path / "a.txt").write_text("a")
    (target := tmp_path / "kept").mkdir()
    user.run("organize_files", action="move", files=[str(source)], destination=str(target))
    preview = user.dialog()
    assert "a.txt" in words_of(preview) and source.exists()
    user.click(answer)
    user.wait_for_reply()
    assert (source.exists(), (target / "a.txt").exists()) == (answer != "Allow", answer == "Allow")


def test_a_citation_opens_its_page(user, tmp_path):
    file = write_pdf(
        tmp_path / "lease.pdf", "Cover", "\n".join(["Terms."] * 45 + ["The rent is due on Mondays."])
    )
    user.exchange("when?", "Mondays.", citations=[{"file": str(file), "page": 2, "quote": "due on Mondays"}])
    user.click("lease.pdf, page 2")
    page = user.find(Picture, user.dialog(PageDialog))

    def marked_in_sight():
        seen = page.grab(page.visibleRegion().boundingRect()).toImage().scaled(100, 200)
        return any(
            seen.pixelColor(x, y).saturation() > 40 for x in range(seen.width()) for y in range(seen.height())
        )

    user.wait(marked_in_sight)


def test_a_tie_is_settled_by_a_button_which_then_goes(user, write_skill):
    write_skill("ring_bell", "def run(args, ctx): return {'text': 'Ding.'}")
    offers = [{"label": name, "action": "choose", "skill": name} for name in ("calculate", "ring_bell")]
    user.exchange("make some noise", "Which?", offers=offers, pending={"kind": "question"})
    user.click("Ring bell")
    assert user.wait_for_reply().text == "Ding."
    assert not user.buttons("Calculate")


def test_all_of_a_long_text_can_be_read(user):
    text = "line\n" * 1000 + "x" * 12_000 + "\nThe end."
    user.exchange("read", "Done.", {"text": text})
    user.click("Show all")
    user.see("The end.", user.dialog())
    assert "".join(user.find(Reader).toPlainText().split()) == "".join(text.split())


def test_wrong_skill_runs_the_one_picked(user, write_skill):
    write_skill("ring_bell", "def run(args, ctx): return {'text': 'Ding.'}")
    user.exchange("make some noise", "I cannot.")
    user.click("Wrong skill")
    picker = user.dialog(SkillPicker)
    user.wait(lambda: picker.skills.count() > 1)
    picker.search.setText("ring b")
    user.click("Run", picker)
    assert user.wait_for_reply().text == "Ding."


@pytest.mark.parametrize(
    ("data", "receipt", "left"),
    [
        (
            {"pages": [{"text": "One two three four five six"}]},
            "Read a.\n\nOne two three four five...\n\nNext.",
            "Read a.\n\nNext.",
        ),
        ({"files": [{"path": "/a"}]}, "Found:\n- /a\n- …\n- Step 2 failed", "Found:\n- Step 2 failed"),
        ({"columns": ["a"], "rows": [[1]]}, "| a |\n|---|\n| 1 |\n\nA note.", "A note."),
        ({"text": "A summary."}, "A summary.\n\n- point", "A summary.\n\n- point"),
        ({}, "| a |\n- /a", "| a |\n- /a"),
    ],
)
def test_a_receipt_loses_only_what_its_card_shows(data, receipt, left):
    assert without_repeats(receipt, [Call("any", {}, "r", envelope=Envelope("ok", data))]) == left


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Plan: `own_skill` → `set_reminder`\n\n`a_b`", "Plan: Own skill → Set reminder\na_b"),
        ("Renamed `old_name` → `new_name`", "Renamed old_name → new_name"),
    ],
)
def test_a_plan_names_its_skills_by_their_titles(user, text, shown):
    user.exchange("do both", text, {"answer": 1})
    user.see(shown, user.pane)
