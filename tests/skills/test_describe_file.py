import os

import pptx
from PIL import Image

from tests.support.documents import prose_pdf, text_file


def test_a_pdf(core, run, tmp_path):
    core.settings.set("context.timezone", "Asia/Shanghai")
    path = prose_pdf(tmp_path / "a.pdf", ["One", "Two"], author="李明")
    os.utime(path, (0, 86400))
    data = run("describe_file", path=path).data
    assert (data["page_count"], data["bytes"], data["modified"]) == (
        2,
        os.path.getsize(path),
        "1970-01-02 08:00",
    )
    assert (data["metadata"]["Author"], data["metadata"]["Page size"]) == ("李明", "210 × 297 mm")


def test_slides_a_picture_and_their_folder(run, tmp_path):
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[0])
    deck.save(tmp_path / "a.pptx")
    Image.new("RGB", (30, 20)).save(tmp_path / "a.jpg")
    assert run("describe_file", path=str(tmp_path / "a.pptx")).data["page_count"] == 1
    assert run("describe_file", path=str(tmp_path / "a.jpg")).data["metadata"] == {
        "Dimensions": "30 × 20 pixels"
    }
    assert run("describe_file", path=str(tmp_path)).data["metadata"] == {"Files": 2}


def test_a_missing_path(run, tmp_path):
    assert run("describe_file").error["field"] == "path"
    assert run("describe_file", path=str(tmp_path / "gone.pdf")).error["code"] == "not_found"


def test_a_damaged_file_still_has_a_size(run, tmp_path):
    data = run("describe_file", path=text_file(tmp_path / "a.pdf", "%PDF-1.4")).data
    assert data["size"] == "8 bytes"
    assert "damaged" in data["metadata"]["Problem"]
