import pytest
from reportlab.pdfgen.canvas import Canvas

PAGES = [
    "The Harbour Trust repaired the eastern pier in March, two months ahead of plan.",
    "Ferry traffic then rose by 18 percent, and the Trust ended the year with a surplus.",
]


@pytest.fixture
def report(tmp_path):
    canvas = Canvas(str(tmp_path / "harbour.pdf"))
    for text in PAGES:
        canvas.drawString(50, 500, text)
        canvas.showPage()
    canvas.save()
    return str(tmp_path / "harbour.pdf")


@pytest.mark.model
def test_a_report_is_read_summarized_and_filed(core, run, report):
    envelope = run("digest_report", path=report)
    assert envelope.status == "ok", envelope.error
    assert any(word in envelope.data["text"].lower() for word in ("pier", "ferry"))
    assert [note.text for note in core.notes.all()] == [f"harbour.pdf: {envelope.data['text']}"]
    *steps, outer = core.log.latest()
    assert [call.skill for call in steps if call.parent == outer.id] == [
        "save_note",
        "summarize_text",
        "read_document",
    ]


def test_a_missing_document(run):
    assert run("digest_report").error["field"] == "path"


def test_a_damaged_document_files_nothing(core, run, tmp_path):
    (tmp_path / "cut.pdf").write_bytes(b"%PDF-1.7\nand no more")
    message = run("digest_report", path=str(tmp_path / "cut.pdf")).error["message"]
    assert "Done: nothing. Not done: summary (summarize_text); note (save_note)." in message
    assert core.notes.all() == []


def test_with_notes_switched_off_nothing_is_read(core, run, report):
    core.registry.switch("save_note", False)
    assert "needs save_note, which is switched off" in run("digest_report", path=report).error["message"]
    assert len(core.log.latest()) == 1
