import io

import pytest
from reportlab.pdfgen.canvas import Canvas

from skills.fetch_webpage.encoding import decode_page
from tests.support.web import Reply, page, redirect, serving

STORY = (
    "The harbour reopened on Tuesday after three weeks of dredging, and the first ferry left at dawn. " * 4
)
CHINESE = "港口在疏浚三周之后于星期二重新开放，第一班渡轮在黎明时分出发。"


def test_a_page_gives_its_title_and_article(run):
    with serving({"/old": redirect("/new"), "/new": page("Harbour reopens", STORY)}) as server:
        data = run("fetch_webpage", url=server.url + "/old").data
    assert (data["title"], data["url"]) == ("Harbour reopens", server.url + "/new")
    assert STORY.strip() in data["text"]
    assert "Sign in" not in data["text"]


def test_a_pdf_is_read_as_a_document_whatever_it_is_labelled(run):
    canvas = Canvas(pdf := io.BytesIO())
    for text in ("The first page", "The second page"):
        canvas.drawString(72, 720, text)
        canvas.showPage()
    canvas.save()
    with serving({"/get": pdf.getvalue()}) as server:
        data = run("fetch_webpage", url=server.url + "/get").data
    assert [(one["number"], one["text"].strip()) for one in data["pages"]][1] == (2, "The second page")


@pytest.mark.parametrize(
    ("text", "encoding", "header", "markup"),
    [
        (CHINESE + "镕", "gbk", None, "gb2312"),
        (CHINESE, "gbk", "iso-8859-1", "gbk"),
        (CHINESE * 5, "gbk", "utf-8", "utf-8"),
        (CHINESE, "utf-8", "gbk", "no-such-encoding"),
        (CHINESE, "utf-16", None, ""),
        ("港は火曜日に再開した。", "iso-2022-jp", "iso-2022-jp", ""),
        ("Гавань открылась", "koi8-r", "koi8-r", ""),
        ("“Grüße” – 5 €", "cp1252", "iso-8859-1", ""),
    ],
)
def test_other_encodings_are_read(text, encoding, header, markup):
    assert text in decode_page(f'<html><meta charset="{markup}"><p>{text}</p>'.encode(encoding), header)


def test_one_broken_character_does_not_garble_the_page():
    assert CHINESE in decode_page(CHINESE.encode() + "港".encode()[:2] + b"...", "utf-8")


def test_the_address_is_required(run):
    assert run("fetch_webpage").error["field"] == "url"


def test_what_cannot_be_read_is_explained(run):
    with serving(
        {"/app": "<html><body><script>start()</script></body></html>", "/no": Reply(status=403)}
    ) as server:
        assert run("fetch_webpage", url=server.url + "/app").error["code"] == "no_text"
        assert "403" in run("fetch_webpage", url=server.url + "/no").error["message"]
    assert run("fetch_webpage", url="mailto:ann@example.com").error["code"] == "invalid_url"
