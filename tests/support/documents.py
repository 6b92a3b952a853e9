"""Documents made for tests and benchmarks."""

import random
import zipfile
from xml.sax.saxutils import escape

import pypdfium2
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate

from deskhand.sdk.language import language_of

pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
_STYLES = {
    "en": ParagraphStyle("en", fontSize=10, leading=13, spaceAfter=8),
    "zh": ParagraphStyle(
        "zh", fontName="STSong-Light", fontSize=10, leading=13, spaceAfter=8, wordWrap="CJK"
    ),
}


def prose_pdf(path, pages, header=None, **options):
    """Each page's text is wrapped; a blank line in it begins a paragraph. `header` may hold `{page}`."""

    def decorate(canvas, document):
        if header:
            canvas.drawString(72, 800, header.format(page=document.page))

    story = []
    for page in pages:
        story += [Paragraph(escape(part), _STYLES[language_of(part) or "en"]) for part in page.split("\n\n")]
        story.append(PageBreak())
    SimpleDocTemplate(str(path), **options).build(story, onFirstPage=decorate, onLaterPages=decorate)
    return str(path)


def picture_of(pdf, rotation=0):
    """The top of a PDF's first page, as a scanner would see it."""
    with pypdfium2.PdfDocument(pdf) as document:
        image = document[0].render(scale=2, crop=(0, 700, 80, 30)).to_pil()
        return image.convert("RGB").rotate(rotation, expand=True)


def archive(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return str(path)


def text_file(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return str(path)


def filler(page):
    """A page of unremarkable prose that differs from page to page."""
    chance = random.Random(page)
    who = ["staff", "contractors", "inspectors", "volunteers", "engineers", "clerks", "drivers", "gardeners"]
    did = ["checked", "cleaned", "painted", "measured", "moved", "counted", "repaired", "listed"]
    what = ["fences", "windows", "benches", "lamps", "signs", "drains", "shelves", "cables", "doors"]
    where = ["depot", "car park", "canteen", "workshop", "yard", "archive", "lobby"]
    return " ".join(
        "The {} {} the {} in the {} as usual.".format(*map(chance.choice, (who, did, what, where)))
        for _ in range(12)
    )
