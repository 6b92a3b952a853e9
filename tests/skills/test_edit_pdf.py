import numpy as np
import pikepdf
import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from deskhand.events import Frontend
from skills.edit_pdf import pages


@pytest.fixture
def make(tmp_path):
    def pdf(name, count, picture=None, **options):
        canvas = Canvas(str(tmp_path / f"{name}.pdf"), **options)
        for number in range(1, count + 1):
            canvas.drawString(72, 720, f"{name}{number}")
            canvas.bookmarkPage(str(number))
            canvas.linkAbsolute("last", str(count), (0, 0, 20, 20))
            if picture:
                canvas.drawImage(ImageReader(picture), 0, 0, 500, 500)
            canvas.showPage()
        canvas.save()
        return str(tmp_path / f"{name}.pdf")

    return pdf


def texts(envelope, password=None):
    documents = [pypdfium2.PdfDocument(file["path"], password) for file in envelope.data["files"]]
    return [" ".join(page.get_textpage().get_text_range() for page in document) for document in documents]


def test_merging_keeps_the_order_and_takes_a_name(run, make):
    envelope = run("edit_pdf", files=[make("b", 2), make("a", 1)], action="merge", save_as="both.pdf")
    assert texts(envelope) == ["b1 b2 a1"]
    assert envelope.data["files"][0]["name"] == "both.pdf"


def test_splitting_keeping_and_rotating(run, make):
    files = [make("p", 4)]
    assert texts(run("edit_pdf", files=files, action="split", pages="every 3")) == ["p1 p2 p3", "p4"]
    assert texts(run("edit_pdf", files=files, action="keep", pages="4, 1 to 2")) == ["p4 p1 p2"]
    turned = run("edit_pdf", files=files, action="rotate", pages="2", turn="left").data["files"][0]["path"]
    assert [page.get_rotation() for page in pypdfium2.PdfDocument(turned)] == [0, 270, 0, 0]


def test_a_removed_page_is_gone_even_if_another_links_to_it(run, make):
    envelope = run("edit_pdf", files=[make("p", 3)], action="remove", pages="last")
    assert texts(envelope) == ["p1 p2"]
    with pikepdf.open(envelope.data["files"][0]["path"]) as pdf:
        streams = b"".join(item.read_bytes() for item in pdf.objects if isinstance(item, pikepdf.Stream))
    assert b"(p2)" in streams
    assert b"(p3)" not in streams


def test_compressing_says_the_size_reached_and_never_grows_a_file(run, make):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 255, (60, 60, 3), np.uint8))
    envelope = run("edit_pdf", files=[make("p", 1, noise.resize((500, 500)))], action="compress")
    assert texts(envelope) == ["p1"]
    assert envelope.data["bytes_after"] < envelope.data["bytes_before"] / 3
    again = run("edit_pdf", files=[envelope.data["files"][0]["path"]], action="compress").data
    assert again["bytes_after"] <= again["bytes_before"]


def test_a_copy_of_a_protected_file_is_protected(run, make):
    front = Frontend(ask_password=lambda *question: "sesame")
    envelope = run("edit_pdf", front=front, files=[make("p", 2, encrypt="sesame")], action="keep", pages="2")
    assert texts(envelope, "sesame") == ["p2"]
    with pytest.raises(pikepdf.PasswordError):
        pikepdf.open(envelope.data["files"][0]["path"])


def test_missing_and_bad_input(run, make, tmp_path):
    (tmp_path / "cut.pdf").write_bytes(b"%PDF-1.4\n1 0 obj")
    assert run("edit_pdf", files=[make("p", 2)], action="keep").error["code"] == "missing_argument"
    assert "1 to 2" in run("edit_pdf", files=[make("p", 2)], action="keep", pages="7").error["message"]
    assert run("edit_pdf", files=[str(tmp_path / "cut.pdf")], action="rotate").error["code"] == "damaged_file"


def test_pages_as_people_name_them():
    named = {
        "first 2": [1, 2],
        "the last two pages": [4, 5],
        "odd": [1, 3, 5],
        "第2页到第3页": [2, 3],
        "最后一页": [5],
    }
    named |= {"前三页": [1, 2, 3], "first and last": [1, 5], "the second page": [2], "pages 1 and 4": [1, 4]}
    named |= {"second to last": [4], "all but the last": [1, 2, 3, 4], "from page 4 on": [4, 5]}
    named |= {
        "2nd last": [4],
        "third to last": [3],
        "倒数第三页": [3],
        "from the third to the last": [3, 4, 5],
    }
    named |= {"last 2": [4, 5], "last 9": [1, 2, 3, 4, 5], "除了第一页以外的所有页": [2, 3, 4, 5]}
    named |= {"2-4 except 3": [2, 4], "1-3 but not 2": [1, 3], "everything except 1": [2, 3, 4, 5]}
    named |= {
        "odd pages from 2 to 5": [3, 5],
        "every other page starting from 2": [2, 4],
        "last but one": [4],
    }
    named |= {
        "all the even-numbered pages": [2, 4],
        "所有奇数页": [1, 3, 5],
        "all pages except 2": [1, 3, 4, 5],
    }
    assert {words: pages.select(words, 5) for words in named} == named
    assert pages.parts("into 2 parts", 3) == pages.parts("before page 3", 3) == [[1, 2], [3]]
    assert pages.parts("", 2) == [[1], [2]]
    assert (
        pages.parts("after page 2", 4)
        == pages.parts("1-2, 3-4", 4)
        == pages.parts("每两页", 4)
        == [[1, 2], [3, 4]]
    )
