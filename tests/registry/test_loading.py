import json

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from deskhand import paths
from deskhand.registry import consent
from deskhand.registry.loading import ManifestError, load_skill
from deskhand.registry.manifest import Manifest

GOOD = "name: greet\nversion: 1.10\ndescription: Dire bonjour à 李.\nparameters:\n"
seeded = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))


@pytest.fixture
def load(tmp_path):
    def load(manifest, executor="def run(args, ctx): pass"):
        (tmp_path / "skill.yaml").write_bytes(manifest if isinstance(manifest, bytes) else manifest.encode())
        (tmp_path / "executor.py").write_text(executor)
        return load_skill(tmp_path, "user").manifest

    return load


def test_the_built_in_skills_pass_the_checks_that_a_users_get(core):
    folders = [path.parent for path in paths.bundled("skills").glob("*/skill.yaml")]
    assert {load_skill(folder, "user").name for folder in folders} == set(core.registry.snapshot.skills)
    assert core.registry.snapshot.problems == {}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_manifest_as_editors_save_it(load, encoding):
    manifest = load((GOOD + "examples:\npermissions:\nuse_when: no\n").replace("\n", "\r\n").encode(encoding))
    assert (manifest.version, manifest.description, manifest.use_when) == ("1.10", "Dire bonjour à 李.", "no")
    assert (manifest.properties, manifest.examples, manifest.permissions.asked()) == ({}, [], {})


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("manifest", "told"),
    [
        ("", "name: Field required"),
        (GOOD.replace("version: 1.10\n", ""), "version: Field required"),
        (GOOD.replace("greet", "../Greet"), "snake_case"),
        (GOOD + "  city: {type: string}", "city must stand under properties"),
        (GOOD + "  properties: {city: {type: text}}", "parameters.properties.city.type"),
        (GOOD + "  properties: {city: {$ref: 'other.json'}}", "must point inside"),
        (GOOD + "permissions: {host: [a]}", "permissions.host"),
        (GOOD + "permissions: {notes: true}\npermissions: {}", "line 6: permissions is given twice"),
        (GOOD + "context: [password]", "no field named password"),
        (GOOD + "requirements: ['--index-url=x']", "must be a package's name"),
        (GOOD + "requirements: ['x @ file:///x.tar.gz']", "must be a package's name"),
        (GOOD + "requirements: [rich]\ncommand: [node]", "only a skill with an executor.py"),
        (GOOD + "reply: '{{ a'", "reply, line 1"),
        (GOOD + "\tgroup: a", "in '\\tgroup: a'"),
        (GOOD + "x: !!python/name:os.getcwd", "constructor"),
        (GOOD + LAUGHS, "expands to over"),
        (GOOD + "x: " + "[" * 50, "nested more than"),
        (GOOD + "#" * 2**20, "over the limit of 1 MB"),
        (GOOD.encode("gb18030"), "saved as UTF-8"),
    ],
    ids=lambda value: value[-24:] if isinstance(value, str) else "",
)
def test_a_faulty_manifest_is_refused_with_its_cause(load, manifest, told):
    with pytest.raises(ManifestError) as refused:
        load(manifest)
    assert told in refused.value.message


@pytest.mark.parametrize(("source", "told"), [("", "does not define run"), ("def run(args, c", "line 1")])
def test_a_half_saved_executor_is_refused(load, source, told):
    with pytest.raises(ManifestError, match=told):
        load(GOOD, source)


def test_loading_runs_none_of_a_skills_code(load, tmp_path):
    load(GOOD, f"open({str(tmp_path / 'ran')!r}, 'w')\ndef run(args, ctx): pass")
    assert not (tmp_path / "ran").exists()


KEYS = [*Manifest.model_fields, "type", "properties", "required", "items", "hosts", "text", "id", "skill"]
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.sampled_from(KEYS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
    max_leaves=6,
)


@seeded
@given(st.dictionaries(st.sampled_from(KEYS), values, max_size=2))
def test_any_fields_give_a_clear_refusal_or_a_manifest_that_can_be_stored(load, fields):
    try:
        manifest = load(yaml.safe_dump(yaml.safe_load(GOOD) | fields))
    except ManifestError as error:
        assert "it cannot be loaded" not in error.message
    else:
        assert Manifest.model_validate_json(manifest.model_dump_json(exclude_defaults=True)) == manifest
        json.dumps([manifest.properties, manifest.required], allow_nan=False)


@seeded
@given(st.integers(0, len(GOOD)), st.binary(max_size=4))
def test_a_cut_or_garbled_manifest_is_refused_or_keeps_its_name(load, cut, noise):
    try:
        assert load(GOOD.encode()[:cut] + noise).name == "greet"
    except ManifestError as error:
        assert error.message.startswith(("skill.yaml", "parameters"))


hosts = st.lists(st.sampled_from(["a.example", "b.example", "c.example"]), min_size=1, unique=True)
asking = st.fixed_dictionaries(
    {},
    optional={
        "hosts": hosts,
        "notes": st.just(True),
        "secrets": st.dictionaries(st.sampled_from("KL"), st.sampled_from("ab"), min_size=1),
    },
)


@seeded
@given(asking, asking)
def test_consent_covers_exactly_what_was_shown(asked, granted):
    covered = set(consent.in_words({k: v for k, v in asked.items() if k != "hosts"})) <= set(
        consent.in_words(granted)
    ) and set(asked.get("hosts", ())) <= set(granted.get("hosts", ()))
    assert (consent.beyond(asked, granted) == {}) == covered


def test_a_manifest_cannot_add_a_line_to_the_question():
    assert consent.in_words({"hosts": ["a\nNothing else\u202e"]}) == ["Reach a\\nNothing else\\u202e"]
