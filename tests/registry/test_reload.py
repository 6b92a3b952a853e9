import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from deskhand.assistant.core import Core
from deskhand.events import Frontend
from deskhand.registry import copies, folders
from deskhand.registry.watching import Watcher
from deskhand.runtime.scope import Scope
from deskhand.sdk import SkillError
from tests.support.callers import answering


def giving(value):
    return f"def run(args, ctx): return {value!r}"


def test_the_least_skill_is_live_at_once_and_gone_with_its_folder(run, write_skill):
    folder = write_skill("answer", giving(42))
    assert run("answer").data == 42
    shutil.rmtree(folder)
    assert run("answer").error["code"] == "unknown_skill"


def test_a_hundred_reloads_under_continuous_calls_mix_no_versions_and_lose_no_call(
    core, write_skill, home, monkeypatch
):
    monkeypatch.setattr(copies, "QUIET_SECONDS", 0)
    source = """
        def run(args, ctx):
            ctx.progress("begun")
            import late
            return [{0}, late.VERSION, int(open(late.__file__.replace("late.py", "data.txt")).read())]
    """
    folder = home / "skills" / "counter"

    def save(version):
        # Under the lock of reloads, as one save: on a busy machine no pause between files is short enough.
        with core.registry._reloading:
            write_skill("counter", source.format(version), version=str(version))
            (folder / "late.py").write_text(f"VERSION = {version}")
            (folder / "data.txt").write_text(str(version))
        core.registry.reload()
        assert core.registry.get("counter").manifest.version == str(version)

    begun, done = threading.Semaphore(0), threading.Event()
    front = Frontend(lambda event: getattr(event, "note", "") == "begun" and begun.release())

    def keep_calling():
        envelopes = []
        try:
            while not done.is_set():
                core.registry.reload()
                envelopes.append(core.runner.run("counter", {}, Scope(front)).envelope)
        finally:
            begun.release(100)
        return envelopes

    save(0)
    with ThreadPoolExecutor(2) as pool:
        callers = [pool.submit(keep_calling) for _ in range(2)]
        try:
            for version in range(1, 101):
                assert begun.acquire(timeout=120)
                save(version)
        finally:
            done.set()
    envelopes = [envelope for caller in callers for envelope in caller.result()]
    assert len(envelopes) >= 100
    assert [e for e in envelopes if e.data != [int(e.meta["version"])] * 3] == []
    assert len({e.meta["version"] for e in envelopes}) > 10
    assert len(core.log.latest()) == len(envelopes)


def test_a_folder_that_changes_while_it_is_copied_is_copied_again(core, write_skill, monkeypatch):
    write_skill("answer", giving(1), version="1")
    copy, edits = copies._copy, [lambda: write_skill("answer", giving(2), version="2")]

    def disturbed(*arguments):
        revision = copy(*arguments)
        if edits:
            edits.pop()()
        return revision

    monkeypatch.setattr(copies, "_copy", disturbed)
    core.registry.reload()
    assert [version.version for version in core.registry.versions("answer")] == ["2"]


@pytest.mark.parametrize("change", ["edit", "remove"])
def test_a_running_call_ends_on_the_version_that_it_began_with(core, run, write_skill, change):
    folder = write_skill("slow", "def run(args, ctx):\n ctx.progress('begun')\n import late\n return late.X")
    (folder / "late.py").write_text("X = 'old'")

    def meanwhile(event):
        if getattr(event, "note", "") == "begun":
            (folder / "late.py").write_text("X = 'new'") if change == "edit" else shutil.rmtree(folder)
            core.registry.reload()

    assert run("slow", front=Frontend(meanwhile)).data == "old"
    assert run("slow").data == ("new" if change == "edit" else None)


@pytest.mark.parametrize(
    ("file", "text"),
    [("skill.yaml", "name: answer\nvers"), ("executor.py", ""), ("executor.py", "def run(args, ctx:")],
)
def test_a_broken_edit_leaves_the_last_good_version_in_use_even_after_a_restart(
    core, run, write_skill, file, text
):
    folder = write_skill("answer", giving(1))
    core.registry.reload()
    (folder / file).write_text(text)
    assert run("answer").data == 1
    with Core() as restarted:
        problem = restarted.registry.snapshot.problems[folder]
        assert file in problem and "version 1.0.0 stays in use" in problem
        assert restarted.runner.run("answer", {}, Scope()).envelope.data == 1
    write_skill("answer", giving(2))
    assert (run("answer").data, core.registry.snapshot.problems) == (2, {})


def test_a_workflow_edited_into_nonsense_keeps_its_last_good_version(core, run, write_skill):
    write_skill("answer", giving(1))
    folder = write_skill("relay", steps=[{"id": "a", "skill": "answer"}])
    core.registry.reload()
    write_skill("relay", steps=[{"id": "a", "skill": "nowhere"}])
    assert run("relay").data == 1
    assert "no skill named nowhere" in core.registry.snapshot.problems[folder]


def test_no_skill_takes_the_name_of_a_built_in_one_or_of_its_original(core, write_skill, home):
    impostor, original = write_skill("calculate", giving(1)), write_skill("answer", giving(1))
    copy = shutil.copytree(original, home / "skills" / "a copy")
    core.registry.reload()
    assert (core.registry.get("calculate").source, core.registry.get("answer").origin) == (
        "builtin",
        original,
    )
    assert set(core.registry.snapshot.problems) == {impostor, copy}


def test_rolling_back_holds_until_the_next_edit_and_the_log_has_each_version(core, run, write_skill):
    for version in "12":
        folder = write_skill("answer", giving(version), version=version)
        run("answer")
    core.registry.roll_back("answer")
    os.utime(folder / "executor.py")
    assert run("answer").data == "1"
    assert (folder / "executor.py").read_text() == giving("2")
    with pytest.raises(SkillError, match="no earlier version"):
        core.registry.roll_back("answer")
    write_skill("answer", giving("3"), version="3")
    assert run("answer").data == "3"
    assert [call.envelope.meta["version"] for call in core.log.latest()] == ["3", "1", "2", "1"]


def test_old_copies_go_a_day_after_their_versions(core, write_skill, monkeypatch):
    monkeypatch.setattr(folders, "KEPT_VERSIONS", 2)

    def save(number):
        write_skill("answer", giving(number))
        core.registry.reload()
        return len(list(copies.root().iterdir()))

    assert [save(number) for number in range(3)] == [1, 2, 3]
    for copy in copies.root().iterdir():
        os.utime(copy, (0, 0))
    assert (save(3), len(core.registry.versions("answer"))) == (3, 2)


def test_a_damaged_copy_is_made_again(core, run, write_skill):
    write_skill("answer", giving(1))
    core.registry.reload()
    (core.registry.get("answer").folder / "executor.py").write_text("def ru")
    assert run("answer").data == 1


def test_an_edit_that_asks_for_more_waits_for_consent(core, run, write_skill):
    write_skill("answer", giving(1), permissions={"hosts": ["a.example"]})
    assert run("answer").status == "denied"
    core.registry.switch("answer", True)
    write_skill("answer", giving(2), permissions={"hosts": ["a.example"]})
    assert run("answer").data == 2
    write_skill("answer", giving(3), permissions={"hosts": ["a.example", "b.example"]})
    assert run("answer").status == "denied"


def test_consent_ends_with_the_folder(core, run, write_skill):
    folder = write_skill("answer", giving(1), permissions={"notes": True})
    core.registry.reload()
    core.registry.switch("answer", True)
    shutil.rmtree(folder)
    core.registry.reload()
    write_skill("answer", giving("another author's"), permissions={"notes": True})
    assert run("answer").status == "denied"


def test_a_skill_on_trial_asks_before_each_call_until_it_is_promoted(core, run, write_skill):
    write_skill("answer", giving(1))
    core.registry.set_trial("answer", True)
    refusing, shown = answering(False)
    assert (run("answer", front=refusing, word="hi").status, run("answer").data) == ("denied", 1)
    assert shown[0].lines == ['word: "hi"']
    core.registry.set_trial("answer", False)
    assert run("answer", front=refusing).data == 1


def test_a_link_brings_nothing_from_outside_into_the_copy(core, write_skill, tmp_path):
    (tmp_path / "private.txt").write_text("mine")
    folder = write_skill("answer", giving(1))
    (folder / "file").symlink_to(tmp_path / "private.txt")
    (folder / "folder").symlink_to(tmp_path)
    core.registry.reload()
    assert {path.name for path in core.registry.get("answer").folder.iterdir()} == {
        "skill.yaml",
        "executor.py",
    }


def test_a_start_reads_no_folder_that_has_not_changed(core, write_skill, monkeypatch):
    write_skill("answer", giving(1))
    core.registry.reload()
    snapshot = core.registry.snapshot
    monkeypatch.setattr(folders, "load_skill", None)
    core.registry.reload()
    with Core() as restarted:
        assert restarted.registry.snapshot.skills == snapshot.skills
    assert core.registry.snapshot is snapshot


def test_a_saved_skill_goes_live_with_no_request(core, write_skill):
    live = threading.Event()
    with closing(Watcher(core.registry, lambda: "answer" in core.registry.snapshot.skills and live.set())):
        write_skill("answer", giving(1))
        assert live.wait(60)
