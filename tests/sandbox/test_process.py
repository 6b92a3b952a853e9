import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from deskhand.calls import Cancelled
from deskhand.sandbox import portable, process
from deskhand.sandbox.policy import Policy
from deskhand.sandbox.probe import enforced
from deskhand.sandbox.process import Process, require_confinement
from deskhand.sandbox.spares import Spares
from deskhand.sdk import Denied, SkillError
from tests.support.confined import confined, running, survivors


def launch(command, policy, folder=None):
    started = Process()
    started.start_command(command, policy, folder)
    return started


def test_a_long_lived_command_gets_its_folders_and_environment(tmp_path):
    (shared := tmp_path / "shared").mkdir()
    (tmp_path / "private.txt").write_text("private")
    policy = Policy(writable=(shared,), environment={"GREETING": "hello"})
    with launch(["sh"], policy, shared) as shell:

        def ask(line):
            shell.stdin.write(line.encode() + b"\n")
            shell.stdin.flush()
            return shell.stdout.readline().decode().strip()

        assert ask("echo $GREETING > made.txt; cat made.txt") == "hello"
        assert ask("cat ../private.txt || echo refused") == "refused"
    assert (shared / "made.txt").exists()
    assert "Permission denied" in shell.printed
    assert not running(shell.pid) and not shell.scratch.exists()


def test_a_missing_program_is_named():
    with pytest.raises(SkillError, match="no-such-program is not installed"):
        launch(["no-such-program"], Policy())


def test_a_programs_path_grants_nothing(tmp_path):
    (outside := tmp_path / "outside").write_text("#!/bin/sh\necho ran")
    outside.chmod(0o700)
    (folder := tmp_path / "skill").mkdir()
    (folder / "run").symlink_to(outside)
    with launch(["./run"], Policy(), folder) as started:
        assert started.stdout.read() == b""


@pytest.mark.parametrize("name", ["yaml", "dataclasses"], ids=["not yet loaded", "loaded before the job"])
def test_a_skills_own_packages_come_first(tmp_path, name):
    (tmp_path / f"{name}.py").write_text("ORIGIN = 'its own'")
    assert confined(f"import {name}; return {name}.ORIGIN", packages=tmp_path) == "its own"


def test_a_process_with_a_thread_refuses_its_job_and_an_idle_spare_has_none():
    source = """if True:
        import os, threading
        from deskhand.sandbox import child
        child._use_idle_time()
        print(len(os.listdir("/proc/self/task")))
        threading.Thread(target=threading.Event().wait, daemon=True).start()
        child.confine({"limits": {}, "abi": 1})
    """
    idle, held = os.pipe()
    done = subprocess.run([sys.executable, "-c", source], stdin=idle, capture_output=True, text=True)
    os.close(idle), os.close(held)
    assert (done.stdout, "would stay unconfined" in done.stderr) == ("1\n", True)


def test_the_libraries_of_the_built_in_skills_load():
    body = "import duckdb, onnxruntime; return duckdb.sql('select sum(range) from range(1000)').fetchall()"
    assert confined(body) == [[499500]]


def test_a_spare_is_used_once_and_replaced_if_it_was_killed():
    spares = Spares()
    before = set(psutil.Process().children())
    with spares.take() as first, spares.take() as second:
        assert first.pid != second.pid
    with spares.take():
        confined("pass")  # long enough for the next spare to start
    for spare in set(psutil.Process().children()) - before:
        spare.kill()
        assert not survivors([spare.pid])
    with spares.take() as third:
        assert third.exit_status is None
        spares.close()
        assert isinstance(third.failure, Cancelled)
    assert set(psutil.Process().children()) <= before


def test_the_probe_finds_what_is_enforced(monkeypatch):
    assert all(check.holds for check in enforced())
    monkeypatch.setenv("DESKHAND_LANDLOCK_ABI", "0")
    assert [check.name for check in enforced() if check.holds] == ["The kernel limits a skill's memory"]
    with pytest.raises(Denied, match="only built-in skills"):
        require_confinement("stranger")


def test_the_module_for_other_systems_watches_and_kills(monkeypatch):
    monkeypatch.setattr(process, "system", portable)
    with pytest.raises(SkillError, match="100 MB"):
        confined("held = b'x' * 200 * 2**20; time.sleep(20)", Policy(memory_mb=100))
    child = confined("return subprocess.Popen(['sleep', '5']).pid")
    assert not survivors([child], 3)


@pytest.mark.parametrize("installed", [True, False], ids=["by pip", "as source"])
def test_packages_outside_the_prefix_are_imported_and_other_files_stay_closed(tmp_path, installed):
    libraries, working = tmp_path / "libraries", tmp_path / "working"
    for path in (libraries / "far" / "__init__.py", libraries / "notes.txt", working / "settings.py"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("WORD = 'found'")
    if installed:
        (libraries / "far-1.dist-info").mkdir()
    body = """
        import far
        def opens(path):
            try:
                return bool(open(path).read())
            except PermissionError:
                return False
        return [far.WORD, *map(opens, paths)]"""
    program = (
        "import sys; from tests.support.confined import confined;"
        "print(*confined(sys.argv[1], paths=sys.argv[2:]))"
    )
    search = os.pathsep.join(["", str(libraries), str(Path(__file__).parents[2])])
    printed = subprocess.check_output(
        [sys.executable, "-c", program, body, libraries / "notes.txt", working / "settings.py"],
        cwd=working,
        env=os.environ | {"PYTHONPATH": search},
        text=True,
    )
    assert printed.split() == ["found", str(installed), "False"]
