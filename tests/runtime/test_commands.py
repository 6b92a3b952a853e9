import shutil

import pytest
import yaml

from tests.support.docs import blocks

pytestmark = pytest.mark.usefixtures("no_builtins")


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
def test_the_documented_skill_in_node_runs_confined(run, write_skill, tmp_path):
    [manifest], [source] = (blocks("command-skills.md", language) for language in ("yaml", "js"))
    folder = write_skill(**yaml.safe_load(manifest))
    (folder / "index.js").write_text('console.log("only printed");\n' + source)
    (file := tmp_path / "words.txt").write_text("привет", encoding="utf-8")
    assert run("shout_file", path=str(file)).data == {"text": "ПРИВЕТ"}
    # With no format, the path is a plain string and grants nothing.
    write_skill("shout_file", command=["node", "index.js"])
    assert "EACCES" in run("shout_file", path=str(file)).meta["printed"]


@pytest.mark.parametrize(
    ("script", "code"),
    [
        ("echo broken >&2; exit 4", "crashed"),
        ("sleep 60 & exit 0", "crashed"),
        ("echo '{oops'", "bad_output"),
        ("echo '{\"request\": 1}'", "bad_output"),
        ("yes", "timeout"),
        ("sleep 60", "timeout"),
    ],
)
def test_a_program_that_misbehaves_and_reads_nothing(run, write_skill, script, code):
    write_skill("odd", command=["sh", "-c", script], timeout=0.5 if code == "timeout" else 30)
    assert run("odd", text="x" * (2**20 if script == "sleep 60" else 1)).error["code"] == code


def test_a_script_in_the_skills_folder(run, write_skill):
    script = write_skill("local", command=["./run.sh"]) / "run.sh"
    script.write_text("#!/bin/sh\nread call\necho '{\"data\": 7}'\n")
    script.chmod(0o700)
    assert run("local").data == 7


def test_a_version_managers_shim_is_passed_over(run, write_skill, tmp_path, monkeypatch):
    (shim := tmp_path / "shims/python3").parent.mkdir()
    shim.write_text("#!/bin/sh\nexit 1\n")
    shim.chmod(0o700)
    monkeypatch.setenv("PATH", str(shim.parent))
    folder = write_skill("snake", command=["python3", "main.py"])
    (folder / "main.py").write_text("input(); print('{\"data\": 7}')")
    assert run("snake").data == 7
