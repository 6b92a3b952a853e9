import warnings
from pathlib import Path

import openpyxl
import pytest
from PIL import Image
from reportlab.platypus import SimpleDocTemplate, Table

from deskhand.assistant.assistant import Assistant
from deskhand.events import Frontend
from deskhand.sdk import SkillError
from skills.plot_table import executor
from tests.support.tables import context, is_right, make


@pytest.fixture
def plot(tmp_path):
    def call(table, question="", **more):
        path = make(table, tmp_path) if isinstance(table, str) else table
        return executor.run({"path": str(path), "question": question, **more}, context(tmp_path, question))

    return call


@pytest.mark.parametrize(
    ("table", "question", "kind", "sql"),
    [
        ("orders", "chart this", "line", 'select sum(Amount) from t group by month("Order Date")'),
        ("orders", "pie of revenue by product", "pie", "select Product, sum(Amount) from t group by 1"),
        (
            "orders",
            "plot orders by region and status\nmake it bars",
            "bar",
            "select Region, Status, count(*) from t group by all",
        ),
        (
            "staff",
            "chart the top 3 by salary",
            "bar",
            "select Name, annual_salary from t order by 2 desc limit 3",
        ),
        ("staff", "scatter salary against age", "scatter", "select Age, annual_salary from t"),
        ("成绩表", "数学成绩分布", "histogram", "select 数学 // 5 * 5, count(*) from t group by 1"),
    ],
)
def test_the_request_and_the_table_decide_what_is_drawn(plot, tmp_path, table, question, kind, sql):
    data = plot(table, question)
    assert data["kind"] == kind
    assert is_right(data["points"], tmp_path / f"{table}.csv", sql)


def test_a_label_that_is_written_once_gets_its_whole_group(plot, tmp_path):
    (path := tmp_path / "pivot.csv").write_text("region,item,amount\nNorth,Ax,1\n,Bx,2\nSouth,Ax,4\n,Bx,8\n")
    assert plot(path, "amount by region")["points"] == [["South", 12], ["North", 3]]


def test_chinese_labels_have_their_glyphs_and_dollars_are_no_formula(plot):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        data = plot("销售明细", "各地区占比来个饼图，标题写$销售^$")
    assert (data["title"], data["kind"], data["notes"]) == ("$销售^$", "pie", [])


def test_too_many_bars_are_cut_with_a_note(plot, tmp_path):
    (path := tmp_path / "a.csv").write_text("shop,amount\n" + "".join(f"shop {n},{n}\n" for n in range(40)))
    assert plot(path, x="Shop", y="amount", kind="bar")["notes"] == ["Only the largest 30 of 40 are drawn."]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"question": "pie of amount by description"}, "above and below zero"),
        ({"question": "chart amount in 1999"}, "no row fits"),
        ({"question": "chart amount for Atlantis"}, "cannot find “Atlantis”"),
        ({"y": "Description"}, "cannot find"),
    ],
)
def test_what_cannot_be_drawn_says_why(plot, arguments, reason):
    with pytest.raises(SkillError, match=reason):
        plot("bank", **arguments)


def test_a_missing_and_an_empty_file(run, tmp_path):
    (tmp_path / "empty.csv").touch()
    assert run("plot_table").error["field"] == "path"
    assert run("plot_table", path=str(tmp_path / "empty.csv")).error["code"] == "empty_file"


@pytest.mark.model
def test_a_pdfs_table_to_xlsx_then_a_sum_for_one_category_then_a_chart(core, tmp_path):
    rows = [
        ["Category", "Amount"],
        ["Food", "1,200.50"],
        ["Travel", "80.00"],
        ["Food", "19.25"],
        ["Total", "1,299.75"],
    ]
    pdf = tmp_path / "spending.pdf"
    SimpleDocTemplate(str(pdf)).build([Table(rows, style=[("GRID", (0, 0), (-1, -1), 0.5, "black")])])
    assistant, chat = Assistant(core), core.chats.create()

    def say(text, *attachments):
        [call] = assistant.ask(text, attachments, chat, Frontend()).calls
        assert call.status == "ok", call.envelope
        return call.data

    workbook = say("extract the table from this to Excel", pdf)["files"][0]["path"]
    assert openpyxl.load_workbook(workbook).active["B2"].value == 1200.5
    assert say("what is the total amount for food in that table?")["rows"] == [[1219.75]]
    chart = say("make a bar chart of amount by category")
    assert chart["points"] == [["Food", 1219.75], ["Travel", 80]]
    with Image.open(Path(chart["files"][0]["path"])) as picture:
        assert (18, 128, 106) in {colour for _, colour in picture.convert("RGB").getcolors(10**6)}
