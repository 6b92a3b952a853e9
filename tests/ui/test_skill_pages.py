import json
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from deskhand.assistant import evaluating
from deskhand.calls import Call, Envelope
from deskhand.routing.evaluation import read_cases
from deskhand.ui.kit.table import Table
from tests.support import mcp_server
from tests.support.window import named, words_of


def rows(page, title):
    model = named(page, Table, title).model()
    return [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]


def test_consent_shows_the_permissions_and_a_broken_skill_its_error(user, write_skill):
    permissions = {"hosts": ["api.example.org"], "network": "direct"}
    write_skill("post_it", "def run(args, ctx): ...", permissions=permissions)
    write_skill("no_code")
    page = user.window.open_settings("skills").page
    user.see("there is no executor.py", page)
    for answer in ("Cancel", "Allow"):
        assert "post_it" not in user.core.registry.enabled() and not page.switches["post_it"].isChecked()
        user.click("Post it", page)
        consent = user.dialog()
        assert "Reach api.example.org" in words_of(consent) and "is not checked" in words_of(consent)
        user.click(answer, consent)
    user.wait(lambda: "post_it" in user.core.registry.enabled() and page.switches["post_it"].isChecked())


def test_a_skill_is_installed_updated_rolled_back_and_removed(user, tmp_path):
    page, registry = user.window.open_settings("skills").page, user.core.registry
    (source := tmp_path / "post_it").mkdir()
    (source / "executor.py").write_text("def run(args, ctx): ...")
    for version, permissions, shown in (
        ("1.0.0", {"notes": True}, "Read and change your notes"),
        ("2.0.0", {"notes": True, "generate": True}, "asks for more than you allowed before"),
    ):
        manifest = {"name": "post_it", "version": version, "description": "Post it.", "parameters": {}}
        (source / "skill.yaml").write_text(yaml.safe_dump(manifest | {"permissions": permissions}))
        user.wait(user.buttons("Add a skill")[0].isEnabled)
        user.click("Add a skill")
        user.choose("From a zip")
        user.save_as(Path(shutil.make_archive(tmp_path / version, "zip", tmp_path, "post_it")))
        user.see(shown)
        user.click("Allow")
        user.see(version, page)
    assert "post_it" in registry.enabled()
    for item, happened in (
        ("Go to version 1.0.0", lambda: "1.0.0" in words_of(page)),
        ("Put on trial", lambda: "On trial" in words_of(page)),
    ):
        user.click("More for Post it")
        user.choose(item)
        user.wait(happened)
    assert registry.get("post_it").manifest.version == "1.0.0" and registry.on_trial("post_it")
    user.click("More for Post it")
    user.choose("Remove")
    user.click("Remove")
    user.wait(lambda: "post_it" not in page.switches)


def test_an_mcp_server_is_added_with_consent_and_its_tools_become_skills(user, tmp_path):
    server = {"command": sys.executable, "args": [shutil.copy(mcp_server.__file__, tmp_path)]}
    page = user.window.open_settings("servers").page
    page.configuration.setPlainText(json.dumps({"mcpServers": {"box": server}}))
    user.click("Add")
    user.see("The server box asks to:")
    user.click("Allow")
    user.see(f"Tools: {len(mcp_server.TOOLS)}", page)
    assert "box_echo" in user.core.registry.enabled() and not page.configuration.toPlainText()
    user.click("Remove box")
    user.click("Remove")
    user.wait(lambda: "box_echo" not in user.core.registry.enabled())


def test_health_shows_calls_and_failures(user):
    user.core.log.save(Call("calculate", {}, "a", envelope=Envelope("ok", meta={"seconds": 0.02})))
    failure = Envelope("error", None, {"code": "zero", "message": "That divides by zero."}, {"seconds": 0.04})
    user.core.log.save(Call("calculate", {}, "b", envelope=failure))
    page = user.window.open_settings("health").page
    user.see("Read document, Save note, Summarize text", page)
    assert rows(page, "Skills") == [["Calculate", "2", "50%", "30 ms", "0"]]
    assert rows(page, "Commonest failures") == [["Calculate", "1", "That divides by zero."]]


@pytest.mark.model
def test_the_evaluation_runs_from_its_button(user, monkeypatch):
    cases = [{"query": "what is 12 times 7", "expected": skill} for skill in ("calculate", "get_weather")]
    monkeypatch.setattr(evaluating, "default_cases", lambda core: read_cases(cases))
    page = user.window.open_settings("health").page
    user.click("Run the evaluation")
    user.see("Evaluation of 2 requests", page)
    assert rows(page, "Evaluation of 2 requests")[0] == ["The right skill, or rightly none", "50%", ""]
    assert rows(page, "Misses") == [["Calculate", "Get weather", "1"]]
