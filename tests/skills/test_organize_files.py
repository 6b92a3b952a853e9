import pytest

from deskhand.assistant.core import Core
from deskhand.runtime.scope import Scope
from deskhand.sdk import SkillError
from skills.organize_files.selection import among, select
from tests.support.callers import answering

NAMES = ["IMG_1.JPG", "Screenshot 2.png", "lease.pdf", "run.log", "发票.pdf"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in/old").mkdir(parents=True)
    for name in [*NAMES, ".hidden"]:
        (tmp_path / "in" / name).write_text(name, "utf-8")
    return tmp_path / "in"


def listing(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_fifty_files_are_moved_and_after_a_restart_undone(tmp_path):
    source, target = tmp_path / "in", tmp_path / "out"
    source.mkdir()
    contents = {f"scan {number}.txt": str(number) for number in range(50)}
    for name, text in contents.items():
        (source / name).write_text(text)
    front, shown = answering(True)
    with Core() as core:
        arguments = {"action": "move", "folder": str(source), "destination": str(target)}
        call = core.runner.run("organize_files", arguments, Scope(front, paths=frozenset({source})))
    assert (call.data["count"], [len(approval.lines) for approval in shown]) == (50, [50])
    assert (listing(source), listing(target)) == ([], sorted(contents))
    with Core() as core:
        assert len(core.changes.undo()) == 50
    assert {path.name: path.read_text() for path in source.iterdir()} == contents
    assert not target.exists()


def test_tidying_sorts_by_kind_and_one_undo_restores_all(run, core, folder):
    before = listing(folder)
    run("organize_files", action="tidy", folder=str(folder))
    assert listing(folder) == [
        *(".hidden", "Documents/lease.pdf", "Documents/run.log", "Documents/发票.pdf"),
        *("Images/IMG_1.JPG", "Images/Screenshot 2.png"),
    ]
    core.changes.undo()
    assert listing(folder) == before


@pytest.mark.parametrize(
    ("only", "numbers"),
    [
        ("all the files", [0, 1, 2, 3, 4]),
        ("photos", [0, 1]),
        ("PDFs and .log files", [2, 3, 4]),
        ("screenshots", [1]),
        ("img_*", [0]),
        ("所有的图片", [0, 1]),
        ("发票 pdf", [4]),
        ("older than a week", []),
    ],
)
def test_files_are_picked_by_type_name_or_pattern(folder, only, numbers):
    assert [path.name for path in select(folder, only)] == [NAMES[number] for number in numbers]


def test_what_is_to_be_spared_is_never_what_is_picked(tmp_path):
    files = [tmp_path / name for name in ("2024 tax.pdf", "Golden.jpg", "myOld.txt")]
    for file in files:
        file.touch()
    tax, golden, old = files
    assert select(tmp_path, "everything except photos") == among(files, "not the photos") == [tax, old]
    assert select(tmp_path, "除了照片和pdf以外的文件") == among(files, "all but tax and golden") == [old]
    assert select(tmp_path, "2024 files") == [tax]
    assert select(tmp_path, "these 3 files") == [tax, golden, old]
    assert select(tmp_path, "old files") == [old]
    with pytest.raises(SkillError, match="No file matches the lease"):
        among(files, "except the lease")


def test_renaming_keeps_suffixes_and_numbers_several(run, folder):
    run("organize_files", action="rename", files=[str(folder / "lease.pdf")], destination="lease 2027")
    run("organize_files", action="rename", folder=str(folder), only="photos", destination="trip")
    assert {"lease 2027.pdf", "trip 1.JPG", "trip 2.png"} < set(listing(folder))


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [("old {name}", ["old a.tar.gz", "old plan.final.pdf"]), ("job", ["job 1.tar.gz", "job 2.pdf"])],
)
def test_a_dot_in_an_old_name_costs_no_suffix(run, tmp_path, pattern, expected):
    for name in ("a.tar.gz", "plan.final.pdf"):
        (tmp_path / name).touch()
    run("organize_files", action="rename", folder=str(tmp_path), only="*", destination=pattern)
    assert listing(tmp_path) == expected


def test_a_folder_itself_goes_to_the_trash_and_comes_back(run, core, folder):
    assert run("organize_files", action="trash", folder=str(folder), only="this folder").data["trashed"] == [
        str(folder)
    ]
    assert not folder.exists()
    core.changes.undo()
    assert (folder / "lease.pdf").read_text() == "lease.pdf"


def test_what_is_missing_is_asked_for(run, folder):
    assert run("organize_files", action="trash").error["field"] == "folder"
    assert run("organize_files", action="move", folder=str(folder)).error["field"] == "destination"


def test_a_filter_that_matches_nothing_changes_nothing(run, core, folder):
    assert (
        run("organize_files", action="trash", folder=str(folder), only="videos").error["code"] == "not_found"
    )
    assert not core.changes.can_undo()


def test_a_type_narrows_files_that_were_given_one_by_one(run, tmp_path):
    files = [tmp_path / "a.pdf", tmp_path / "b.txt"]
    for file in files:
        file.write_text("words")
    run("organize_files", action="trash", files=list(map(str, files)), only="PDFs")
    assert [file.exists() for file in files] == [False, True]
