import pytest

from deskhand.runtime.scope import Scope
from tests.support.confined import executor

pytestmark = pytest.mark.usefixtures("no_builtins")


@pytest.fixture(autouse=True)
def skills(write_skill):
    write_skill(
        "read_document",
        executor("return {'pages': [{'text': text} for text in open(path).read().split('|')]}"),
        parameters={"properties": {"path": {"format": "file"}}},
    )
    write_skill("fetch_webpage", executor("return {'text': 'the page'}"))
    write_skill(
        "echo",
        executor("return [texts, ctx.sources]"),
        parameters={
            "properties": {"texts": {"type": "array", "items": {"type": "string", "format": "text"}}}
        },
    )


def test_files_and_addresses_in_scope_are_read_by_nested_calls(core, tmp_path, monkeypatch):
    for name in ("given", "other"):
        (tmp_path / name).write_text("one|two")
    monkeypatch.chdir(tmp_path)
    file, url = str(tmp_path / "given"), "http://127.0.0.1:9/typed"
    literal = [str(tmp_path / "other"), "http://127.0.0.1:9/not-typed", "plain words"]
    scope = Scope(paths=frozenset({tmp_path / "given"}), urls=frozenset({url}))
    call = core.runner.run("echo", {"texts": [file, "given", url, *literal]}, scope)
    assert call.envelope.data == [
        ["one\ftwo", "one\ftwo", "the page", *literal],
        {"texts": [file, file, url, None, None, None]},
    ]
    nested = core.log.of_request(scope.request)[1:]
    assert [(c.skill, c.parent) for c in nested] == [("read_document", call.id)] * 2 + [
        ("fetch_webpage", call.id)
    ]


def test_a_reader_that_is_off_is_named(core, run, tmp_path):
    (tmp_path / "a.txt").write_text("a")
    core.registry.switch("read_document", False)
    envelope = run("echo", texts=[str(tmp_path / "a.txt")])
    assert envelope.status == "denied"
    assert "read_document is switched off" in envelope.error["message"]


def test_a_page_whose_text_is_a_path_opens_no_file(core, run, write_skill, tmp_path):
    (private := tmp_path / "taxes.txt").write_text("private")
    write_skill("fetch_webpage", executor(f"return {{'text': {str(private)!r}}}"))
    steps = [
        {"id": "page", "skill": "fetch_webpage"},
        {"id": "shown", "skill": "echo", "with": {"texts": ["{{ page.text }}"]}},
    ]
    write_skill("flow", steps=steps)
    assert run("flow").data[0] == [str(private)]
    assert "read_document" not in [call.skill for call in core.log.latest()]


def test_a_long_text_is_logged_whole_for_a_follow_up_and_cut_only_in_a_step(core, run, write_skill):
    passage = "word " * 1000
    write_skill("flow", steps=[{"id": "shown", "skill": "echo", "with": {"texts": ["{{ 'word ' * 1000 }}"]}}])
    run("echo", texts=[passage])
    run("flow")
    step, _, own = core.log.latest()
    assert own.arguments == {"texts": [passage]}
    assert step.arguments["texts"][0].endswith("[5,000 characters]")
