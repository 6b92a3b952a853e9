from decimal import Decimal

import duckdb
import pytest
import xlsxwriter

from deskhand.sdk import SkillError
from skills.query_table import executor
from tests.support.tables import QUESTIONS, context, is_right, make


@pytest.fixture
def ask(tmp_path):
    def call(table, question="", generate=None, **more):
        path = make(table, tmp_path) if isinstance(table, str) else table
        return executor.run(
            {"path": str(path), "question": question, **more}, context(tmp_path, question, generate)
        )

    return call


@pytest.fixture
def refusal(ask):
    def call(*arguments, **more):
        with pytest.raises(SkillError) as raised:
            ask(*arguments, **more)
        return raised.value

    return call


def picking(ending, synonyms=()):
    """A model that picks the query with this ending, and knows these synonyms."""
    return lambda prompt, schema, **_: (
        next(q for q in schema["enum"] if q.endswith(ending)) if "enum" in schema else synonyms
    )


@pytest.mark.parametrize("table", [name for name in QUESTIONS if "plain" in QUESTIONS[name]])
def test_code_alone_answers_plain_questions_or_refuses(ask, table, tmp_path):
    path, faults = make(table, tmp_path), {}
    for question, sql in QUESTIONS[table]["plain"].items():
        try:
            data = ask(path, question)
            faults |= {} if sql and is_right(data["rows"], path, sql) else {question: data["query"]}
        except SkillError as error:
            faults |= {question: error.message} if sql else {}
    assert faults == {}


def test_how_many_rows(run, tmp_path):
    path = tmp_path / "list.csv"
    path.write_text("name,note\n" + "".join(f'p{n},"two\nlines"\n' for n in range(159)) + "\n")
    data = run("query_table", path=str(path), question="how many rows?").data
    assert (data["rows"], data["answer"]) == ([[159]], "Number of rows: **159**")
    assert data["query"].startswith("SELECT count(*)")


def test_a_million_rows_add_up_to_the_cent(run, tmp_path):
    path = tmp_path / "large.csv"
    amount = "(i * 7919 % 100000000 * 0.01)::DECIMAL(12, 2)"
    rows = f"SELECT ['a', 'b'][i % 2 + 1] AS kind, {amount} AS amount FROM range(1000000) t(i)"
    duckdb.sql(rows).write_csv(str(path))
    data = run("query_table", path=str(path), question="count and total amount for kind b").data
    total = Decimal(sum(n * 7919 % 100_000_000 for n in range(1, 10**6, 2))) / 100
    assert [Decimal(str(cell)) for cell in data["rows"][0]] == [500_000, total]


def test_the_answer_says_what_was_worked_out(ask):
    assert (
        ask("bank", "how much did I spend on uber")["answer"]
        == "Total Amount (Description = …uber…; Amount < 0): **24.00**"
    )
    assert (
        ask("成绩表", "各班人数")["answer"]
        == "各班级的行数:\n\n| 班级 | 行数 |\n| --- | --- |\n| 一班 | 4 |\n| 二班 | 4 |"
    )
    assert ask("orders", "total amount in 2019")["answer"].endswith("no row fits.")


def test_a_month_without_a_year_is_found_in_the_data(ask, tmp_path):
    (path := tmp_path / "old.csv").write_text("date,amount\n2019-08-03,5\n2019-09-01,7\n2020-08-31 23:59,1\n")
    assert ask(path, "total in August")["rows"] == [[6]]
    assert ask(path, "total in August 2020")["rows"] == [[1]]
    assert ask(path, "total in August and September 2019")["rows"] == [[12]]


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("item,amount\nA,10\nB,20\nTotal sales,30\n", 30),
        ("item,amount\nA,10\nB,20\nTotal,30\nAverage,15\n", 30),
        ("item,amount\nA,10\nB,20\nSubtotal,30\nTax,3\nTotal due,33\n", 33),
        ("no,item,amount\n1,A,10\n2,B,20\n3,Total,30\n", 30),
        ("no,shop,amount\n1,A,10\n2,B,20\n3,Total Wine,25\n", 55),
    ],
)
def test_a_row_whose_figures_sum_up_the_others_is_left_out(ask, tmp_path, text, total):
    (path := tmp_path / "bill.csv").write_text(text)
    assert ask(path, "total amount")["rows"] == [[total]]


@pytest.mark.parametrize(
    "text", ["month,sales\nJan,1\nFeb,2\nMar,4\n", "item,Jan,Feb,Mar\nAx,1,2,4\nBx,1,2,4\n"]
)
def test_a_range_of_labels_is_not_taken_for_its_two_ends(refusal, tmp_path, text):
    (path := tmp_path / "year.csv").write_text(text)
    assert "name each one" in refusal(path, "total from Jan to Mar").message


def test_a_statement_with_a_column_for_each_side(ask, tmp_path):
    (path := tmp_path / "bank.csv").write_text("payee,debit,credit\nTesco,10,\nAcme,,2000\nRent,900,0\n")
    assert ask(path, "how much did I spend")["rows"] == [[910]]
    assert ask(path, "how much did I pay")["rows"] == [[910, 2000]]
    assert ask(path, "how much at Tesco")["rows"] == [[10, None]]
    assert ask(path, "how many debits")["rows"] == [[2]]
    assert ask(path, "how many have a credit")["rows"] == [[1]]


def test_the_model_cannot_drop_a_numbers_suffix(refusal):
    assert "“m”" in refusal("orders", "how many orders over 1m", picking(";")).message


def test_currencies_are_not_added_together(ask, refusal, tmp_path):
    (path := tmp_path / "trip.csv").write_text("item,amount,currency\nAx,10,USD\nBx,2000,JPY\nAx,5,USD\n")
    assert ask(path, "total amount")["rows"] == [["JPY", 2000], ["USD", 15]]
    assert ask(path, "total amount for Ax")["rows"] == [[15]]
    assert "JPY, USD" in refusal(path, "which item has the highest total amount").message


@pytest.mark.model
def test_the_model_places_a_word_that_is_not_in_the_table(run, tmp_path):
    path = make("staff", tmp_path)
    data = run("query_table", path=str(path), question="average remuneration in HR", meaning="yes").data
    assert is_right(data["rows"], path, "select avg(annual_salary) from t where Department = 'HR'")


def test_a_value_that_the_model_picks_is_named(ask):
    data = ask("orders", "how many orders are outstanding", picking("Status = 'Pending'", ["pending"]))
    assert "\"Status\" = 'Pending'" in data["query"]
    assert data["notes"] == ["I took “outstanding” to mean Status = Pending."]


@pytest.mark.parametrize(
    ("question", "ending"),
    [
        ("total amount for Atlantis", "Region = 'North'"),
        ("total amount for Atlantis", ";"),
        ("total amount for furniture", "Product = 'Office Chair'"),
        ("how many urgent orders", ";"),
        ("how many orders were returned", ";"),
        ("average margin", "avg(Amount)"),
        ("average fee", "avg(Amount)"),
        ("how many urgent orders", "Status = 'Pending'"),
    ],
)
def test_the_model_alone_cannot_drop_a_word_or_stretch_one(refusal, question, ending):
    assert refusal("orders", question, picking(ending)).field in ("meaning", "question")


def test_a_guessed_column_needs_a_synonym_or_the_users_word(ask, refusal):
    question, model = "total amount by territory", picking("Region, ")
    assert ask("orders", question, picking("Region, ", ["zone", "regions"]))["columns"][0] == "Region"
    assert "Do you mean Region?" in refusal("orders", question, model).message
    assert ask("orders", question, model, meaning="yes")["columns"][0] == "Region"
    assert ask("orders", question, meaning="the customer")["columns"][0] == "Customer"


def test_the_users_answer_stands_in_for_the_unknown_word(ask, refusal):
    error = refusal("orders", "how many orders for Nord")
    assert (error.code, error.field, error.expected[0]) == ("missing_argument", "meaning", "North")
    assert "'North' OR" in ask("orders", "how many orders for Nord", meaning="North and East")["query"]
    assert "max(" in ask("orders", "how many orders for Nord", meaning="the highest amount")["query"]


def test_labels_and_names_stay_text_in_the_query(ask, tmp_path):
    (path := tmp_path / "odd.csv").write_text('"the ""shop""",select\nO\'Neil,2\nOther,5\n')
    assert ask(path, "total for O'Neil")["rows"] == [[2]]


@pytest.fixture
def workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "shop.xlsx") as book:
        sheets = {"Jan": [["item", "amount"], ["tea", 2]], "Feb": [["item", "amount"], ["tea", 30]]}
        for name, rows in (sheets | {"Staff": [["name", "age"], ["Mia", 40]]}).items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return tmp_path / "shop.xlsx"


def test_the_sheet_is_the_one_named_or_the_one_that_fits(ask, refusal, workbook):
    assert (
        ask(workbook, "total amount in Feb")["rows"]
        == ask(workbook, "total on the second sheet")["rows"]
        == [[30]]
    )
    assert ask(workbook, "average age")["notes"] == ["This is from the sheet Staff. The others are Jan, Feb."]
    assert refusal(workbook, "total amount").expected == ["Jan", "Feb"]
    assert ask(workbook, sql="SELECT Jan.amount + Feb.amount FROM Jan JOIN Feb USING (item)")["rows"] == [
        [32]
    ]


def test_sql_knows_the_table_as_data_and_by_the_files_name(ask):
    assert ask("stock", sql="SELECT count(*) FROM data JOIN stock USING (SKU);")["rows"] == [[6]]


def test_a_long_result_says_that_it_is_cut(ask):
    data = ask("stock", sql="SELECT * FROM data, range(20000)")
    assert (data["row_count"], len(data["rows"])) == (120_000, 50_000)
    assert data["notes"] == ["Only the first 50,000 rows are in this result."]


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM data",
        "SELECT 1; DROP TABLE data",
        "COPY data TO '{folder}/copy.csv'",
        "SELECT * FROM read_csv('{folder}/other.csv')",
        "SELECT * FROM '{folder}/other.csv'",
        "SELECT * FROM glob('{folder}/*')",
        "SELECT nothing FROM data",
        "SELEC",
    ],
)
def test_sql_can_only_read_the_given_file(refusal, tmp_path, sql):
    (tmp_path / "other.csv").write_text("a\n1\n")
    assert refusal("stock", sql=sql.format(folder=tmp_path)).field == "sql"
    assert not (tmp_path / "copy.csv").exists()


def test_a_faulty_cell_stops_only_what_computes_with_its_column(ask, refusal, tmp_path):
    (path := tmp_path / "a.csv").write_text("item,amount\na,9\nb,10\nc,about 3\n")
    assert ask(path, "how many rows")["rows"] == [[3]]
    for asked in (
        {"question": "total amount"},
        {"sql": "SELECT max(amount) FROM data"},
        {"sql": "SELECT sum(amount) FROM data"},
    ):
        assert "“about 3” in row 4" in refusal(path, **asked).message


def test_missing_arguments_and_a_damaged_file(run, tmp_path):
    (path := tmp_path / "cut.xlsx").write_bytes(b"PK\x03\x04 and no more")
    assert run("query_table", question="total").error["field"] == "path"
    assert run("query_table", path=str(path)).error["field"] == "question"
    assert run("query_table", path=str(path), question="total").error["code"] == "damaged_file"


@pytest.mark.parametrize(
    "question",
    [
        "customers who bought {}",
        "list customers with {}",
        "who bought {}",
        "how many customers bought {}",
        "how many people bought {}",
    ],
)
def test_those_with_two_values_are_not_those_with_either(ask, refusal, question):
    assert "all of Laptop, Monitor" in refusal("orders", question.format("laptops and monitors")).message
    assert "Customer" in str(ask("orders", question.format("laptops or monitors"))["columns"])


@pytest.mark.parametrize(
    "question",
    [
        "total of North and average of South",
        "North total, South average",
        "in 2024, highest amount in North and lowest amount in South",
        "how many in North and how many cancelled",
    ],
)
def test_figures_with_conditions_of_their_own_are_not_merged(refusal, question):
    assert "one at a time" in refusal("orders", question).message


def test_one_figure_for_two_values_is_split_only_if_it_is_asked_twice(ask):
    assert ask("orders", "total of North and total of South")["row_count"] == 2
    assert ask("orders", "total for North and South combined")["row_count"] == 1
    assert ask("orders", "total and average for North and South")["row_count"] == 1


def test_a_rough_range_is_no_threshold(ask, refusal, tmp_path):
    (path := tmp_path / "账.csv").write_text("地区,金额\n华东,2500\n华南,30000\n", "utf-8")
    assert refusal(path, "金额大于两三千的有多少条").code == "not_understood"
    assert ask(path, "金额大于两千的有多少条")["rows"] == [[2]]


PIVOTS = {
    "tabular": "region,item,amount\nNorth,Ax,1\n,Bx,2\nSouth,Ax,4\n,Bx,8\n",
    "numbered": "no,region,item,amount\n1,North,Ax,1\n2,,Bx,2\n3,South,Ax,4\n4,,Bx,8\n",
    "subtotals": "region,item,amount\nNorth,Ax,1\n,Bx,2\nNorth Total,,3\n"
    "South,Ax,4\n,Bx,8\nSouth Total,,12\nGrand Total,,15\n",
    "bare subtotals": "region,item,amount\nNorth,Ax,1\n,Bx,2\n,,3\nSouth,Ax,4\n,Bx,8\n,,12\n",
    "outline": "region,item,amount\nNorth,,3\n,Ax,1\n,Bx,2\nSouth,,12\n,Ax,4\n,Bx,8\n",
    "headings": "region,item,amount\nNorth,,\n,Ax,1\n,Bx,2\nSouth,,\n,Ax,4\n,Bx,8\n",
    "nested": "year,region,item,amount\n2023,North,Ax,1\n,,Bx,1\n,South,Ax,4\n"
    "2024,South,Ax,4\n,,Bx,4\n,North,Ax,1\n",
}


@pytest.mark.parametrize("form", PIVOTS)
def test_a_label_that_is_written_once_counts_for_its_group(ask, tmp_path, form):
    (path := tmp_path / "report.csv").write_text(PIVOTS[form])
    assert ask(path, "total amount for North")["rows"] == [[3]]
    assert ask(path, "total amount by region")["rows"] == [["South", 12], ["North", 3]]
    assert ask(path, sql="SELECT sum(amount) FROM data WHERE region = 'South'")["rows"] == [[12]]


@pytest.mark.parametrize(
    ("rows", "north", "whole"),
    [
        ("North,3\nAx,1\nBx,2\nSouth,12\nAx,4\nBx,8\n", 3, 15),
        ("North,300\nAx,100\nBx,200\nSouth,50\nCx,50\nGrand Total,350\n", 300, 350),
        ("North,130.5\nAx,131.75\nBx,-1.25\nCx,0\nSouth,97\nDx,90\nEx,7\n", 130.5, 227.5),
        ("Old,7\nNorth,3\nAx,1\nBx,2\nSouth,4\nAx,4\nNew,9\nNorth,9\nAx,4\nBx,5\n", 12, 16),
    ],
)
def test_groups_and_items_in_one_column_are_counted_once(ask, tmp_path, rows, north, whole):
    (path := tmp_path / "pivot.csv").write_text(f"Row Labels,Sum of amount\n{rows}")
    assert ask(path, "total amount")["rows"] == [[whole]]
    assert ask(path, "total amount for North")["rows"] == [[north]]


@pytest.mark.parametrize("total", ["", "Total,14\n"])
def test_rows_that_add_up_by_chance_are_no_groups(ask, tmp_path, total):
    (path := tmp_path / "votes.csv").write_text(f"name,votes\nAnn,2\nBob,1\nCy,1\nDi,5\nEd,5\n{total}")
    assert ask(path, "total votes")["rows"] == [[14]]


def test_round_figures_that_may_be_subtotals_are_asked_about(ask, refusal, tmp_path):
    rows = "Housing,1500\nRent,1200\nPower,300\nFood,600\nGroceries,400\nDining,200\n"
    (path := tmp_path / "budget.csv").write_text(f"item,amount\n{rows}")
    assert refusal(path, "total amount").expected == ["as groups", "as plain rows"]
    assert ask(path, "total amount", meaning="as groups")["rows"] == [[2100]]
    assert ask(path, "total amount", meaning="as plain rows")["rows"] == [[4200]]


def test_empty_cells_that_may_belong_to_the_label_above_are_asked_about(ask, refusal, tmp_path):
    (path := tmp_path / "report.csv").write_text("item,region,amount\nAx,North,1\nBx,,2\nCx,South,4\n")
    for asked in (
        {"question": "total amount for North"},
        {"question": "total amount by region"},
        {"sql": "SELECT region, sum(amount) FROM data GROUP BY 1"},
    ):
        assert refusal(path, **asked).expected == ["fill down", "leave empty"]
    assert ask(path, "total amount for North", meaning="Fill down")["rows"] == [[3]]
    assert ask(path, "total amount for North", meaning="leave empty")["rows"] == [[1]]
    both = refusal(path, "total amount for Nord", meaning="North").example
    assert ask(path, "total amount for Nord", meaning=both)["rows"] == [[3]]
    assert ask(path, "total amount for South")["rows"] == [[4]]
    assert ask(path, "how many rows have no region")["rows"] == [[1]]


def test_amounts_are_never_filled_down(ask, tmp_path):
    (path := tmp_path / "bank.csv").write_text("debit,payee,credit\n10,Ax,\n,Bx,5\n30,Cx,\n,Dx,7\n")
    assert ask(path, "total debit")["rows"] == [[40]]


def test_a_statements_salary_is_some_of_its_rows(ask, tmp_path):
    (path := tmp_path / "bank.csv").write_text("payee,amount\nACME SALARY,2000\nTesco,-30\nAldi,-20\n")
    assert ask(path, "how much salary did I get")["rows"] == [[2000]]
