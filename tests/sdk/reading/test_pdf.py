import pikepdf
import pytest
from PIL import Image, ImageChops
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from deskhand.sdk.reading import read_pages
from deskhand.sdk.reading.marking import marked_page
from tests.support.documents import picture_of, prose_pdf

LEFT = ["The ferry leaves at nine and", "reaches the island at noon", "unless the wind is strong."]
RIGHT = ["Tickets are sold on the pier", "and children travel for free", "during the summer months."]


def drawn(path, *columns, font="Helvetica"):
    canvas = Canvas(str(path))
    canvas.setFont(font, 12)
    for column, lines in enumerate(columns):
        for row, line in enumerate(lines):
            canvas.drawString(60 + 250 * column, 780 - 16 * row, line)
    canvas.save()
    return path


def marked_box(image):
    red, _, blue = image.split()
    return ImageChops.subtract(red, blue).point(lambda value: 255 * (value > 100)).getbbox()


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_columns_are_read_one_after_the_other_on_a_page_turned_any_way(tmp_path, rotation):
    with pikepdf.open(drawn(tmp_path / "a.pdf", LEFT, RIGHT)) as pdf:
        pdf.pages[0].Rotate = rotation
        pdf.save(tmp_path / "turned.pdf")
    assert read_pages(tmp_path / "turned.pdf") == ["\n".join(LEFT + RIGHT)]


def test_ligatures_and_broken_words_are_resolved(tmp_path):
    registerFont(TTFont("Vera", "Vera.ttf"))
    lines = ["The ﬁrst ﬂight carried equip-", "ment for the Anglo-", "Norman fleet."]
    [text] = read_pages(drawn(tmp_path / "a.pdf", lines, font="Vera"))
    assert text.split() == "The first flight carried equipment for the Anglo-Norman fleet.".split()  # noqa: SIM905


def test_form_values_are_included(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    canvas.drawString(60, 780, "Application")
    canvas.acroForm.textfield(name="town", tooltip="Town", value="Leeds", x=60, y=700)
    canvas.acroForm.checkbox(name="agreed", checked=True, x=60, y=600)
    canvas.acroForm.checkbox(name="newsletter", checked=False, x=60, y=500)
    canvas.showPage()
    canvas.save()
    assert read_pages(tmp_path / "a.pdf") == ["Application\n\nTown: Leeds\n\nagreed: Yes"]


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_picture_is_recognised_any_way_up_and_by_columns(tmp_path, rotation):
    picture_of(drawn(tmp_path / "a.pdf", LEFT, RIGHT), rotation).save(tmp_path / "a.png")
    assert read_pages(tmp_path / "a.png") == ["\n".join(LEFT + RIGHT)]


def test_a_pdf_that_mixes_text_and_scans_gives_every_page(tmp_path):
    scan = picture_of(prose_pdf(tmp_path / "source.pdf", ["租金每月三千元\n\nSigned in Leeds"]))
    canvas = Canvas(str(tmp_path / "a.pdf"), scan.size)
    canvas.drawString(60, 100, "Typed page")
    canvas.showPage()
    canvas.drawImage(ImageReader(scan), 0, 0)
    canvas.drawString(60, 10, "Copy 7")
    canvas.save()
    typed, scanned = read_pages(tmp_path / "a.pdf")
    assert typed == "Typed page"
    assert "租金每月三千元\nSigned in Leeds" in scanned
    assert scanned.count("Copy 7") == 1


def test_a_screenshot_with_a_clear_background(tmp_path):
    ink = ImageChops.invert(picture_of(drawn(tmp_path / "a.pdf", LEFT[:1])).convert("L"))
    image = Image.new("RGBA", ink.size, "black")
    image.putalpha(ink)
    image.crop((100, 30, 520, 80)).save(tmp_path / "a.png")
    assert read_pages(tmp_path / "a.png") == LEFT[:1]


def test_only_the_quote_is_marked(tmp_path):
    path = drawn(tmp_path / "a.pdf", LEFT, RIGHT)
    image = marked_page(path, 1, "children travel for free")
    left, top, _, bottom = marked_box(image)
    assert left > image.width / 2
    assert bottom - top < image.height / 40


def test_a_quote_is_marked_in_a_scan(tmp_path):
    picture_of(drawn(tmp_path / "a.pdf", LEFT, RIGHT)).save(tmp_path / "a.png")
    image = marked_page(tmp_path / "a.png", 1, LEFT[1])
    assert marked_box(image)[2] < image.width / 2
