import queue
from pathlib import Path

import pytest

from deskhand.assistant.assistant import Assistant
from deskhand.assistant.core import Core
from deskhand.calls import Cancelled
from deskhand.documents import library
from deskhand.documents.index import Index
from deskhand.events import Frontend, Progress
from deskhand.runtime.scope import Scope
from deskhand.sdk import SkillError
from tests.support.callers import caller_for, files_holding
from tests.support.documents import prose_pdf, text_file
from tests.support.scripted import script


@pytest.fixture
def folder(core, tmp_path):
    script(core)
    text_file(tmp_path / "work" / "boat.txt", "The boat is moored at Quillhaven.")
    text_file(tmp_path / "work" / "deep" / "car.md", "The car is parked behind the old brewery.")
    core.library.add(tmp_path / "work")
    return tmp_path / "work"


def sync(core):
    """The names of the files that needed work."""
    events = []
    core.library.sync(Frontend(events.append))
    return [event.note.removeprefix("Indexing ") for event in events if isinstance(event, Progress)]


def holding(core, words):
    index = core.library.index
    names = {file.document: path.name for path, file in index.files().items() if file.document}
    return sorted(names[index.passage(at).document] for at in index.holding(words, names))


def test_changed_new_moved_and_deleted_files_are_followed(core, folder, home):
    assert sync(core) == ["boat.txt", "car.md"]
    assert sync(core) == []
    text_file(folder / "boat.txt", "The boat was sold.")
    (folder / "deep" / "car.md").rename(folder / "auto.md")
    assert sync(core) == ["boat.txt", "auto.md"]
    assert (holding(core, "sold"), holding(core, "brewery")) == (["boat.txt"], ["auto.md"])
    assert not files_holding("Quillhaven", home)
    (folder / "auto.md").unlink()
    sync(core)
    assert not files_holding("brewery", home)


def test_indexing_resumes_after_a_quit(core, folder):
    front = Frontend(lambda event: event.done == 1 and front.cancel.set())
    with pytest.raises(Cancelled):
        core.library.sync(front)
    with Core() as restarted:
        assert sync(restarted) == ["car.md"]
        assert restarted.library.status().indexed == 2


def test_one_file_that_hangs_among_a_hundred_is_named_and_not_tried_again(
    core, folder, write_skill, monkeypatch
):
    write_skill("hang", "def run(args, ctx):\n    while True: pass", timeout=0.2)
    core.registry.reload()
    for number in range(97):
        text_file(folder / f"memo{number}.txt", f"Memo number {number}.")
    stuck, run = text_file(folder / "stuck.txt", "Hm."), core.runner.run
    monkeypatch.setattr(
        core.runner,
        "run",
        lambda name, given, *rest, **options: run(
            *(("hang", {}) if given["path"] == stuck else (name, given)), *rest, **options
        ),
    )
    status = core.library.sync(Frontend())
    assert status.indexed == 99
    assert "stopped after" in status.failed[Path(stuck)]
    with Core() as restarted:
        assert sync(restarted) == []
        restarted.library.add(folder)
        assert sync(restarted) == ["stuck.txt"]


def test_removing_a_folder_leaves_none_of_its_text(core, folder, home):
    sync(core)
    index = core.library.index
    assert index.embed_some(core.models.encoder, [file.document for file in index.files().values()], 9) == 2
    assert files_holding("quillhaven", home)
    core.library.remove(folder)
    assert not files_holding("uillhaven", home)
    assert index.query("select count(*) from vectors") == [(0,)]
    assert core.settings.folders == []


def test_a_folder_removed_by_another_process_while_it_is_indexed_leaves_nothing(core, folder, home):
    core.library.sync(Frontend(lambda event: event.done == 1 and core.settings.set("folders", [])))
    assert core.library.index.files() == {}
    assert not files_holding("uillhaven", home)


def test_forgetting_an_attachment_spares_the_library(core, run, folder, tmp_path, home):
    sync(core)
    letter = text_file(tmp_path / "letter.txt", "Greetings from Zanzibar.")
    run("read_document", path=letter)
    core.library.forget([Path(letter), folder / "boat.txt"])
    assert not [file for file in files_holding("Zanzibar", home) if "library" in file.name]
    assert holding(core, "Quillhaven") == ["boat.txt"]


def test_links_and_hidden_files_stay_out(core, folder, tmp_path):
    (folder / "link.txt").symlink_to(text_file(tmp_path / "outside.txt", "Private."))
    text_file(folder / ".git" / "notes.txt", "Hidden.")
    assert sync(core) == ["boat.txt", "car.md"]


def test_what_a_chat_read_in_a_hidden_folder_does_not_join_the_library(core, run, folder, home):
    diary = Path(text_file(folder / ".private" / "diary.txt", "The key is in Zanzibar."))
    run("read_document", path=str(diary))
    core.library.index.add(core.library.index.files(diary)[diary].document)
    caller = caller_for(folder.parent / "scratch", {"documents": True})
    found = core.library.serve(caller, {"op": "search", "query": "Zanzibar"})
    assert {Path(passage["file"]).name for passage in found["passages"]} == {"boat.txt", "car.md"}
    core.library.forget([diary])
    assert not [file for file in files_holding("Zanzibar", home) if "library" in file.name]


def test_the_background_indexes_embeds_and_notices_a_new_file(core, folder, monkeypatch):
    embedded, embed = queue.Queue(), core.models.encoder.embed
    monkeypatch.setattr(
        core.models.encoder, "embed", lambda texts, cancel: embedded.put(texts) or embed(texts)
    )
    core.library.start()
    assert len(embedded.get(timeout=120)) == 2
    text_file(folder / "bike.txt", "The bike is in the shed.")
    while embedded.get(timeout=120) != ["The bike is in the shed."]:
        pass
    assert holding(core, "shed") == ["bike.txt"]


def test_a_question_leaves_a_slow_file_to_the_background_and_says_so(core, run, folder, monkeypatch):
    sync(core)
    text_file(folder / "slow.txt", "The boat is red.")
    monkeypatch.setattr(library, "_WAIT_SECONDS", 0)
    with core.library.pause():
        core.library.start()
        data = run("find_files", content="boat").data
    assert (data["count"], data["unread"]) == (1, ["slow.txt"])


def test_deleting_a_chat_erases_what_was_read_in_it(core, tmp_path, home):
    letter, chat = text_file(tmp_path / "letter.txt", "Greetings from Zanzibar."), core.chats.create()
    core.runner.run("read_document", {"path": letter}, Scope(chat=chat, paths=frozenset({tmp_path})))
    assert files_holding("Zanzibar", home)
    core.chats.delete(chat)
    Assistant(core).purge_deleted()
    assert not files_holding("Zanzibar", home)


def test_only_real_folders_are_added_and_only_added_ones_removed(core, tmp_path):
    with pytest.raises(SkillError, match="no folder"):
        core.library.add(tmp_path / "missing")
    with pytest.raises(SkillError, match="not one of"):
        core.library.remove(tmp_path)


def test_a_cited_page_is_drawn_in_the_sandbox(core, tmp_path):
    pdf = Path(prose_pdf(tmp_path / "a.pdf", ["One.", "The pier is closed."]))
    assert core.library.page_image(pdf, 2, "pier is closed").startswith(b"\x89PNG")
    with pytest.raises(SkillError, match="no fixed pages"):
        core.library.page_image(Path(text_file(tmp_path / "a.txt", "One.")), 1, "One")


def test_the_index_finds_inflections_and_chinese_words_and_takes_no_query_syntax():
    index = Index(None)
    documents = [index.add_text(text) for text in ("The tenants repaired it.", "押金为两个月的租金。")]

    def found(query):
        return [index.passage(at).document for at in index.holding(query, documents)]

    assert (found("tenant repairs"), found("押金")) == (documents[:1], documents[1:])
    assert found('tenant" OR NEAR(*') == []
    index.close()
