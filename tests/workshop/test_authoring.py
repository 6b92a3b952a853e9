import shutil

import pytest
import yaml

from deskhand.assistant.workshop import checking, scaffold
from deskhand.events import Frontend
from deskhand.routing.query import Choice
from deskhand.sdk import SkillError
from tests.support.callers import answering
from tests.support.web import serving


@pytest.fixture
def check(core, monkeypatch):
    """The faults of a skill with these cases, routing apart."""
    monkeypatch.setattr(
        checking.Selector, "choose", lambda *_, **__: Choice("chat", None, [], 1, "retrieval")
    )
    monkeypatch.setattr(checking, "default_cases", lambda core: [])

    def faults(folder, *cases, front=None):
        if cases:
            (folder / "cases.yaml").write_text(yaml.safe_dump(cases))
        findings = checking.check(core, folder, front or answering(True)[0])
        return [
            finding.text for finding in findings if finding.level == "fault" and finding.about != "routing"
        ]

    return faults


@pytest.mark.parametrize(
    "node",
    [False, pytest.param(True, marks=pytest.mark.skipif(not shutil.which("node"), reason="no Node.js"))],
)
def test_a_new_skill_is_live_and_passes_its_cases(core, run, check, node):
    folder = scaffold.create(core, "feed_cat", 'Feed "Tom": twice,\n# daily, $name 猫', node=node)
    assert core.registry.get("feed_cat").manifest.description == 'Feed "Tom": twice, # daily, $name 猫'
    assert run("feed_cat", subject="Tom").data == {"text": "This skill ran for Tom."}
    assert check(folder) == []


@pytest.mark.parametrize("name", ["calculate", "Feed-Cat", "../up", "broken"])
def test_a_new_skill_needs_a_good_name_that_is_free(core, write_skill, home, name):
    write_skill("broken")
    with pytest.raises(SkillError):
        scaffold.create(core, name)
    assert [path.name for path in home.glob("skills/**/*")] == ["broken", "skill.yaml"]


def test_faults_of_the_manifest(check, source):
    assert check(source("calculate")) == ["The name calculate is taken by a built-in skill."]
    assert "executor.py, line 1" in check(source(code="def"))[0]
    assert "need args" in check(source(), {"ask": "hi", "expect": 1})[0]
    folder = source(
        "sloppy",
        permisions={},
        author="me",
        parameters={"properties": {"n": {"type": "integer"}}, "required": ["m"]},
        examples=[{"text": "two", "arguments": {"n": "two"}}],
    )
    misspelt, required, example = check(folder)
    assert "Did you mean permissions?" in misspelt and required.startswith("m is") and "'two'" in example


def test_each_case_that_does_not_hold_is_a_fault(check, source):
    code = "def run(args, ctx): return {'half': 1 / args['n'], 'size': len(open(args['file']).read())}"
    folder = source(
        code=code, reply="{{ half }}", parameters={"properties": {"n": {}, "file": {"format": "file"}}}
    )
    (folder / "sample.txt").write_text("abc")
    two = {"n": 2, "file": "sample.txt"}
    wrong, silent, unfailing, crashed = check(
        folder,
        {"args": two, "expect": {"size": 3}, "says": "0.5"},
        {"args": two, "expect": {"half": 2}},
        {"args": two, "says": "a half"},
        {"args": two, "error": "bad"},
        {"args": two | {"n": 0}},
    )
    assert 'expected {"half": 2}, got {"half": 0.5' in wrong and "lacks 'a half'" in silent
    assert "should have failed" in unfailing and "ZeroDivisionError" in crashed


def test_cases_need_consent_and_change_and_send_nothing(core, check, source):
    code = """from deskhand.sdk import changes
def run(args, ctx):
    ctx.request("notes", do="add", text="A note")
    (ctx.scratch / "a.txt").write_text("a")
    changes.create(ctx, ctx.scratch / "a.txt")
    return ctx.http.request(args["method"], args["url"]).json()"""
    folder = source(code=code, permissions={"notes": True, "file_changes": True, "hosts": ["127.0.0.1"]})
    with serving({"/": {"real": True}}) as server:
        get, post = ({"method": method, "url": server.url} for method in ("GET", "POST"))
        assert "not allowed" in check(folder, {"args": get}, front=Frontend())[0]
        [fault] = check(
            folder,
            {"args": get, "expect": {"real": True}},
            {"args": post, "http": {"POST /": [1]}, "expect": [1]},
            {"args": post},
        )
    assert "as POST /" in fault
    assert [request.method for request in server.requests] == ["GET"]
    assert (core.notes.all(), core.log.latest(), core.registry.consented("answer")) == ([], [], {})
    assert list(core.settings.output_folder.glob("*")) == []


@pytest.mark.model
def test_a_skill_that_would_take_others_requests_is_found_out(core, deskhand, source, monkeypatch):
    cases = checking.default_cases(core)
    weather = [case for case in cases if case.expected == ["get_weather"]][:2]
    idle = [case for case in cases if not case.expected][:2]
    monkeypatch.setattr(checking, "default_cases", lambda core: weather + idle)
    examples = [case.query for case in weather + idle]
    folder = source("tell_sky", description="Tell the weather.", examples=examples)
    status, report = deskhand("skills", "check", folder)
    found = {finding["about"]: finding["text"] for finding in report["findings"]}
    assert (status, report["ok"]) == (1, False)
    assert "from get_weather" in found["stolen"] and "get_weather" in found["overlap"]
    assert "It would be called for" in found["false_call"]


@pytest.mark.model
def test_the_model_drafts_the_lines_that_routing_reads(core, deskhand, source):
    folder = source("tune_guitar", description="Give the notes for tuning a guitar.")
    status, lines = deskhand("skills", "check", folder, "--draft")
    assert status == 0 and "guitar" in lines["use_when"] and "guitar" in lines["examples"][0]
    assert any(
        skill.manifest.description in lines["not_when"] for skill in core.registry.snapshot.skills.values()
    )
