import pytest

from deskhand.assistant.assistant import Assistant
from deskhand.events import Frontend
from deskhand.routing.query import Candidate, Choice
from tests.support.scripted import script


class ScriptedSelector:
    """Chooses the skill whose name opens the request, with spaces for underscores."""

    def __init__(self, registry):
        self.registry = registry
        self.routes = {}
        self.asked = []
        self.corrections = []

    def choose(self, query, cancel=None, tools=None, *, quick=False):
        self.asked.append(query.text)
        names = {name.replace("_", " "): ("skill", name) for name in self.registry.snapshot.skills}
        kind, name = next(
            (r for words, r in (self.routes | names).items() if query.text.startswith(words)), ("chat", None)
        )
        if kind == "skill" and name not in self.registry.enabled():
            kind = "disabled"
        return Choice(
            kind, name, [Candidate("count_words", 0.5), Candidate("calculate", 0.4)], 0.95, "retrieval"
        )

    def correct(self, query, skill):
        self.corrections.append((query.text, skill))


class Chat:
    """One chat with the real runner and database, and scripted routing and models."""

    def __init__(self, core):
        self.model = script(core, values=lambda prompt: {}).model
        self.selector = vars(core)["selector"] = ScriptedSelector(core.registry)
        self.assistant = Assistant(core)
        self.events = []
        self.front = Frontend(self.events.append, approve=lambda approval: True)
        self.id = core.chats.create()

    def __call__(self, text, *attachments):
        return self.assistant.ask(text, attachments, self.id, self.front)


@pytest.fixture
def chat(core):
    return Chat(core)


@pytest.fixture
def letter(tmp_path):
    path = tmp_path / "letter.txt"
    path.write_text("Dear all, the gate is fixed.")
    return path
