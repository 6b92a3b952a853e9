import csv

import docx
import openpyxl
import pikepdf
import pytest
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import SimpleDocTemplate, Table

from deskhand.sdk.reading import read_pages
from tests.support.documents import archive, filler, prose_pdf, text_file

HEADER = ["Item", "Code", "Cost"]
ROWS = [["Green tea", "007", "1,250.50"], ["Coffee", "012", "(30)"], ["Hot chocolate", "450", "8"]]
TYPED = [["Green tea", "007", 1250.5], ["Coffee", "012", -30], ["Hot chocolate", "450", 8]]
RULES = [("GRID", (0, 0), (-1, -1), 0.5, "black")]


def table_pdf(path, rows, style=RULES, **options):
    SimpleDocTemplate(str(path)).build([Table([HEADER, *rows], 120, style=style, **options)])
    return str(path)


def only_table(envelope):
    assert envelope.status == "ok", envelope.error
    [table] = envelope.data["tables"]
    assert table["columns"] == HEADER
    return table


@pytest.mark.parametrize("style", [RULES, []], ids=["ruled", "borderless"])
def test_a_table_with_numbers_as_numbers_on_a_turned_page(run, tmp_path, style):
    with pikepdf.open(table_pdf(tmp_path / "a.pdf", ROWS, style)) as pdf:
        pdf.pages[0].Rotate = 90
        pdf.save(tmp_path / "turned.pdf")
    assert only_table(run("extract_tables", path=str(tmp_path / "turned.pdf")))["rows"] == TYPED


@pytest.mark.parametrize("repeated", [0, 1], ids=["one header", "repeated header"])
def test_a_table_is_joined_across_pages(run, tmp_path, repeated):
    path = table_pdf(tmp_path / "a.pdf", ROWS * 15, repeatRows=repeated)
    table = only_table(run("extract_tables", path=path))
    assert (table["rows"], table["pages"]) == (TYPED * 15, [1, 2])


def test_a_word_table_is_saved_as_csv(run, tmp_path):
    document = docx.Document()
    for row, texts in zip(document.add_table(4, 3).rows, [HEADER, *ROWS], strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.save(tmp_path / "a.docx")
    [file] = run("extract_tables", path=str(tmp_path / "a.docx"), save_as="csv").data["files"]
    with open(file["path"], encoding="utf-8-sig") as saved:
        assert list(csv.reader(saved))[:2] == [HEADER, ["Green tea", "007", "1250.5"]]


def test_a_web_page_is_saved_as_a_workbook_whose_text_stays_text(run, tmp_path):
    page = text_file(tmp_path / "a.html", "<table><tr><th>Item<th>Cost<tr><td>=1+1<td>4</table>")
    [file] = run("extract_tables", path=page, save_as="excel").data["files"]
    cells = openpyxl.load_workbook(file["path"]).active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), (4, "n")]


def test_a_cell_that_spans_rows_keeps_the_columns_in_place(run, tmp_path):
    rows = "<tr><th>Item<th>Code<th>Cost<tr><td rowspan=2>Tea<td>A<td>4<tr><td>B<td>5"
    table = only_table(run("extract_tables", path=text_file(tmp_path / "a.html", f"<table>{rows}</table>")))
    assert table["rows"] == [["Tea", "A", 4], ["Tea", "B", 5]]


def merged_word(path, rows):
    document = docx.Document()
    table = document.add_table(len(rows), 3)
    table.cell(1, 0).merge(table.cell(3, 0))
    for at, row in enumerate(rows):
        for column, text in enumerate(row):
            if text:
                table.cell(at, column).text = text
    document.save(path)


def merged_open_document(path, rows):
    def cell(text, row, column):
        if column == 0 and row in (2, 3):
            return "<t:covered-table-cell/>"
        return f'<t:table-cell t:number-rows-spanned="{3 if text == "Tea" else 1}">{text}</t:table-cell>'

    body = "".join(
        f"<t:table-row>{''.join(cell(text, at, column) for column, text in enumerate(row))}</t:table-row>"
        for at, row in enumerate(rows)
    )
    archive(path, {"content.xml": f'<t:all xmlns:t="t"><t:body><t:table>{body}</t:table></t:body></t:all>'})


def merged_pdf(path, rows):
    table_pdf(path, rows[1:], [*RULES, ("SPAN", (0, 1), (0, 3))])


@pytest.mark.parametrize(
    ("name", "write"), [("a.docx", merged_word), ("a.odt", merged_open_document), ("a.pdf", merged_pdf)]
)
def test_a_label_that_is_merged_down_stands_in_each_row(run, tmp_path, name, write):
    write(tmp_path / name, [HEADER, ["Tea", "A", "4"], ["", "B", "5"], ["", "C", "6"], ["", "D", "7"]])
    table = only_table(run("extract_tables", path=str(tmp_path / name)))
    assert table["rows"] == [["Tea", "A", 4], ["Tea", "B", 5], ["Tea", "C", 6], ["", "D", 7]]
    assert name == "a.pdf" or "Tea | B | 5\nTea | C | 6\n" in read_pages(tmp_path / name)[0]


def test_a_cell_may_span_a_row_that_is_short(run, tmp_path):
    rows = "<tr><th>Item<th>Code<th>Cost<tr><td>Tea<td>A<td rowspan=3>low<tr><td>Rum<tr><td>Gin<td>C"
    table = only_table(run("extract_tables", path=text_file(tmp_path / "a.html", f"<table>{rows}</table>")))
    assert table["rows"][-1] == ["Gin", "C", "low"]


def test_an_amount_that_spans_rows_stands_once(run, tmp_path):
    rows = "<tr><th>Item<th>Code<th>Cost<tr><td rowspan=2>2024<td>A<td rowspan=2>15<tr><td>B"
    table = only_table(run("extract_tables", path=text_file(tmp_path / "a.html", f"<table>{rows}</table>")))
    assert [row[0] for row in table["rows"]] == [2024, 2024]
    assert sum(row[2] or 0 for row in table["rows"]) == 15


def test_a_table_is_found_among_pages_of_prose_and_in_fake_bold(run, tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    canvas.drawString(60, 700, "The costs are on the next page.")
    canvas.showPage()
    for row, cells in enumerate([HEADER, *ROWS]):
        for column, text in enumerate(cells):
            for shift in (0, 0.4) if cells is HEADER else (0,):
                canvas.drawString(60 + 150 * column + shift, 700 - 16 * row, text)
    canvas.save()
    table = only_table(run("extract_tables", path=str(tmp_path / "a.pdf")))
    assert (table["rows"], table["pages"]) == (TYPED, [2])


def test_a_missing_path(run):
    assert run("extract_tables").error["field"] == "path"


def test_prose_and_damage_are_refused(run, tmp_path):
    assert run("extract_tables", path=prose_pdf(tmp_path / "a.pdf", [filler(1)])).error["code"] == "no_tables"
    assert (
        run("extract_tables", path=text_file(tmp_path / "b.pdf", "%PDF-1.4")).error["code"] == "damaged_file"
    )
