from pathlib import Path

import docx
import openpyxl
import pytest

from deskhand.events import Frontend

TABLE = 'item,cost,code\n"Tea, green",4.5,007\n=1+1,12,008\n'
PROSE = (
    "# Trip plan\n\nPack **light**, use `List<T>`.\nSecond line\x0b\n\n- tent\n\n1. go\n\n"
    "| a | b |\n|---|---|\n| 1 | 2 |\n"
)


@pytest.fixture
def save(run):
    return lambda **arguments: Path(run("save_file", **arguments).data["files"][0]["path"])


def test_text_is_saved_unaltered_and_never_over_another_file(save):
    text = "Hello, Ann\npassword: abc12345, 再见\n"
    assert [save(content=text, destination="notes.txt").name for _ in range(2)] == [
        "notes.txt",
        "notes (2).txt",
    ]
    path = save(content=text)
    assert (path.name, path.read_text("utf-8")) == ("Hello, Ann.md", text)


def test_a_word_document_has_real_structure(save):
    document = docx.Document(save(content=PROSE, format="docx"))
    assert [(p.style.name, p.text) for p in document.paragraphs if p.text] == [
        ("Heading 1", "Trip plan"),
        ("Normal", "Pack light, use List<T>.\nSecond line"),
        ("List Bullet", "tent"),
        ("List", "1. go"),
    ]
    assert [run.text for run in document.paragraphs[1].runs if run.bold] == ["light"]
    assert document.tables[0].cell(1, 1).text == "2"


def test_a_table_stays_a_table_with_numbers_as_numbers_and_no_formula(save):
    sheet = openpyxl.load_workbook(save(content=TABLE, destination="costs.XLSX")).active
    assert list(sheet.values)[1:] == [("Tea, green", 4.5, "007"), ("=1+1", 12, "008")]
    assert sheet["A3"].data_type == "s"
    assert "| Tea, green | 4.5 | 007 |" in save(content=TABLE, format="md").read_text()
    assert save(content=PROSE, format="csv").read_text("utf-8-sig") == "a,b\n1,2\n"


def test_a_file_is_copied_as_it_is(save, tmp_path):
    (tmp_path / "chart.png").write_bytes(b"\x89PNG...")
    path = save(file=str(tmp_path / "chart.png"), destination="桌面")
    assert (path, path.read_bytes()) == (Path.home() / "Desktop/chart.png", b"\x89PNG...")


def test_a_copy_is_a_new_file_in_the_output_folder_and_needs_no_question(save, core, tmp_path):
    (tmp_path / "chart.png").write_bytes(b"\x89PNG...")
    path = save(front=Frontend(), file=str(tmp_path / "chart.png"), destination="sales.png")
    assert path == core.settings.output_folder / "sales.png"


def test_amounts_with_commas_are_not_taken_for_a_table(save):
    text = "Rent: 1,200\nCar: 3,500\n"
    assert save(content=text, destination="costs.md").read_text() == text


def test_with_nothing_to_save_it_asks_and_writes_no_file(run, core):
    error = run("save_file", destination="notes.txt").error
    assert (error["code"], error["field"]) == ("missing_argument", "content")
    assert not core.settings.output_folder.exists()


def test_text_is_not_passed_off_as_another_format(run):
    assert "not as pdf" in run("save_file", content="Hello", destination="hello.pdf").error["message"]


def test_a_folder_with_a_dot_in_its_name_does_not_choose_the_format(run, tmp_path):
    (folder := tmp_path / "my.docs").mkdir()
    run("save_file", content="Eggs", destination=str(folder), format="txt")
    assert [file.name for file in folder.iterdir()] == ["Eggs.txt"]


@pytest.mark.parametrize("names", [["content"], ["file"], ["content", "file"]])
def test_a_csv_file_as_people_save_it_becomes_a_workbook(run, tmp_path, names):
    (file := tmp_path / "sales.csv").write_text(
        "Sales\nItem;Price;Note\nTea;1,50;new\nCafé;2,25;\n", "cp1252"
    )
    made = run("save_file", format="xlsx", **dict.fromkeys(names, str(file))).data["files"][0]["path"]
    assert list(openpyxl.load_workbook(made).active.values)[1:] == [
        ("Item", "Price", "Note"),
        ("Tea", 1.5, "new"),
        ("Café", 2.25, None),
    ]


def test_a_list_of_figures_is_not_split_at_its_commas(run):
    [file] = run("save_file", content="1,000\n2,500", format="csv").data["files"]
    assert Path(file["path"]).read_text("utf-8-sig").split() == ['"1,000"', '"2,500"']
