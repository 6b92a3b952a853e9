from types import SimpleNamespace

import pytest

from skills.extract_fields import executor

LETTER = """Write to ana.li@example.org or call +44 20 7946 0958, (212) 555-0134 or 13812345678.
We met on 3 March 2025 and again 2025-04-01; 合同于2025年5月6日签订，金额12,000元。
It may cost $1,250.50, or 980,00 €. See https://example.org/terms."""


def test_parsers_need_no_model(run):
    data = run(
        "extract_fields", texts=[LETTER], fields=["emails and phone numbers", "dates", "金额", "links"]
    ).data
    assert [value for _, value in data["rows"]] == [
        *["ana.li@example.org", "+44 20 7946 0958", "(212) 555-0134", "13812345678"],
        *["3 March 2025", "2025-04-01", "2025年5月6日", "12,000元", "$1,250.50", "980,00 €"],
        "https://example.org/terms",
    ]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("amounts", "₹1,23,456.00"),
        ("amounts", "$3B"),
        ("emails", "jörg@example.de"),
        ("links", "https://example.org/Köln?tag[]=1"),
        ("name", "Dr. Ann Lee"),
        ("address", "12 St. John Street"),
        ("company", "J. P. Smith"),
    ],
)
def test_a_value_is_not_cut_short(field, value):
    ctx = SimpleNamespace(context={"timezone": "UTC"}, progress=lambda *_: None)
    data = executor.run({"texts": [f"{field}: {value}. Thank you."], "fields": [field]}, ctx)
    assert data["rows"] == [[value]]


def test_many_files_give_one_table(run, tmp_path):
    for number in (1, 2):
        text = "Invoice no.: A-{0}\nDate: 2025-01-0{0}\nDue date: 2025-02-0{0}\nSubtotal $9\nTotal: ${0}0"
        (tmp_path / f"{number}.txt").write_text(text.format(number))
    files = [str(tmp_path / "1.txt"), str(tmp_path / "2.txt")]
    data = run("extract_fields", texts=files, fields=["invoice number", "due date", "total", "email"]).data
    assert data["rows"] == [
        ["1.txt", "A-1", "2025-02-01", "$10", None],
        ["2.txt", "A-2", "2025-02-02", "$20", None],
    ]
    assert data["missing"] == ["email"]


def test_what_the_model_makes_up_is_dropped():
    answer = {"vendor": "northwind  paper", "buyer": "Acme"}
    ctx = SimpleNamespace(
        context={"timezone": "UTC"}, progress=lambda *_: None, generate=lambda *_, **__: answer
    )
    data = executor.run({"texts": ["Sold by Northwind Paper."], "fields": ["vendor", "buyer"]}, ctx)
    assert (data["rows"], data["missing"]) == ([["vendor", "Northwind Paper"]], ["buyer"])


@pytest.mark.model
def test_the_model_finds_a_field_without_a_label(run):
    data = run(
        "extract_fields", texts=["The meeting takes place in the city of Lisbon."], fields=["city"]
    ).data
    assert data["rows"] == [["Lisbon"]]


def test_missing_and_bad_fields(run):
    assert run("extract_fields", texts=[LETTER]).error["field"] == "fields"
    assert run("extract_fields", texts=[LETTER], fields=[]).status == "error"


def test_an_amount_keeps_all_of_its_decimals(run):
    assert run("extract_fields", texts=["NAV $1,234.5678"], fields=["amounts"]).data["rows"] == [
        ["$1,234.5678"]
    ]
