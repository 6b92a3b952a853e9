import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from deskhand import paths
from deskhand.registry.loading import read_manifest
from deskhand.registry.manifest import Manifest
from deskhand.registry.workflows import problems


def manifest(name, **fields):
    return Manifest.model_validate(
        {"name": name, "version": "1", "description": "x", "parameters": {}} | fields
    )


ECHO = manifest(
    "echo",
    parameters={"properties": {"x": {}}, "required": ["x"]},
    returns={"properties": {"text": {}}},
)


def step(name, x="", **fields):
    return {"id": name, "skill": "echo", "with": {"x": x}} | fields


def problem(*steps, **fields):
    flow = manifest("flow", steps=steps, parameters={"properties": {"topic": {}}}, **fields)
    return problems({"echo": ECHO, "flow": flow}).get("flow")


@pytest.mark.parametrize(
    ("second", "told"),
    [
        (step("a"), "used once"),
        (step("item"), "an id is a name"),
        (step("b", skill="absent"), "no skill named absent"),
        (step("b", skill="flow"), "cycle: flow → flow"),
        (step("b", "{{ b }}"), "b is not an earlier step"),
        (step("b", ["{{ item }}"]), "item is not an earlier step"),
        (step("b", when="args.topik"), "args has no topik; it has topic"),
        (step("b", for_each="a.txt"), "a has no txt; it has text"),
        (step("b", "{{ context.language }}"), "context has no language"),
        (step("b", "{{ a | shout }}"), "no filter named shout"),
        (step("b", "{{ a "), "not valid Jinja"),
        (step("b") | {"with": {}}, "echo needs x"),
        (step("b") | {"with": {"x": 1, "y": 2}}, "no argument named y"),
    ],
)
def test_a_fault_is_found_at_load(second, told):
    if second["skill"] == "flow":
        second["with"] = {}
    assert told in problem(step("a"), second)


def test_sound_references_pass_and_nothing_is_computed():
    looped = "{% for word in a.text %}{{ loop.index }}{{ word }}{{ item }}{% endfor %}"
    assert not problem(
        step("a", "{{ 9 ** (9 ** 9) }}"), step("b", looped, for_each="range(2)"), output={"x": "{{ b }}"}
    )


def test_the_built_in_workflows_are_sound():
    manifests = [read_manifest(file.parent) for file in paths.bundled("skills").glob("*/skill.yaml")]
    assert sum(bool(m.steps) for m in manifests) == 2
    assert problems({m.name: m for m in manifests}) == {}


@seed(1)
@settings(database=None, deadline=None)
@given(st.lists(st.sets(st.integers(0, 5), max_size=2), min_size=1, max_size=5))
def test_a_workflow_loads_exactly_when_every_reference_looks_back(references):
    steps = [
        step(f"s{n}", [f"{{{{ s{other}.text }}}}" for other in used]) for n, used in enumerate(references)
    ]
    sound = all(other < n for n, used in enumerate(references) for other in used)
    assert (problem(*steps) is None) == sound


@seed(2)
@settings(database=None, deadline=None)
@given(st.dictionaries(st.sampled_from("abcde"), st.sets(st.sampled_from("abcdef"), max_size=2)))
def test_a_workflow_loads_exactly_when_its_calls_end_in_installed_skills(calls):
    sound = set()
    for _ in calls:
        sound |= {name for name, called in calls.items() if called <= sound}
    manifests = {
        name: manifest(name, steps=[{"id": c, "skill": c} for c in called]) for name, called in calls.items()
    }
    assert problems(manifests).keys() == calls.keys() - sound
