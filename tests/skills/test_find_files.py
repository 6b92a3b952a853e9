import os
from pathlib import Path

import pytest

from tests.support.documents import prose_pdf, text_file


@pytest.fixture
def folder(core, tmp_path):
    text_file(tmp_path / "work" / "old" / "Invoices_2020.txt", "Paid in full.")
    os.utime(tmp_path / "work" / "old" / "Invoices_2020.txt", (0, 1_590_000_000))
    text_file(tmp_path / "work" / "报价单.md", "The price list.")
    prose_pdf(tmp_path / "work" / "invoice.pdf", ["Cover.", "We thank you. The Lisbon offices have moved."])
    text_file(tmp_path / "elsewhere" / "invoice.txt", "The Lisbon office.")
    core.library.add(tmp_path / "work")


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        ({"name": "invoices"}, ["invoice.pdf", "Invoices_2020.txt"]),
        ({"name": "报价"}, ["报价单.md"]),
        ({"name": "*.TXT"}, ["Invoices_2020.txt"]),
        ({"type": "text", "order": "oldest"}, ["Invoices_2020.txt", "报价单.md"]),
        ({"name": "invoice", "when": "2020"}, ["Invoices_2020.txt"]),
        ({"name": "tax"}, []),
    ],
)
def test_by_name_type_and_date(run, folder, arguments, names):
    assert [Path(file["path"]).name for file in run("find_files", **arguments).data["files"]] == names


def test_by_content_with_its_page_and_the_files_that_could_not_be_searched(run, folder, tmp_path):
    text_file(tmp_path / "work" / "cut.pdf", "%PDF-1.4")
    data = run("find_files", content="lisbon office").data
    assert [(file["page"], file["snippet"]) for file in data["files"]] == [
        (2, "The Lisbon offices have moved.")
    ]
    assert data["unread"] == ["cut.pdf"]


def test_when_no_name_holds_all_the_words_the_text_may_hold_the_rest(run, folder, tmp_path):
    def found(name):
        return {Path(file["path"]).name for file in run("find_files", name=name).data["files"]}

    text_file(tmp_path / "work" / "report.txt", "The bridges need paint.")
    text_file(tmp_path / "work" / "sales report.txt", "Sales are up.")
    text_file(tmp_path / "work" / "club.txt", "We play bridge on Fridays.")
    text_file(tmp_path / "work" / "报告.txt", "这座桥梁需要维修。")
    assert (found("the bridge report"), found("桥梁报告")) == ({"report.txt"}, {"报告.txt"})
    text_file(tmp_path / "work" / "bridge_report.txt", "Nothing yet.")
    assert found("bridge report") == {"bridge_report.txt"}


def test_with_no_folder_it_asks_for_one(run):
    assert run("find_files", name="invoice").error["field"] == "folder"


def test_a_bad_date_and_a_folder_that_was_not_granted(run, folder, tmp_path_factory):
    assert run("find_files", when="blorp").error["field"] == "when"
    assert run("find_files", folder=str(tmp_path_factory.mktemp("other"))).status == "denied"
