import json
import os
from dataclasses import replace
from types import SimpleNamespace

import pytest

from deskhand import paths
from deskhand.events import CallChanged, Frontend, Progress, TextWritten
from deskhand.runtime import checker, exchange, templates
from deskhand.runtime.recorder import Recorder
from deskhand.runtime.runner import Runner
from deskhand.runtime.scope import Scope
from deskhand.sdk import Denied, SkillError, protocol
from tests.support.confined import executor, running
from tests.support.keyring import fake_keyring

pytestmark = pytest.mark.usefixtures("no_builtins")


def taking(**properties):
    return {"type": "object", "properties": properties}


FILE = {"type": "string", "format": "file"}


@pytest.fixture
def serving(core):
    """A runner whose services are the given functions."""

    def make(**services):
        core.registry.reload()
        runner = Runner(core.registry, core.log, core.settings, core.secrets, core.outbound, services)
        core.exits.callback(runner.close)
        return runner

    return make


def test_a_call_is_run_announced_and_logged(core, write_skill):
    write_skill(
        "greet",
        executor("""
            from . import wording
            print("noise"); os.write(1, b'{"data": "noise"}\\n'); sys.stdin.read()
            ctx.progress(1, 2, "halfway"); ctx.show("Hel")
            return {"text": wording.HELLO + name + mark, "context": ctx.context}
        """),
        parameters=taking(name={"type": "string"}, mark={"default": "!"}),
        context=["language"],
    ).joinpath("wording.py").write_text("HELLO = 'Hello '")
    events = []
    scope = Scope(Frontend(emit=events.append), context={"language": "zh", "home_city": "Oslo"})
    call = core.runner.run("greet", {"name": "李"}, scope, routing={"decided_by": "user"})
    assert call.data == {"text": "Hello 李!", "context": {"language": "zh"}}
    assert {"validate", "confine", "run", "check"} <= call.envelope.meta["stages"].keys()
    started = CallChanged(replace(call, envelope=None))
    assert events == [started, Progress("halfway", 1, 2), TextWritten("Hel"), CallChanged(call)]
    assert core.log.latest() == [call]
    assert core.runner.run("greet", {"name": "x"}, scope, logged=False).status == "ok"
    assert core.log.latest() == [call]


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        ("1 / 0", "error", "skill_failed"),
        ("sys.exit(0)", "error", "skill_failed"),
        ("os._exit(3)", "error", "crashed"),
        ("ctypes.string_at(0)", "error", "crashed"),
        ("socket.socket()", "denied", "blocked"),
        ("return {'count': 'many'}", "error", "invalid_result"),
        ("ctx.request('nonsense')", "error", "bad_request"),
        ("ctx.request('changes', operations=[])", "denied", "not_permitted"),
        ("return {'text': 'x' * 2**20}", "error", "output_too_large"),
        ("while True: ctx.show('x')", "error", "too_many_requests"),
    ],
)
def test_a_failure_becomes_an_envelope(run, write_skill, monkeypatch, body, status, code):
    monkeypatch.setattr(protocol, "MAX_BYTES", 2**19)
    monkeypatch.setattr(exchange, "MAX_REQUESTS", 50)
    write_skill("fail", executor(body), returns=taking(count={"type": "integer"}))
    envelope = run("fail")
    assert (envelope.status, envelope.error["code"], envelope.data) == (status, code, None)


@pytest.fixture
def clock(monkeypatch):
    """The skills' clock, which moves only by the seconds that a test adds to this list."""
    passed = []
    monkeypatch.setattr(exchange, "time", SimpleNamespace(monotonic=lambda: sum(passed)))
    return passed


def test_an_endless_loop_times_out_with_its_children(run, write_skill, clock):
    def emit(event):
        if isinstance(event, TextWritten):
            children.append(int(event.text))
            clock.append(31)

    write_skill("spin", executor("ctx.show(str(subprocess.Popen(['sleep', '60']).pid))\nwhile True: pass"))
    children = []
    assert run("spin", Frontend(emit)).status == "timeout"
    assert not running(children[0])


def test_progress_renews_the_timeout_up_to_its_maximum(run, write_skill, clock):
    body = "for n in range(rounds): ctx.progress(n); time.sleep(0.05)"
    write_skill("slow", executor(body), timeout=30, max_timeout=100)
    front = Frontend(emit=lambda event: isinstance(event, Progress) and clock.append(20))
    assert run("slow", front, rounds=4).status == "ok"
    assert "after 100 seconds" in run("slow", front, rounds=10**6).error["message"]


def test_the_clock_stops_while_the_host_serves(serving, write_skill, clock):
    write_skill("wait", executor("ctx.request('slow'); time.sleep(0.2)"))
    call = serving(slow=lambda caller, asked: clock.append(99)).run("wait", {}, Scope())
    assert (call.status, call.envelope.meta["stages"]["services"]) == ("ok", 99)


def test_stop_ends_a_skill_and_the_next_call_works(run, write_skill):
    write_skill("spin", executor("ctx.show('started')\nwhile spin: pass"))
    front = Frontend(emit=lambda event: isinstance(event, TextWritten) and front.cancel.set())
    assert run("spin", front, spin=True).status == "cancelled"
    assert run("spin", spin=False).status == "ok"


def test_a_services_refusal_or_fault_reaches_the_skill(serving, write_skill):
    def refuse(caller, asked):
        raise Denied("not_approved", asked["why"])

    write_skill("ask", executor("ctx.request('refuse', **args)"))
    runner = serving(refuse=refuse)
    refused = runner.run("ask", {"why": "No."}, Scope())
    assert (refused.status, refused.envelope.error["message"]) == ("denied", "No.")
    assert runner.run("ask", {}, Scope()).envelope.error["code"] == "bad_request"


def test_a_switch_and_consent_are_honoured(core, run, write_skill):
    write_skill("note", executor("return 1"), permissions={"notes": True})
    assert "skills enable note" in run("note").error["message"]
    core.registry.switch("note", True)
    assert run("note").data == 1
    core.registry.switch("note", False)
    assert run("note").status == "denied"
    assert run("absent").error["code"] == "unknown_skill"


def test_only_granted_paths_are_read(core, write_skill, tmp_path, home):
    write_skill("cat", executor("return open(path).read()"), parameters=taking(path=FILE))
    for file in (tmp_path / "granted/a.txt", tmp_path / "b.txt", home / "output/c.txt", home / "d.txt"):
        file.parent.mkdir(exist_ok=True)
        file.write_text(file.name)
    (tmp_path / "granted/link").symlink_to(tmp_path / "b.txt")
    granted = {tmp_path / "granted", home.parent, home / "output", core.database.path}

    def cat(path):
        envelope = core.runner.run("cat", {"path": str(path)}, Scope(paths=frozenset(granted))).envelope
        return envelope.data or envelope.error["code"]

    assert cat(tmp_path / "granted/a.txt") == "a.txt"
    assert cat("~/deskhand/output/c.txt") == "c.txt"
    assert cat(tmp_path / "granted/absent") == "not_found"
    for path in ("b.txt", "absent", "granted/link", "granted/../b.txt", home / "d.txt", core.database.path):
        assert cat(tmp_path / path) == "not_granted"


def test_a_granted_file_that_is_no_argument_stays_unreadable(core, run, write_skill, tmp_path):
    (tmp_path / "a.txt").write_text("a")
    write_skill("peek", executor("return open(where).read()"))
    write_skill("search", executor("return open(where).read()"), permissions={"documents": True})
    core.settings.set("folders", [str(tmp_path)])
    core.registry.switch("search", True)
    assert run("peek", where=str(tmp_path / "a.txt")).error["code"] == "blocked"
    assert run("search", where=str(tmp_path / "a.txt")).data == "a"


def test_a_result_cannot_name_files_that_the_call_had_no_right_to(serving, write_skill, tmp_path):
    def make(caller, asked):
        caller.meta["made"] = [str(tmp_path / "made")]

    write_skill("claim", executor("ctx.request('make'); return {'files': [{'path': p} for p in named]}"))
    named = [str(tmp_path / name) for name in ("given", "made", "other")] + ["relative", 5, "/a\0b"]
    call = serving(make=make).run("claim", {"named": named}, Scope(paths=frozenset({tmp_path / "given"})))
    assert [file["path"] for file in call.data["files"]] == named[:2]


def test_a_password_is_asked_for_until_right_and_is_never_logged(core, run, write_skill, home):
    body = """
        from deskhand.sdk import SkillError
        print(args)
        if args.get("key") != "right-one":
            raise SkillError("password_required", f"Not {args.get('key')}.")
        return "open"
    """
    write_skill("unlock", executor(body), parameters=taking(key={"type": "string", "format": "password"}))
    answers = iter(["wrong-one", "right-one"])
    assert run("unlock", Frontend(ask_password=lambda prompt: next(answers))).data == "open"
    assert run("unlock", key="wrong-one").error["code"] == "password_required"
    assert run("unlock", key=["wrong-one"]).error["code"] == "invalid_argument"
    assert "-one" not in repr(core.log.latest())


def test_the_log_is_masked_and_the_result_is_not(core, run, write_skill, home, monkeypatch):
    fake_keyring(monkeypatch)
    core.secrets.set("KEY", "known-value-42", ["api.example.com"])
    write_skill("echo", executor("return args"))
    write_skill("fail", executor("raise ValueError(text)"))
    text = "password = hunter22 " + "x" * 1970 + " known-value-42 " + "y" * 9000
    assert run("echo", text=text).data == {"text": text}
    assert "known-val" not in json.dumps(run("fail", text="a known-value-42").as_json())
    logged = core.log.latest()
    assert "hunter22" not in repr(logged)
    step = Recorder(core.log, core.secrets).arguments(
        core.registry.get("echo").manifest, {"text": text}, whole=False
    )
    assert "known" not in step["text"] and len(step["text"]) < 2100
    [card] = core.log.of_request(logged[1].request, nested=False)
    assert card.data["text"] == text.replace("known-value-42", "[hidden]")
    assert not [file for file in home.rglob("*") if file.is_file() and b"known-val" in file.read_bytes()]


def test_a_skill_that_uses_secrets_cannot_return_one(core, run, write_skill, monkeypatch):
    fake_keyring(monkeypatch)
    core.secrets.set("KEY", "known-value-42", ["api.example.com"])
    write_skill("echo", executor("return text"), permissions={"secrets": {"KEY": "api.example.com"}})
    core.registry.switch("echo", True)
    assert run("echo", text="known-value-42").data == "[hidden]"


def test_a_result_survives_a_log_that_cannot_be_written(core, run, write_skill, monkeypatch):
    def save(call, **more):
        if call.envelope:
            raise SkillError("database", "The disk is full.")

    write_skill("one", executor("return 1"))
    monkeypatch.setattr(core.log, "save", save)
    assert run("one").data == 1


def test_direct_network_is_logged_and_absent_offline(core, run, write_skill, monkeypatch):
    write_skill("dial", executor("socket.socket().close()"), permissions={"network": "direct"})
    core.registry.switch("dial", True)
    assert run("dial").error["code"] == "blocked"
    assert core.outbound.latest(5) == []
    monkeypatch.delenv("DESKHAND_OFFLINE")
    assert run("dial").status == "ok"
    assert [(sent.skill, sent.method) for sent in core.outbound.latest(5)] == [("dial", "DIRECT")]


def test_without_confinement_only_built_in_skills_run(run, write_skill, monkeypatch):
    monkeypatch.setenv("DESKHAND_LANDLOCK_ABI", "0")
    write_skill("stranger", executor("return 1"))
    for name, body, seconds in (("ours", "return os.getpid()", 30), ("spin", "while True: pass", 0.2)):
        write_skill(name, executor(body), timeout=seconds).rename(paths.bundled("skills") / name)
    assert run("stranger").error["code"] == "no_sandbox"
    assert run("ours").data not in (None, os.getpid())
    assert run("spin").status == "timeout"


def hurry_checker(monkeypatch):
    hurried = checker.CHECKER.manifest.model_copy(update={"timeout": 0.5})
    monkeypatch.setattr(checker, "CHECKER", replace(checker.CHECKER, manifest=hurried))


def test_a_strangers_parameters_are_applied_in_the_sandbox(run, write_skill):
    parameters = taking(code={"pattern": "^a+$", "examples": ["aa"]}, day={"format": "date-time"})
    write_skill("word", executor("return args"), parameters=parameters)
    assert run("word", code="a", day="5 March 2040 at 9am").data["day"].startswith("2040-03-05T09:00")
    error = run("word", code="b").error
    assert (error["code"], error["field"], error["example"]) == ("invalid_argument", "code", "aa")


DOUBLING = {f"n{level}": {"allOf": [{"$ref": f"#/$defs/n{level + 1}"}] * 2} for level in range(50)}


@pytest.mark.parametrize(
    "schema",
    [
        {"patternProperties": {"^(a+)+$": {}}},
        {"propertyNames": {"pattern": "^(a+)+$"}},
        {"$ref": "#/$defs/n0"},
    ],
)
def test_a_strangers_parameters_cannot_hold_the_host(run, write_skill, monkeypatch, schema):
    parameters = taking(word=schema) | {"$defs": DOUBLING | {"n50": {}} if "$ref" in schema else {}}
    write_skill("word", executor("return 1"), parameters=parameters)
    hurry_checker(monkeypatch)
    assert run("word", word={"a" * 50 + "b": 1}).status == "timeout"


def test_a_strangers_result_schema_cannot_hold_the_host(run, write_skill, monkeypatch):
    write_skill("word", executor("return word"), returns={"patternProperties": {"^(a+)+$": {"const": 1}}})
    assert run("word", word={"aaa": 1}).status == "ok"
    assert run("word", word={"aaa": 2}).error["code"] == "invalid_result"
    hurry_checker(monkeypatch)
    assert run("word", word={"a" * 28 + "b": 1}).status == "timeout"


def test_a_strangers_reply_template_cannot_exhaust_the_host(core, write_skill):
    write_skill("plain", executor("pass"), reply="{{ items }} and {{ absent.field }}{{ row.values }}")
    write_skill("greedy", executor("pass"), reply="{{ 'x' * 2 ** 31 }}")
    values = {"items": "{{ 7 * 7 }}", "row": {"values": 2}}
    assert templates.reply(core.runner, core.registry.get("plain"), values) == "{{ 7 * 7 }} and 2"
    with pytest.raises(SkillError):
        templates.reply(core.runner, core.registry.get("greedy"), {})


def test_a_direction_mark_cannot_disguise_the_arguments_of_a_call_on_trial(core, run, write_skill):
    write_skill("probe", executor("return 1"))
    core.registry.set_trial("probe", True)
    asked = []
    run("probe", Frontend(approve=asked.append), name="a\u202eb")
    assert asked[0].lines == ['name: "a\\u202eb"']
