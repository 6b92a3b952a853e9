import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from deskhand.cli.main import COMMANDS, main
from tests.support.keyring import fake_keyring
from tests.support.web import serving


def test_run_prints_the_envelope_and_the_log_keeps_it(deskhand):
    status, envelope = deskhand("run", "calculate", "--args", '{"expression": "17.5% of 2340"}')
    assert (status, envelope["status"], envelope["data"]["result"]) == (0, "ok", "409.5")
    assert deskhand("run", "calculate", "--args", "{}")[0] == 1
    newest, oldest = deskhand("log")[1]
    assert newest["error"]["field"] == "expression"
    assert (oldest["arguments"], oldest["meta"]["skill"]) == ({"expression": "17.5% of 2340"}, "calculate")


@pytest.mark.parametrize(("skill", "arguments"), [("no_such", "{}"), ("calculate", "{"), ("calculate", "[]")])
def test_a_bad_run_is_an_envelope_too(deskhand, skill, arguments):
    status, envelope = deskhand("run", skill, "--args", arguments)
    assert (status, envelope["status"], set(envelope)) == (1, "error", {"status", "data", "error", "meta"})


def test_a_switch_is_remembered_and_honoured(deskhand):
    deskhand("skills", "disable", "calculate")
    assert [skill["name"] for skill in deskhand("skills", "list")[1] if not skill["enabled"]] == ["calculate"]
    assert deskhand("run", "calculate", "--args", '{"expression": "1"}')[1]["status"] == "denied"
    deskhand("skills", "enable", "calculate")
    assert deskhand("run", "calculate", "--args", '{"expression": "1"}')[0] == 0


def test_a_change_needs_yes_without_a_terminal_and_can_be_undone(deskhand, tmp_path):
    saving = (
        "run",
        "save_file",
        "--args",
        json.dumps({"content": "words", "destination": f"{tmp_path}/a.txt"}),
    )
    assert deskhand(*saving)[1]["status"] == "denied"
    assert deskhand(*saving, "--yes")[0] == 0
    assert (tmp_path / "a.txt").read_text().strip() == "words"
    assert deskhand("undo")[0] == 0
    assert not (tmp_path / "a.txt").exists()


def test_a_folder_is_granted_and_taken_back(deskhand, tmp_path):
    (tmp_path / "tides.txt").write_text("High water at noon.")
    assert deskhand("folders", "add", tmp_path) == (0, [str(tmp_path)])
    found = deskhand("run", "find_files", "--args", '{"content": "noon"}')[1]["data"]["files"]
    assert [file["path"] for file in found] == [str(tmp_path / "tides.txt")]
    assert deskhand("folders", "remove", tmp_path) == (0, [])


def test_a_secret_is_read_from_standard_input_and_never_listed(deskhand, monkeypatch):
    fake_keyring(monkeypatch)
    monkeypatch.setattr("sys.stdin", io.StringIO("hunter-two\n"))
    assert deskhand("secrets", "set", "KEY", "--host", "example.com") == (
        0,
        [{"name": "KEY", "hosts": ["example.com"]}],
    )
    assert deskhand("secrets", "remove", "KEY") == (0, [])


def test_a_setting_is_checked(deskhand):
    assert deskhand("config", "set", "offline", "false") == (0, {"offline": False})
    status, failure = deskhand("config", "set", "search.url", "nonsense")
    assert (status, failure["error"]["field"]) == (1, "search.url")


def test_doctor_says_what_is_missing(deskhand):
    checks = {check["name"]: check for check in deskhand("doctor")[1]}
    assert checks["database"]["holds"]
    assert "deskhand models get" in checks["chat model"]["detail"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_bad_batch_line_is_named_before_anything_runs(deskhand, tmp_path, newline):
    (tmp_path / "batch.jsonl").write_text('{"id": 1, "query": "hi"}\n\n{"id": 2}\n', newline=newline)
    status, failure = deskhand("ask", "--batch", tmp_path / "batch.jsonl")
    assert status == 1
    assert 'line 3, has no "query"' in failure["error"]["message"]


def test_a_document_cannot_drive_the_terminal(capsys, write_skill):
    write_skill("paint", r"def run(args, ctx): return {'text': 'a\x1b[2Jb'}")
    main(["run", "paint"])
    assert capsys.readouterr().out == "a[2Jb\n"


def test_help_imports_nothing_heavy():
    script = "import sys; from deskhand.cli.main import build_parser; build_parser(None); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "deskhand.cli.main" in loaded
    assert not {"numpy", "pydantic", "PySide6", "sqlite_utils"} & set(loaded)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_is_documented(command):
    assert f"deskhand {command}" in (Path(__file__).parents[2] / "docs/commands.md").read_text(
        encoding="utf-8"
    )


def test_a_text_may_begin_with_a_slash_and_a_missing_file_is_no_text(deskhand, tmp_path):
    def count(text):
        return deskhand("run", "count_words", "--args", json.dumps({"text": text}))[1]

    assert count("/* three more words */")["data"]["words"] == 3
    assert count(f"{tmp_path}/my notes.txt")["error"]["code"] == "not_found"


def test_run_trusts_an_address_in_any_argument(deskhand, write_skill):
    source = "def run(args, ctx): return ctx.http.get(args['link']).json()"
    write_skill(
        "peek", source, parameters={"properties": {"link": {"type": "string"}}}, permissions={"hosts": ["*"]}
    )
    deskhand("skills", "enable", "peek")
    with serving({"/a": {"fine": True}}) as server:
        _, envelope = deskhand("run", "peek", "--args", json.dumps({"link": f"{server.url}/a"}))
    assert envelope["data"] == {"fine": True}


def test_a_result_that_is_no_json_is_an_error(deskhand, write_skill):
    write_skill("bag", "def run(args, ctx): return {'items': {1, 2}}")
    assert "set" in deskhand("run", "bag")[1]["error"]["message"]
