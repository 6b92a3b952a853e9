import errno
import itertools
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from deskhand.assistant.core import Core
from deskhand.calls import Cancelled
from deskhand.events import Frontend
from deskhand.runtime.services.changes import Changes, copying, journal
from deskhand.sdk import Denied, SkillError
from tests.support.callers import answering, caller_for


def tree(folder):
    return {str(p.relative_to(folder)): p.read_text() if p.is_file() else None for p in folder.rglob("*")}


def trashed():
    return sorted(path.name for path in Path.home().glob(".local/share/Trash/files/*"))


def fill(folder):
    (folder / "sub").mkdir(parents=True)
    for name in ("a.txt", "b.txt", "sub/a.txt"):
        (folder / name).write_text(name)
    return folder


@pytest.fixture
def folder(tmp_path):
    return fill(tmp_path / "papers")


@pytest.fixture
def apply(core, tmp_path, folder):
    """Each operation is (op, source, destination). A created file's source is its name and its content."""

    def propose(*operations, root=folder, **scope):
        caller = caller_for(tmp_path / "scratch", {"file_changes": True}, paths=frozenset({root}), **scope)
        asked = []
        for op, name, *destination in operations:
            source = (caller.scratch if op == "create" else root) / name
            if op == "create" and not os.path.lexists(source):
                source.write_text(name)
            asked.append({"op": op, "source": str(source), "destination": next(iter(destination), None)})
        return [
            change["path"] and Path(change["path"])
            for change in core.changes.serve(caller, {"operations": asked})
        ]

    return propose


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (None, "deskhand/output/r.md"),
        ("notes.txt", "deskhand/output/notes.txt"),
        ("minutes", "deskhand/output/minutes.md"),
        ("the drafts folder", "deskhand/output/drafts/r.md"),
        ("desktop", "Desktop/r.md"),
        ("my Desktop", "Desktop/r.md"),
        ("桌面上", "Desktop/r.md"),
        ("desktop/x.md", "Desktop/x.md"),
        ("Documents/taxes", "Documents/taxes/r.md"),
        ("~/x.md", "x.md"),
        ("../../x.md", "x.md"),
    ],
)
def test_a_destination_is_understood_and_only_the_output_folder_needs_no_question(apply, said, expected):
    front, shown = answering(True)
    assert apply(("create", "r.md", said), front=front) == [Path.home() / expected]
    assert (Path.home() / expected).read_text() == "r.md"
    assert bool(shown) == ("output" not in expected)


def test_a_refused_preview_changes_nothing(apply, folder, core):
    before, (front, shown) = tree(folder), answering(False)
    with pytest.raises(Denied):
        apply(("rename", "a.txt", "c\nd"), ("trash", "b.txt"), front=front)
    assert shown[0].lines == [f"Rename {folder}/a.txt → {folder}/c\\nd.txt", f"Trash {folder}/b.txt"]
    assert tree(folder) == before
    assert not core.changes.can_undo()


def test_a_name_that_is_taken_gets_a_number(apply, folder):
    made = apply(("move", "a.txt", "sub"), ("rename", "b.txt", "sub/a.txt"))
    assert [path.name for path in made] == ["a (2).txt", "a (3).txt"]
    assert (folder / "sub/a.txt").read_text() == "sub/a.txt"


def test_a_file_that_appears_during_the_preview_is_not_overwritten(apply, folder):
    front = Frontend(approve=lambda approval: (folder / "d.txt").write_text("new"))
    before = tree(folder)
    with pytest.raises(SkillError, match="Nothing was changed"):
        apply(("trash", "b.txt"), ("rename", "a.txt", "d.txt"), front=front)
    assert tree(folder) == before | {"d.txt": "new"}
    assert list(Path.home().glob(".local/share/Trash/*/*")) == []


def test_what_was_not_granted_cannot_be_reached_even_by_a_link(apply, folder, tmp_path, core):
    (tmp_path / "private.txt").write_text("private")
    (tmp_path / "scratch").mkdir()
    (tmp_path / "scratch/link.txt").symlink_to(tmp_path / "private.txt")
    (tmp_path / "scratch/up").symlink_to(tmp_path)
    (folder / "up").symlink_to(tmp_path)
    for operation in (
        ("copy", "../private.txt", "sub"),
        ("trash", "up/private.txt"),
        ("create", "link.txt"),
        ("create", "up/private.txt"),
        ("create", "../private.txt"),
        ("create", "executor.py", "~/deskhand/skills/new/"),
        ("create", "executor.py", "~/deskhand/skill-versions/new/"),
        ("create", "executor.py", "~/deskhand/environments/new/"),
    ):
        with pytest.raises(Denied):
            apply(operation)
    assert not core.settings.output_folder.exists()
    assert apply(("copy", "up", "sub"))[0].is_symlink()


def test_a_link_in_the_output_folder_does_not_skip_the_preview(apply, folder, core):
    core.settings.output_folder.mkdir()
    (core.settings.output_folder / "out").symlink_to(folder)
    with pytest.raises(Denied):
        apply(("create", "r.md", "out/r.md"), front=Frontend())


def test_a_skill_needs_the_permission(core, tmp_path):
    with pytest.raises(Denied, match="file_changes"):
        core.changes.serve(caller_for(tmp_path, {}), {"operations": []})


@pytest.mark.parametrize(
    "operations",
    [
        [("move", "sub", "sub/inner")],
        [("trash", "a.txt"), ("move", "a.txt", "sub")],
        [("trash", "sub"), ("move", "b.txt", "sub")],
        [("trash", "absent.txt")],
        [("move", "a.txt")],
        [("rename", "a.txt", "x" * 300)],
        [("move", "a.txt", "b.txt/inner/")],
    ],
)
def test_an_impossible_change_is_refused_whole(apply, folder, operations):
    before = tree(folder)
    with pytest.raises(SkillError):
        apply(*operations)
    assert tree(folder) == before


def test_stop_takes_back_what_was_done(apply, folder):
    before = tree(folder)
    front = Frontend(approve=lambda approval: True, emit=lambda event: front.cancel.set())
    with pytest.raises(Cancelled):
        apply(("move", "a.txt", "new/"), ("move", "b.txt", "new/"), front=front)
    assert tree(folder) == before


def test_a_full_disk_leaves_no_partial_file(apply, folder, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = tree(folder)
    monkeypatch.setattr(copying.os, "fsync", full)
    with pytest.raises(SkillError, match="No space"):
        apply(("move", "b.txt", "new/"), ("copy", "sub", "new/"))
    assert tree(folder) == before


def test_undo_reverses_whole_requests_latest_first(apply, folder, core):
    before = tree(folder)
    apply(("trash", "sub"))
    assert trashed() == ["sub"]
    between = tree(folder)
    apply(("create", "r.md", str(folder)), request="second")
    apply(("move", "r.md", "new/deep/"), ("rename", "a.txt", "c"), request="second")
    core.changes.undo()
    assert (tree(folder), core.changes.can_undo("second")) == (between, False)
    core.changes.undo()
    assert (tree(folder), trashed()) == (before, ["r.md"])
    with pytest.raises(SkillError, match="no file changes"):
        core.changes.undo()


@pytest.mark.parametrize("edited", ["copy/sub/a.txt", "copy/sub/added.txt", "a.txt"])
def test_undo_refuses_to_destroy_a_later_edit(apply, folder, core, edited):
    apply(("copy", "sub", "copy/"), ("rename", "a.txt", "c"), ("trash", "b.txt"))
    (folder / edited).write_text("later work")
    after = tree(folder)
    with pytest.raises(SkillError, match="Nothing was undone"):
        core.changes.undo()
    assert (tree(folder), trashed(), core.changes.can_undo()) == (after, ["b.txt"], True)


def test_undo_brings_edits_back_with_a_moved_file_and_names_one_that_is_gone(apply, folder, core):
    kept, gone = apply(("move", "a.txt", "new/"), ("move", "b.txt", "new/"))
    kept.write_text("later work")
    gone.unlink()
    assert core.changes.undo() == [
        f"{gone} is no longer there, so it was left out.",
        f"Put {folder}/a.txt back.",
    ]
    assert (folder / "a.txt").read_text() == "later work"


def test_a_move_to_another_disk_and_back(apply, folder, core, monkeypatch):
    def rename(source, target, real=os.rename):
        if "Trash" not in f"{source}{target}" and ("usb" in source.parts) != ("usb" in target.parts):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        real(source, target)

    before = tree(folder)
    monkeypatch.setattr(journal.os, "rename", rename)
    apply(("move", "sub", "usb/"))
    assert ((folder / "usb/sub/a.txt").read_text(), trashed()) == ("sub/a.txt", ["sub"])
    core.changes.undo()
    assert tree(folder) == before


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("undoing", [False, True])
def test_a_kill_at_any_step_leaves_all_or_nothing(tmp_path, undoing):
    """The process dies just before, and just after, each rename in turn."""

    def work(core, folder):
        caller = caller_for(tmp_path / "scratch", {"file_changes": True}, paths=frozenset({folder}))
        steps = [("move", "a.txt", "new/"), ("copy", "sub", "new/"), ("trash", "b.txt", None)]
        operations = [{"op": op, "source": str(folder / name), "destination": to} for op, name, to in steps]
        core.changes.serve(caller, {"operations": operations})

    def die_at(moment, folder):
        moments, real = itertools.count(), os.rename

        def rename(source, target):
            for act in (lambda: real(source, target), lambda: None):
                if next(moments) == moment:
                    os._exit(9)
                act()

        os.rename, core = rename, Core()
        core.changes.undo() if undoing else work(core, folder)

    for moment in range(6):
        folder = fill(tmp_path / str(moment))
        original = tree(folder)
        if undoing:
            with Core() as core:
                work(core, folder)
        before = tree(folder)
        if not (child := os.fork()):
            try:
                die_at(moment, folder)
            finally:
                os._exit(0)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
        with Core() as core:
            changes = Changes(core.database, core.settings)
            assert tree(folder) == before
            if undoing:
                changes.undo()
                assert tree(folder) == original


NAMES = st.sampled_from(["a.txt", "b.txt", "sub", "sub/a.txt", "new", "new/a.txt", "a (2).txt"])
OPERATIONS = st.tuples(st.sampled_from(["move", "rename", "copy", "trash"]), NAMES, NAMES)


@settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.lists(OPERATIONS, min_size=1, max_size=2), max_size=8))
def test_undo_restores_the_folder_after_any_changes(apply, core, tmp_path, batches):
    folder = fill(Path(tempfile.mkdtemp(dir=tmp_path)))
    original = tree(folder)
    for operations in batches:
        before = tree(folder)
        try:
            apply(*operations, root=folder, request=folder.name)
        except SkillError:
            assert tree(folder) == before
    if core.changes.can_undo(folder.name):
        core.changes.undo(folder.name)
    assert tree(folder) == original
