"""Faults as the whole product meets them. Each part's own are tested beside that part."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from deskhand import paths
from deskhand.assistant.assistant import Assistant
from deskhand.assistant.core import DATABASE, Core
from deskhand.events import Frontend
from deskhand.sdk import SkillError
from tests.support.callers import answering

UNSHARE = ["unshare", "--map-root-user", "--mount"]


def can_mount():
    mount = [*UNSHARE, "sh", "-c", '"$0" -V && mount -t tmpfs none /tmp', sys.executable]
    return shutil.which("unshare") and not subprocess.run(mount, capture_output=True).returncode


def work_on_a_full_disk():
    """Runs with a small disk of its own as the user's folder, in a process of its own."""
    user, front = paths.home().parent, answering(True)[0]
    (letter := user / "letter.txt").write_text("Dear reader. " * 9000)
    with Core() as core, closing(Assistant(core)) as assistant:
        chat = assistant.run("save_note", {"text": "kept"}, None, front).message.chat
        requests = [
            ("save_file", {"content": str(letter), "destination": "copy.txt"}),
            ("organize_files", {"action": "copy", "files": [str(letter)], "destination": "copies/"}),
        ]
        told = []
        for spare in (0, 40_000, 120_000, 250_000):
            for skill, arguments in requests:
                before = core.chats.messages(chat)
                (user / "filler").write_bytes(bytes(max(shutil.disk_usage(user).free - spare, 0)))
                try:
                    told.append(assistant.run(skill, arguments, chat, front).message.text)
                except SkillError as error:
                    told.append(error.message)
                (user / "filler").unlink()
                core.recover()
                assert core.chats.messages(chat)[: len(before)] == before
        assert [assistant.run(*request, chat, front).calls[0].status for request in requests] == ["ok", "ok"]
    with Core() as core:
        assert core.database.query("pragma integrity_check") == [{"integrity_check": "ok"}]
        assert [note.text for note in core.notes.all()] == ["kept"]
        made = [*core.settings.output_folder.iterdir(), *(user / "copies").iterdir()]
        assert {path.read_text().strip() for path in made} == {letter.read_text().strip()}
    print(json.dumps(told))


@pytest.mark.skipif(not can_mount(), reason="needs a mount namespace")
def test_a_full_disk_is_named_and_destroys_nothing(home):
    script = 'mount -t tmpfs -o size=16m none "$HOME" && exec "$0" -m tests.promises.test_faults'
    done = subprocess.run(
        [*UNSHARE, "sh", "-c", script, sys.executable],
        cwd=paths.bundled("skills").parent,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    told = json.loads(done.stdout)
    assert "full" in told[0]
    assert all(any(word in text for word in ("full", "No space", "Saved", "Copied")) for text in told), told


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: data[::-1]], ids=["cut", "garbled"]
)
def test_whatever_else_is_damaged_the_chats_stay_and_work_goes_on(home, tmp_path, damage):
    (tmp_path / "letter.txt").write_text("The ferry leaves at nine. " * 500)

    def work():
        with Core() as core, closing(Assistant(core)) as assistant:
            core.library.add(tmp_path)
            outcomes = [
                assistant.read(tmp_path / "letter.txt", None, Frontend()),
                assistant.run("find_files", {"content": "ferry"}, None, Frontend()),
            ]
            assert [outcome.calls[0].envelope.error for outcome in outcomes] == [None, None]
            assert outcomes[1].calls[0].data["files"]
            return len(core.chats.all())

    assert work() == 2
    kept = [path for folder in (home, paths.cache()) for path in folder.rglob("*") if path.is_file()]
    derived = [path for path in kept if not path.name.startswith(DATABASE)]
    assert derived
    for path in derived:
        path.write_bytes(damage(path.read_bytes()))
    assert work() == 4


def test_several_first_starts_at_once_all_keep_their_work():
    def note(number):
        command = [sys.executable, "-m", "deskhand", "run", "save_note", "--args", f'{{"text": "n{number}"}}']
        return subprocess.run(command, capture_output=True, text=True)

    with ThreadPoolExecutor(3) as pool:
        assert [done.stderr for done in pool.map(note, range(3)) if done.returncode] == []
    with Core() as core:
        assert sorted(note.text for note in core.notes.all()) == ["n0", "n1", "n2"]


if __name__ == "__main__":
    work_on_a_full_disk()
