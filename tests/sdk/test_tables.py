from datetime import date
from decimal import Decimal

import openpyxl
import pytest

from deskhand.sdk import SkillError, tables
from deskhand.sdk.tables.layout import find_layout
from deskhand.sdk.tables.loading import connect, load
from deskhand.sdk.tables.sources import sources

CLEAN = """Date,Name,Amount
2024-01-15,Zoë Müller,1234.50
2024-02-03,José García,-8.25
2024-03-20,Zoë Müller,40
"""
ROWS = [
    (date(2024, 1, 15), "Zoë Müller", Decimal("1234.5")),
    (date(2024, 2, 3), "José García", Decimal("-8.25")),
    (date(2024, 3, 20), "Zoë Müller", 40),
]
HEADER, BODY = CLEAN.split("\n", 1)
SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";")
    .replace("1234.50", "1.234,50")
    .replace("8.25", "8,25"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "a byte-order mark and a sep line": ("sep=|\n" + CLEAN.replace(",", "|")).encode("utf-8-sig"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "a title": f"Spending, first quarter\nExported: 2024-04-01\n\n{CLEAN}",
    "a row of units": f"{HEADER}\n,,EUR\n{BODY}",
    "a total and a footnote": f"{CLEAN}Total,,1266.25\n\nSource: the bank\n",
    "a total without a label": f"{CLEAN},,1266.25\n",
    "a repeated header and empty rows": CLEAN.replace("2024-02", f",,\n\n{HEADER}\n2024-02"),
    "spaces and another letter case": CLEAN.replace(",", ", ").replace("Zoë Müller, 40", "ZOË MÜLLER , 40"),
    "accounting": CLEAN.replace("1234.50", '"$1,234.50"')
    .replace("-8.25", "($8.25)")
    .replace("40\n", "４０\n"),
    "day first": CLEAN.replace("2024-01-15", "15/01/2024").replace("2024-02-03", "03/02/2024"),
    "dates in words": CLEAN.replace("2024-01-15", '"Jan 15, 2024"').replace("2024-02-03", "2024年2月3日"),
}


@pytest.fixture
def loaded(tmp_path):
    def call(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        [source], db = sources(path, mark_numbers=True), connect(tmp_path)
        table = load(db, "data", source, find_layout(source), tmp_path, **options)
        return table, db.sql("FROM data").fetchall()

    return call


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_rows(loaded, way):
    table, rows = loaded(SAVED[way])
    assert ([column.name for column in table.columns], rows) == (["Date", "Name", "Amount"], ROWS)


def test_gbk_with_a_title_and_a_total(loaded):
    table, rows = loaded(
        "一月工资表\n姓名,部门,工资\n张三,销售部,5000\n李四,技术部,7000\n合计,,12000\n".encode("gbk")
    )
    assert (rows, table.left_out) == ([("张三", "销售部", 5000), ("李四", "技术部", 7000)], {5: "合计"})


def test_a_workbook_with_a_title_merged_labels_and_a_total(loaded, tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Report"],
        [],
        ["Team", "Day", "Rate"],
        ["A", date(2024, 1, 2), 1.234],
        [None, date(2024, 1, 3), 0.1 + 0.2],
        ["Total", None, 1.534],
    ):
        book.active.append(row)
    book.active.merge_cells("A4:A5")
    book.save(tmp_path / "book.xlsx")
    _, rows = loaded((tmp_path / "book.xlsx").read_bytes())
    assert rows == [("A", date(2024, 1, 2), Decimal("1.234")), ("A", date(2024, 1, 3), Decimal("0.3"))]


def test_codes_and_a_company_called_total_are_data(loaded):
    assert loaded("Firm,Zip,Litres\nTotal,01234,5\nShell,90210,7\n")[1] == [
        ("Total", "01234", 5),
        ("Shell", "90210", 7),
    ]


@pytest.mark.parametrize(
    ("content", "option", "value"),
    [
        ("a;b\nx;1.234\ny;2.500\n", {"decimal": "comma"}, 1234),
        ("a,b\nx,01/02/2024\ny,03/04/2024\n", {"date_order": "day first"}, date(2024, 2, 1)),
    ],
)
def test_what_reads_two_ways_is_asked_about(loaded, content, option, value):
    assert loaded(content)[0].columns[1].problem.field in option
    assert loaded(content, **option)[1][0][1] == value


def test_mixed_currencies_are_not_added_up(loaded):
    assert "“€7” in row 4" in loaded("a,b\nx,$5\ny,$6\nz,€7\n")[0].columns[1].problem.message


@pytest.mark.parametrize(
    ("content", "reason"),
    [("a,b\nx,1\ny,2\nSmith, Ann,3\nz,4\n", "Row 4 has 3 cells"), ('a,b\nx,1\n"y,2\nz,3\n', "never closed")],
)
def test_a_broken_row_is_named(loaded, content, reason):
    with pytest.raises(SkillError, match=reason):
        loaded(content)


def test_a_cell_that_starts_like_a_formula_is_written_as_text(tmp_path):
    row = ["=1+1", "@SUM(A1)", "-5", -5]
    for suffix in ("csv", "xlsx"):
        tables.write(tmp_path / f"out.{suffix}", ["=a", "b", "c", "d"], [row])
    assert tables.read(tmp_path / "out.csv")[0].rows == [
        ["'=a", "b", "c", "d"],
        ["'=1+1", "'@SUM(A1)", "-5", "-5"],
    ]
    header, cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows
    assert [cell.value for cell in cells] == row
    assert "f" not in {cell.data_type for cell in (*header, *cells)}


def test_columns_of_nothing_but_numbers_become_numbers():
    rows = [["1.234,50", "007", "5%"], ["2,5", "8", "n/a"]]
    assert tables.typed(["a", "b", "c"], rows) == [[1234.5, "007", "5%"], [2.5, "8", "n/a"]]
