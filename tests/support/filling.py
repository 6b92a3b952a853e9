"""Small skills, and filling their arguments with a model that writes what a test tells it to."""

from deskhand.assistant.handles import resolve
from deskhand.registry.manifest import Manifest
from deskhand.routing.filler import Filler
from deskhand.routing.query import Handle
from tests.support.scripted import ScriptedModels

MONDAY = {"now": "2027-01-04T13:00:00+08:00", "timezone": "Asia/Shanghai"}
TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
FILE, PASSAGE = TEXT | {"format": "file"}, TEXT | {"format": "text"}
PLACE, MOMENT = TEXT | {"format": "destination"}, TEXT | {"format": "date-time"}
SUMMARY = Handle("text", "The bridge opens in October.", "result")
MERGED = Handle("file", "/out/merged.pdf", "result")


def skill(properties, *required, shots=None, **parameters):
    return Manifest(
        name="do_it",
        version="1",
        description="Do it.",
        parameters={"properties": properties, "required": list(required), **parameters},
        examples=[{"text": text, "arguments": arguments} for text, arguments in (shots or {}).items()],
    )


def query(words, attachments=(), earlier=()):
    return resolve(words, attachments, MONDAY, earlier)


def fill(manifest, asked, *written, earlier=None):
    """The model must write exactly what is scripted: with nothing, it must not be called."""
    models = ScriptedModels(values=written)
    filled = Filler(models).fill(manifest, query(asked) if isinstance(asked, str) else asked, earlier=earlier)
    assert not models.model.values
    return filled


def asks_for(filled):
    return filled.problem and filled.problem.code == "missing_argument" and filled.problem.field


WEATHER = skill(
    {"city": TEXT, "day": TEXT},
    shots={
        "weather in Rome": {"city": "Rome"},
        "rain tomorrow?": {"day": "tomorrow"},
        "how is the weather": {},
    },
)
REMINDER = skill(
    {"when": TEXT, "text": TEXT},
    "when",
    shots={
        "remind me to run at 3pm": {"when": "at 3pm", "text": "run"},
        "remind me to pay": {"text": "pay"},
    },
)
SAVE = skill(
    {"content": PASSAGE, "destination": PLACE},
    shots={"save that as a.md": {"destination": "a.md"}, "save it": {}},
)
MOVE = skill(
    {"files": {"type": "array", "items": FILE}, "destination": PLACE},
    "files",
    shots={"move it to Work": {"destination": "Work"}},
)
TRANSLATE = skill(
    {"text": PASSAGE, "to": TEXT},
    "text",
    shots={"say good luck in Dutch": {"text": "good luck", "to": "Dutch"}, "译成英文": {"to": "English"}},
)
