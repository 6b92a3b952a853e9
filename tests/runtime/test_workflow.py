import threading

import pytest

from deskhand.events import Frontend, TextWritten
from deskhand.sdk.expressions import evaluate
from tests.support.confined import executor

pytestmark = pytest.mark.usefixtures("no_builtins")


def step(name, skill="echo", for_each=None, when=None, optional=False, **arguments):
    return {
        "id": name,
        "skill": skill,
        "with": arguments,
        "for_each": for_each,
        "when": when,
        "optional": optional,
    }


@pytest.fixture(autouse=True)
def skills(write_skill):
    write_skill("echo", executor("return args"))
    write_skill("invert", executor("return 1 / n"))


def test_steps_pass_values_loop_and_nest_in_the_log(core, run, write_skill):
    steps = [
        step("first", items="{{ args.numbers }}"),
        step("never", when="args.flag"),
        step("inverses", "invert", "first.items", "item != 4", optional=True, n="{{ item }}"),
    ]
    output = {"all": "{{ inverses }}", "text": "sum {{ inverses | select | sum }}{{ never }}"}
    write_skill("flow", steps=steps, output=output, parameters={"properties": {"numbers": {}, "flag": {}}})
    envelope = run("flow", numbers=[2, 0, 4, 1])
    assert envelope.data == {"all": [0.5, None, None, 1.0], "text": "sum 1.5"}
    assert [(s["status"], s["done"]) for s in envelope.meta["steps"]] == [
        ("ok", 1),
        ("skipped", 0),
        ("failed", 2),
    ]
    *nested, outer = core.log.latest()
    assert [call.parent for call in nested] == [outer.id] * 4


def test_a_failed_step_stops_the_rest_with_an_account(core, run, write_skill):
    write_skill("flow", steps=[step("a"), step("b", "invert", "[1, 0, 2]", n="{{ item }}"), step("c")])
    envelope = run("flow")
    assert envelope.error["message"] == (
        "Step b (invert) failed: The skill failed with ZeroDivisionError: division by zero "
        "Done: a (echo); b (invert), 1 of 3. Not done: c (echo)."
    )
    assert len(core.log.latest()) == 4


def test_a_disabled_dependency_is_refused_before_any_step(core, run, write_skill):
    write_skill("inner", steps=[step("a", "invert", n=1)])
    write_skill("flow", steps=[step("a"), step("b", "inner")])
    core.registry.switch("invert", False)
    envelope = run("flow")
    assert (envelope.status, envelope.error["expected"]) == ("denied", "invert")
    assert len(core.log.latest()) == 1


def test_a_workflow_cannot_hand_a_step_a_file_that_was_not_granted(run, write_skill, home):
    (private := home.parent / "private.txt").write_text("private")
    write_skill(
        "cat", executor("return open(path).read()"), parameters={"properties": {"path": {"format": "file"}}}
    )
    write_skill("flow", steps=[step("a", "cat", path=str(private))])
    assert run("flow").status == "denied"


def test_a_loop_over_a_network_skill_is_parallel(core, run, write_skill):
    write_skill("fetch", executor("ctx.show('waiting'); return n"), permissions={"hosts": ["example.com"]})
    write_skill("flow", steps=[step("a", "fetch", "range(3)", n="{{ item }}")])
    for name in ("fetch", "flow"):
        core.registry.switch(name, True)
    together = threading.Barrier(3, timeout=20)
    front = Frontend(emit=lambda event: isinstance(event, TextWritten) and together.wait())
    assert run("flow", front).data == [0, 1, 2]


def test_stop_ends_an_optional_loop(core, run, write_skill):
    write_skill("spin", executor("ctx.show('started')\nwhile True: pass"))
    write_skill("flow", steps=[step("a", "spin", "range(5)", optional=True), step("b")])
    front = Frontend(emit=lambda event: isinstance(event, TextWritten) and front.cancel.set())
    assert run("flow", front).status == "cancelled"
    assert [call.skill for call in core.log.latest()] == ["spin", "flow"]


@pytest.mark.parametrize(
    ("expression", "code"),
    [
        ("{{ 9 ** (9 ** 9) }}", "timeout"),
        ("{{ a.absent }}", "bad_expression"),
        ("{{ a.__class__.__mro__ }}", "bad_expression"),
    ],
)
def test_an_expression_is_bounded_and_its_fault_is_placed(run, write_skill, expression, code):
    write_skill("flow", steps=[step("a"), step("b", x=expression)], timeout=1 if code == "timeout" else 30)
    error = run("flow").error
    assert error["code"] == code and "Not done: b" in error["message"]


@pytest.mark.parametrize("text", ["{{ 7 * 7 }}", "{% raw %}", "007", "[1]", "True", " padded\n"])
def test_a_users_text_stays_text(text):
    assert evaluate(["{{ text }}", "<{{ text }}>"], {"text": text}) == [text, f"<{text}>"]
