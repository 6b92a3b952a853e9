import shutil

import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

from deskhand.events import Frontend, Progress, TextWritten
from deskhand.runtime.scope import Scope
from tests.support.callers import files_holding
from tests.support.documents import picture_of, prose_pdf, text_file

PASSWORD = "sesame-7431"


@pytest.fixture
def report(tmp_path):
    return prose_pdf(tmp_path / "report.pdf", ["First page.", "第二页。", "Third page."])


@pytest.fixture
def locked(tmp_path):
    return prose_pdf(
        tmp_path / "locked.pdf", ["The salary is confidential."], encrypt=StandardEncryption(PASSWORD)
    )


def texts(envelope):
    assert envelope.status == "ok", envelope.error
    return {page["number"]: page["text"] for page in envelope.data["pages"]}


def test_some_pages_and_then_all(run, report):
    assert texts(run("read_document", path=report, pages="2")) == {2: "第二页。"}
    assert texts(run("read_document", path=report)) == {1: "First page.", 2: "第二页。", 3: "Third page."}


def test_a_missing_path(run):
    assert run("read_document").error["field"] == "path"


def test_bad_input_names_its_cause(run, report, tmp_path):
    assert "from 1 to 3" in run("read_document", path=report, pages="9").error["message"]
    assert run("read_document", path=text_file(tmp_path / "a.pdf", "")).error["code"] == "empty_file"
    assert run("read_document", path=text_file(tmp_path / "a.txt", " \n")).error["code"] == "no_text"


def test_the_cache_goes_by_content(core, run, report, tmp_path):
    run("read_document", path=report)
    with core.library.index.write() as db:
        db.execute("update pages set text = 'cached' where number = 1")
    assert texts(run("read_document", path=shutil.copy(report, f"{tmp_path}/copy.pdf")))[1] == "cached"
    prose_pdf(report, ["Rewritten."])
    assert texts(run("read_document", path=report)) == {1: "Rewritten."}


def test_a_corrupt_cache_is_rebuilt(run, report, home):
    (home / "library.db").write_bytes(b"not a database" * 500)
    assert len(texts(run("read_document", path=report))) == 3


def test_no_other_skill_may_use_the_cache(core, run, report, write_skill):
    source = f"def run(args, ctx): return ctx.request('documents', op='recall', path={report!r})"
    write_skill("peek", source)
    assert run("peek").status == "denied"


def test_a_password_is_asked_for_until_it_is_right(run, locked):
    assert run("read_document", path=locked).error["code"] == "password_required"
    prompts, answers = [], iter(["wrong", PASSWORD])
    front = Frontend(ask_password=lambda prompt: prompts.append(prompt) or next(answers))
    assert texts(run("read_document", front, path=locked)) == {1: "The salary is confidential."}
    assert prompts == ["locked.pdf needs a password.", "That password does not open locked.pdf."]


def test_a_password_reaches_no_file_and_its_text_no_cache_or_other_chat(core, locked, home, tmp_path):
    def read(chat, **arguments):
        scope = Scope(chat=chat, paths=frozenset({tmp_path}))
        return core.runner.run("read_document", {"path": locked, **arguments}, scope).status

    chat, other = core.chats.create(), core.chats.create()
    assert read(chat, password=PASSWORD) == read(chat) == "ok"
    assert read(other) == "error"
    assert not files_holding(PASSWORD, home.parent)
    assert not [file for file in files_holding("confidential", home.parent) if "library" in file.name]


def test_a_folder_is_read_file_by_file_past_a_bad_one(run, tmp_path):
    text_file(tmp_path / "a.txt", "Apples")
    text_file(tmp_path / "b.pdf", "%PDF-1.4 cut")
    text_file(tmp_path / "c.md", "Pears")
    text_file(tmp_path / ".hidden.txt", "Unseen")
    first, second, third = texts(run("read_document", path=str(tmp_path))).values()
    assert (first, third) == ("a.txt\n\nApples", "c.md\n\nPears")
    assert "b.pdf is damaged" in second


def test_a_scan_shows_pages_as_they_come_and_goes_on_after_stop(core, run, tmp_path):
    first, *rest = (picture_of(prose_pdf(tmp_path / "p.pdf", [f"Scanned sheet {n}"])) for n in "ABC")
    first.save(tmp_path / "scan.tif", save_all=True, append_images=rest)
    events = []

    def stop_at_first_page(event):
        events.append(event)
        if isinstance(event, TextWritten):
            front.cancel.set()
            assert "Scanned sheet A" in event.text

    front = Frontend(stop_at_first_page)
    run("read_document", front, path=str(tmp_path / "scan.tif"))
    assert next((e.done, e.total) for e in events if isinstance(e, Progress)) == (1, 3)
    events.clear()
    read = run("read_document", Frontend(events.append), path=str(tmp_path / "scan.tif"))
    assert list(texts(read).values()) == [f"Scanned sheet {n}" for n in "ABC"]
    assert all(event.total < 3 for event in events if isinstance(event, Progress))
