"""docs/writing-skills.md, followed with its own files and commands while Deskhand stays open."""

import io
import re
import runpy
import shlex
import threading
from pathlib import Path

import pytest

from deskhand.assistant import context
from deskhand.assistant.assistant import Assistant
from deskhand.cli.main import main
from deskhand.registry.manifest import CONTEXT_FIELDS, Manifest
from tests.support.callers import answering, files_holding
from tests.support.filling import MONDAY
from tests.support.keyring import fake_keyring
from tests.support.web import open_meteo, serving

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "writing-skills.md").read_text(encoding="utf-8")


@pytest.fixture
def follow(core, home, monkeypatch, capsys):
    """Do all that a section says. Gives the outcome of its request, and the questions that were asked."""
    assistant, (front, shown) = Assistant(core), answering(True)
    # One set of models for the commands and the open assistant.
    monkeypatch.setattr("deskhand.engine.engine.Engine", lambda *_, models=core.models: models)
    monkeypatch.setattr(core.models, "close", None)

    def section(heading, port=8765):
        text = PAGE.partition(f"## {heading}\n")[2].partition("\n## ")[0].replace("8765", str(port))
        for file, body in re.findall(r"^(?:`(\S+)`:\n\n)?```\w+\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
            if file:
                (home / "skills" / file).parent.mkdir(parents=True, exist_ok=True)
                (home / "skills" / file).write_text(body, encoding="utf-8")
                continue
            for line in body.splitlines():
                piped, _, command = line.rpartition(" | ")
                monkeypatch.setattr("sys.stdin", io.StringIO(piped.removeprefix("echo ")))
                _, *words = shlex.split(command)
                if words[0] == "ask":
                    return assistant.ask(words[1], [], None, front), shown
                assert main(words) == 0, capsys.readouterr()
        pytest.fail(f"{heading} ends in no request")

    return section


@pytest.mark.model
def test_the_first_skill(follow):
    outcome, _ = follow("Your first skill")
    [call] = outcome.calls
    assert (call.skill, len(call.data["throws"])) == ("roll_dice", 3)
    assert outcome.message.text.endswith(f"= {sum(call.data['throws'])}")


@pytest.mark.model
def test_outing_advice(core, follow):
    with serving(open_meteo()) as weather:
        core.settings.set("weather.url", weather.url)
        outcome, _ = follow("Example: outing advice")
    assert [call.skill for call in outcome.calls] == ["advise_outing"]
    assert outcome.message.text.startswith("Go, and take an umbrella. Leeds")
    assert "up to 11" in outcome.message.text


@pytest.mark.model
def test_booking_a_room(follow, run, home, monkeypatch):
    fake_keyring(monkeypatch)
    gather = context.gather
    monkeypatch.setattr(context, "gather", lambda *given: gather(*given) | MONDAY)
    with runpy.run_path(DOCS / "room_service.py")["Service"](0) as service:
        threading.Thread(target=service.serve_forever, args=[0.01], daemon=True).start()
        outcome, asked = follow("Example: booking a meeting room", service.server_port)
        assert outcome.message.text.startswith("Cedar is booked") and len(asked) == 1
        [booking] = service.bookings
        again = run("book_room", size="large", start=booking["start"])
        service.shutdown()
    assert (booking["room"], booking["start"]) == ("Cedar", "2027-01-05T15:00:00+08:00")
    assert (again.data["booked"], len(service.bookings)) == (False, 1)
    assert files_holding("sample-key", home) == []


def test_the_page_names_every_key_and_context_field():
    assert [key for key in (*Manifest.model_fields, *CONTEXT_FIELDS) if f"`{key}`" not in PAGE] == []
