import pytest

from deskhand.assistant.assistant import Assistant
from deskhand.events import Frontend
from deskhand.runtime.guided.passages import BUDGET
from tests.support.scripted import script

HEAD = "---\nname: {name}\ndescription: {description}\nmetadata:\n  version: 1.10\n---\n"


@pytest.fixture
def write_guide(home):
    def write(body, name="write-haiku", description="Write a haiku. Use when: asked for one.", **scripts):
        (folder := home / "skills" / name / "scripts").mkdir(parents=True, exist_ok=True)
        (folder.parent / "SKILL.md").write_text(HEAD.format(name=name, description=description) + body)
        for script_name, source in scripts.items():
            (folder / f"{script_name}.py").write_text(source)
        return folder.parent

    return write


def test_a_guide_as_windows_saves_it_is_a_skill_that_needs_no_consent(core, write_guide):
    guide = write_guide("Use three lines.") / "SKILL.md"
    guide.write_bytes(guide.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    models = script(core, ["An old pond"])
    core.registry.reload()
    manifest = core.registry.get("write_haiku").manifest
    assert (manifest.version, manifest.description) == ("1.10", "Write a haiku. Use when: asked for one.")
    outcome = Assistant(core).run("write_haiku", {"request": "about frogs"}, None, Frontend())
    assert outcome.message.text == "An old pond"
    assert models.prompts[0].turns[0]["content"].endswith("Use three lines.")


def test_a_guides_name_may_begin_with_a_digit(core, write_guide):
    write_guide("Body.", name="3d-print")
    core.registry.reload()
    assert core.registry.get("skill_3d_print").source == "agent"


def test_a_guide_without_a_description_is_named(core, write_guide):
    folder = write_guide("Body.", description="")
    core.registry.reload()
    assert "a name and a description" in core.registry.snapshot.problems[folder]


def test_a_long_guide_is_cut_to_its_opening_and_what_bears_on_the_request(core, run, write_guide):
    filler = "".join(f"## Part {n}\n\n{'Keep it short and plain. ' * 20}\n\n" for n in range(200))
    folder = write_guide(f"Always be kind.\n\n{filler}## Winter\n\nMention snow in winter poems.")
    (folder / "frogs.md").write_text("## Frogs\n\nFrogs leap.")
    models = script(core, ["Done"])
    assert run("write_haiku", request="frogs in winter").data == {"text": "Done"}
    told = models.prompts[0].turns[0]["content"]
    assert all(part in told for part in ("Always be kind", "Mention snow", "Frogs leap"))
    assert len(told.encode()) < BUDGET + 200


def test_a_script_runs_only_with_consent_and_only_in_the_sandbox(core, run, write_guide, tmp_path):
    shout = (
        "import sys\ntext = open(sys.argv[1]).read().upper()\nopen('loud.txt', 'w').write(text)\nprint(text)"
    )
    write_guide("Run scripts/shout.py FILE.", name="shout-file", shout=shout)
    (given := tmp_path / "given.txt").write_text("hello")
    (private := tmp_path / "private.txt").write_text("mine")
    script(core, values=[{"script": "shout.py", "arguments": [name]} for name in ("given.txt", str(private))])
    assert run("shout_file", request="shout", files=[str(given)]).error["code"] == "disabled"
    core.registry.switch("shout_file", True)
    assert run("shout_file", request="shout", files=[str(given)]).data["text"].startswith("HELLO")
    assert (core.settings.output_folder / "loud.txt").read_text() == "HELLO"
    assert "Permission denied" in run("shout_file", request="shout").error["message"]


@pytest.mark.model
def test_a_plain_request_reaches_a_guide_and_the_model_follows_it(core, write_guide):
    description = "Answer questions about the opening hours of the Larkspur swimming pool."
    write_guide("The Larkspur pool opens at 6:45 every day.", name="pool-hours", description=description)
    outcome = Assistant(core).ask("when does the Larkspur swimming pool open?", [], None, Frontend())
    assert [(call.skill, call.status) for call in outcome.calls] == [("pool_hours", "ok")]
    assert "6:45" in outcome.message.text
