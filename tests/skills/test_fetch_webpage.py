import io

import pytest
from reportlab.pdfgen.canvas import Canvas

from deskhand.sdk.http import Response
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


def decoded(folder, body, charset):
    (folder / "body").write_bytes(body)
    kind = "text/html" + (f"; charset={charset}" if charset else "")
    return Response(200, "OK", {"content-type": kind}, "", folder / "body").text


@pytest.mark.parametrize(
    ("text", "encoding", "header", "markup"),
    [
        (CHINESE + "镕", "gbk", None, "gb2312"),
        (CHINESE, "gbk", "gbk", "utf-8"),
        (CHINESE, "gbk", None, ""),
        (CHINESE, "utf-8", "gbk", "no-such-encoding"),
        (CHINESE, "utf-8", None, "iso-8859-1"),
        (CHINESE, "utf-16", None, ""),
        ("港は火曜日に再開した。", "iso-2022-jp", "iso-2022-jp", ""),
        ("港は火曜日に再開した。", "shift_jis", None, ""),
        ("Гавань открылась", "koi8-r", "koi8-r", ""),
        ("“Grüße” – 5 €", "cp1252", "iso-8859-1", ""),
    ],
)
def test_other_encodings_are_read(tmp_path, text, encoding, header, markup):
    assert text in decoded(tmp_path, f'<html><meta charset="{markup}"><p>{text}</p>'.encode(encoding), header)


def test_one_broken_character_does_not_garble_the_page(tmp_path):
    assert CHINESE in decoded(tmp_path, CHINESE.encode() + "港".encode()[:2] + b"...", "utf-8")


def test_an_article_in_gbk(run):
    reply = Reply(page("港口", CHINESE * 9).encode("gbk"), headers={"Content-Type": "text/html; charset=GBK"})
    with serving({"/": reply}) as server:
        data = run("fetch_webpage", url=server.url).data
    assert (data["title"], data["text"]) == ("港口", CHINESE * 9)


def test_the_address_is_required(run):
    assert run("fetch_webpage").error["field"] == "url"


def test_what_cannot_be_read_is_explained(run):
    with serving(
        {"/app": "<html><body><script>start()</script></body></html>", "/no": Reply(status=403)}
    ) as server:
        assert run("fetch_webpage", url=server.url + "/app").error["code"] == "no_text"
        assert "403" in run("fetch_webpage", url=server.url + "/no").error["message"]
    assert run("fetch_webpage", url="mailto:ann@example.com").error["code"] == "invalid_url"
