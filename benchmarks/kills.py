"""Kills a real host at seeded moments, in chats, file moves and indexing, and looks for anything lost."""

import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.common import options, print_table
from deskhand import paths
from deskhand.assistant import context
from deskhand.assistant.assistant import Assistant
from deskhand.assistant.core import Core
from deskhand.events import Frontend, MessageSaved
from deskhand.runtime.scope import Scope
from tests.support.confined import survivors

FILES = 150
NEW_DOCUMENTS = 4
MOST_EVENTS = {"chat": 16, "file moves": 14, "indexing": NEW_DOCUMENTS + 1, "model chat": 12}
JITTER_SECONDS = 0.03
"""A kill comes this soon after one of the host's events, so it lands in the work on a busy machine too."""

MODEL_EVERY = 20


def tell(**news):
    print(json.dumps(news), flush=True)


def host(activity, desk):
    """The process that is killed. It reports each message that the user has been shown as saved."""

    def emit(event):
        if isinstance(event, MessageSaved):
            tell(chat=event.message.chat, id=event.message.id, text=event.message.text)
        else:
            tell(event=type(event).__name__)

    core, front = Core(), Frontend(emit, approve=lambda approval: True)
    assistant, chat = Assistant(core), core.chats.create()
    core.runner.warm()
    for turn in itertools.count():
        tell(event="turn")
        if activity == "model chat":
            assistant.ask("hi there, tell me a long story", [], chat, front)
        elif activity == "chat":
            assistant.run("calculate", {"expression": f"{turn} + 1"}, chat, front)
            assistant.read(desk / "letter.txt", chat, front)
        elif activity == "file moves":
            files = list(desk.glob("*/moved-*"))
            other = desk / ("left" if files[0].parent.name == "right" else "right")
            arguments = {"action": "move", "files": list(map(str, files)), "destination": str(other)}
            assistant.run("organize_files", arguments, chat, front)
            if turn % 2:
                assistant.undo(None, chat, front)
        else:
            core.library.sync(front)


def strike_a_child(parent, chance):
    """Kill a skill, a worker or the spare interpreter. The host must go on."""
    if children := parent.children():
        with suppress(psutil.NoSuchProcess):
            chance.choice(children).kill()


def kill(activity, desk, chance):
    """The messages that the host had saved, and the processes that outlived it."""
    command = [sys.executable, "-m", "benchmarks.kills", "--host", activity, desk]
    events = chance.randint(1, MOST_EVENTS[activity])
    # A reader that dies is taken for the file's fault, so in indexing only the host is killed.
    strike = chance.randrange(2 * events) if activity != "indexing" else None
    delay, choices = chance.uniform(0, JITTER_SECONDS), random.Random(chance.random())
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[1]) as process:
        victim, news = psutil.Process(process.pid), []
        for number, line in enumerate(itertools.islice(process.stdout, events)):
            news.append(json.loads(line))
            if number == strike:
                strike_a_child(victim, choices)
        time.sleep(delay)
        if len(news) < events or process.poll() is not None:
            raise RuntimeError(f"The host ended by itself during {activity}.")
        victim.suspend()  # so that it starts nothing after the list is taken
        started = [child.pid for child in victim.children(recursive=True)]
        process.kill()
        left = survivors(started)
        news += [json.loads(line) for line in process.stdout if line.endswith(b"\n")]
    return [message for message in news if "id" in message], left


def losses(core, desk, messages):
    """What is wrong, as the next start finds it."""
    for message in messages:
        if (message["id"], message["text"]) not in {
            (m.id, m.text) for m in core.chats.messages(message["chat"])
        }:
            yield f"message {message['id']} is gone"
    if core.log.entries(status="running"):
        yield "a call is still marked as running"
    if core.database.query("pragma integrity_check") != [{"integrity_check": "ok"}]:
        yield "the database is damaged"
    files = [file for side in ("left", "right") for file in (desk / side).glob("*")]
    if sorted((file.name, file.read_text()) for file in files) != sorted(
        (f"moved-{n}", str(n)) for n in range(FILES)
    ):
        yield "a file is gone, changed or doubled"
    if len({file.parent for file in files}) != 1:
        yield "a move was left half done"


def index_losses(core, documents):
    status = core.library.sync(Frontend())
    if status.failed or status.indexed != len(list(documents[0].parent.iterdir())):
        yield f"the index did not recover: {status}"
    scope = Scope(paths=frozenset(status.folders), context=context.gather(core.settings))
    for document in documents:
        found = core.runner.run("find_files", {"content": document.stem}, scope)
        if [file["path"] for file in found.data.get("files", [])] != [str(document)]:
            yield f"{document.name} cannot be found by its content: {found.envelope.error}"


def prepare(desk):
    for folder in ("left", "right", "library"):
        (desk / folder).mkdir()
    for n in range(FILES):
        (desk / "left" / f"moved-{n}").write_text(str(n))
    (desk / "letter.txt").write_text("Dear reader. " * 1000)
    with Core() as core:
        core.library.add(desk / "library")


def rounds(desk, count):
    """For each kill, the activity, the messages checked, whether it cut a move short, and what went wrong."""
    prepare(desk)
    chance = random.Random(0)
    for number in range(1, count + 1):
        activity = ("chat", "file moves", "indexing")[number % 3] if number % MODEL_EVERY else "model chat"
        documents = [
            desk / "library" / f"marker{number}x{n}.txt"
            for n in range(NEW_DOCUMENTS)
            if activity == "indexing"
        ]
        for document in documents:
            document.write_text("A line of filler.\n\n" * 2000 + f"The word is {document.stem}.")
        messages, left = kill(activity, desk, chance)
        halfway = all(any((desk / side).glob("*")) for side in ("left", "right"))
        with Core() as core:
            core.recover()
            core.runner.warm()
            faults = [*losses(core, desk, messages), *(index_losses(core, documents) if documents else ())]
        faults += [f"process {pid} outlived the host" for pid in left]
        faults += [f"{folder} was left behind" for folder in (paths.home() / "scratch").iterdir()]
        yield activity, len(messages), halfway, faults


def main():
    parser = options(__doc__, sample=200)
    parser.add_argument(
        "--host", nargs=2, metavar=("ACTIVITY", "FOLDER"), help="be the process that is killed"
    )
    parser.set_defaults(model="smollm2-360m")
    given = parser.parse_args()
    if given.host:
        return host(given.host[0], Path(given.host[1]))
    kills, checked, cut, failed = Counter(), Counter(), Counter(), Counter()
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as desk:
        os.environ.update(DESKHAND_HOME=home, DESKHAND_MODEL=given.model, DESKHAND_OFFLINE="1")
        for activity, messages, halfway, faults in rounds(Path(desk).resolve(), given.sample):
            kills[activity] += 1
            checked[activity] += messages
            cut[activity] += halfway
            failed[activity] += bool(faults)
            for fault in faults:
                print(f"{activity}: {fault}", file=sys.stderr)
    header = [
        "killed during",
        "kills",
        "saved messages checked",
        "moves cut short",
        "kills that lost something",
    ]
    print_table(header, [(name, kills[name], checked[name], cut[name], failed[name]) for name in kills])
    return any(failed.values())


if __name__ == "__main__":
    sys.exit(main())
