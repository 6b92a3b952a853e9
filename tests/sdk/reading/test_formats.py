from email.message import EmailMessage

import docx
import openpyxl
import pptx
import pytest
from PIL import Image

from deskhand.sdk import SkillError
from deskhand.sdk.reading import faults, formats, images, office, read_pages
from deskhand.sdk.reading.selection import select_pages
from tests.support.documents import archive, prose_pdf

ODF = "urn:oasis:names:tc:opendocument:xmlns"


def refusal(path):
    with pytest.raises(SkillError) as raised:
        read_pages(path)
    assert path.name in raised.value.message
    return raised.value


def test_a_raised_number_does_not_run_into_the_one_before(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("10")
    paragraph.add_run("6").font.superscript = True
    paragraph.add_run(" on the 1")
    paragraph.add_run("st").font.superscript = True
    document.save(tmp_path / "a.docx")
    (tmp_path / "a.html").write_text("<p>10<sup>6</sup> on the 1<sup>st</sup>")
    assert read_pages(tmp_path / "a.docx") == read_pages(tmp_path / "a.html") == ["10^6 on the 1st"]


def test_word_keeps_tables_in_place_and_includes_the_header(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Harbour Trust"
    document.add_paragraph("Fees for ").add_run("2027").bold = True
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("Mooring", "40"), strict=True):
        cell.text = text
    document.add_paragraph("按月支付")
    document.save(tmp_path / "a.docx")
    assert read_pages(tmp_path / "a.docx") == ["Fees for 2027\n\nMooring | 40\n\n按月支付\n\nHarbour Trust"]


def test_each_slide_is_a_page_with_its_notes(tmp_path):
    deck = pptx.Presentation()
    for title in ("Plan", "Costs"):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = title
    slide.notes_slide.notes_text_frame.text = "Mention the pier."
    deck.save(tmp_path / "a.pptx")
    assert read_pages(tmp_path / "a.pptx") == ["Plan", "Costs\n\nMention the pier."]


def test_every_sheet_is_read_under_its_name(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Pier", 12.5])
    book.create_sheet("Boats").append(["Ferry", 3])
    book.save(tmp_path / "a.xlsx")
    assert read_pages(tmp_path / "a.xlsx") == ["Sheet\nPier | 12.5\n\nBoats\nFerry | 3"]


def test_open_document(tmp_path):
    content = (
        f'<o:document-content xmlns:o="{ODF}:office:1.0" xmlns:t="{ODF}:text:1.0"><o:body><o:text>'
        "<t:h>Minutes</t:h><t:p>All<t:s/><t:span>agreed</t:span>.</t:p></o:text></o:body></o:document-content>"
    )
    archive(tmp_path / "a.odt", {"content.xml": content})
    assert read_pages(tmp_path / "a.odt") == ["Minutes\n\nAll agreed."]


def test_a_book_is_read_in_the_order_of_its_spine(tmp_path):
    members = {
        "META-INF/container.xml": '<container><rootfile full-path="b/p.opf"/></container>',
        "b/p.opf": '<package><item id="x" href="a.html"/><item id="y" href="z%201.html"/>'
        '<itemref idref="y"/><itemref idref="x"/></package>',
        "b/a.html": "<p>Second</p>",
        "b/z 1.html": "<p>First</p>",
    }
    archive(tmp_path / "a.epub", members)
    assert read_pages(tmp_path / "a.epub") == ["First\n\nSecond"]


@pytest.mark.parametrize("kind", ["plain", "html"])
def test_mail_is_decoded_and_names_its_attachments(tmp_path, kind):
    mail = EmailMessage()
    mail["Subject"] = "报价"
    mail.set_content("<p>Café at 9</p>" if kind == "html" else "Café at 9", kind, "latin-1", "base64")
    mail.add_attachment(b"\0", "application", "pdf", filename="offer.pdf")
    (tmp_path / "a.eml").write_bytes(bytes(mail))
    assert read_pages(tmp_path / "a.eml") == ["Subject: 报价\n\nAttachment: offer.pdf\n\nCafé at 9"]


def test_mail_goes_on_after_a_picture_and_gb2312_covers_rare_characters(tmp_path):
    parts = [
        "Content-Type: text/plain; charset=gb2312\n\n陶喆",
        "Content-Type: image/png\n\nx",
        "Content-Type: text/plain\n\nAfter.",
    ]
    body = "".join(f"--b\n{part}\n" for part in parts)
    mail = f"Subject: Hi\nContent-Type: multipart/mixed; boundary=b\n\n{body}--b--\n"
    (tmp_path / "a.eml").write_bytes(mail.encode("gbk"))
    assert read_pages(tmp_path / "a.eml") == ["Subject: Hi\n\n陶喆\n\nAfter."]


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.rtf", rb"{\rtf1\ansi{\fonttbl{\f0 Arial;}}Caf\'e9 {\b open}\par}", "Café open"),
        ("a.HTML", b"<style>p{}</style><h1>A &amp; B</h1><script>x</script><p>c<br>d", "A & B\n\nc\nd"),
        ("a.html", b"<div>" * 1500 + b"deep", "deep"),
        ("a.csv", b'item;cost\r\n"tea; green";1,5\r\n\r\n', "item | cost\ntea; green | 1,5"),
        ("a.txt", "one\r\ntwo\r\n".encode("utf-16"), "one\ntwo"),
        (
            "a.txt",
            "会议改到下周三上午十点，请大家准时参加。".encode("gbk"),
            "会议改到下周三上午十点，请大家准时参加。",
        ),
        (
            "a.txt",
            b"A fixed-width export, with a stray\0 byte.\rNext",
            "A fixed-width export, with a stray byte.\nNext",
        ),
        ("a.md", b"\xef\xbb\xbf# Title", "# Title"),
        ("settings.ini", b"port = 80", "port = 80"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_text_formats(tmp_path, name, content, text):
    (tmp_path / name).write_bytes(content)
    assert read_pages(tmp_path / name) == [text]


def test_a_pdf_is_read_whatever_its_name(tmp_path):
    prose_pdf(tmp_path / "a.docx", ["Really a PDF."])
    assert read_pages(tmp_path / "a.docx") == ["Really a PDF."]


@pytest.mark.parametrize(
    ("name", "content", "code", "cause"),
    [
        ("a.pdf", b"", "empty_file", "empty"),
        ("a.pdf", b"%PDF-1.7\n1 0 obj", "damaged_file", "damaged"),
        ("a.pdf", b"<html>Please sign in</html>", "misnamed_file", "HTML"),
        ("a.docx", b"Only words.", "misnamed_file", "TXT"),
        ("a.docx", b"PK\3\4" + bytes(60), "damaged_file", "incomplete"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "unsupported_format", "password"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "misnamed_file", "PNG"),
        ("download", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "misnamed_file", ".png"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0", "damaged_file", "damaged"),
        ("a.exe", b"MZ" + bytes(range(256)) * 4, "unsupported_format", "cannot read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, code, cause):
    (tmp_path / name).write_bytes(content)
    error = refusal(tmp_path / name)
    assert error.code == code
    assert cause in error.message


@pytest.mark.parametrize(
    ("module", "limit", "name", "unit"),
    [
        (faults, "MAX_BYTES", "a.pdf", "bytes"),
        (formats, "MAX_PAGES", "a.pdf", "pages"),
        (formats, "MAX_CHARACTERS", "a.pdf", "characters"),
        (office, "MAX_UNPACKED_BYTES", "a.docx", "unpacked"),
        (office, "MAX_UNPACKED_BYTES", "a.xlsx", "unpacked"),
        (images, "MAX_PIXELS", "a.png", "pixels"),
    ],
)
def test_each_limit_is_named_when_it_is_passed(tmp_path, monkeypatch, module, limit, name, unit):
    prose_pdf(tmp_path / "a.pdf", ["One", "Two", "Three"])
    archive(tmp_path / "a.docx", {"x": "12345"})
    archive(tmp_path / "a.xlsx", {"x": "12345"})
    Image.new("1", (2, 2)).save(tmp_path / "a.png")
    monkeypatch.setattr(module, limit, 2)
    error = refusal(tmp_path / name)
    assert error.code == "too_large"
    assert unit in error.message


def test_an_xml_entity_reads_no_file(tmp_path):
    (tmp_path / "other.txt").write_text("private")
    doctype = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    archive(tmp_path / "a.odt", {"content.xml": f"{doctype}<d><body><p>Hello &e;</p></body></d>"})
    assert read_pages(tmp_path / "a.odt") == ["Hello"]


@pytest.mark.parametrize(
    ("wanted", "pages"),
    [
        (None, [1, 2, 3, 4]),
        (2, [2]),
        ([3, 1], [3, 1]),
        ("1-2, last", [1, 2, 4]),
        ("3-", [3, 4]),
        ("last 3", [2, 3, 4]),
        ("２到３", [2, 3]),
    ],
)
def test_pages_as_people_write_them(wanted, pages):
    assert select_pages(wanted, 4) == pages


@pytest.mark.parametrize("wanted", ["0", "5", "3-2", "two", "1-999999999"])
def test_pages_that_do_not_exist(wanted):
    with pytest.raises(SkillError, match="from 1 to 4"):
        select_pages(wanted, 4)


def test_a_parsers_own_file_is_not_blamed_on_the_user(tmp_path):
    (path := tmp_path / "a.txt").write_text("words")
    with pytest.raises(PermissionError), faults.parsing(path):
        raise PermissionError(13, "Permission denied", str(tmp_path / "cache"))
    with pytest.raises(SkillError, match="no permission"), faults.parsing(path):
        raise PermissionError(13, "Permission denied", str(path))
