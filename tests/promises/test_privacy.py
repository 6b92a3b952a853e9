import os
import stat
import time
from contextlib import closing

import pytest

from deskhand import paths
from deskhand.assistant.assistant import Assistant
from deskhand.assistant.core import Core
from deskhand.events import Frontend
from tests.support.web import serving

MARKER = "quillfeather"


@pytest.fixture
def letter(tmp_path):
    (path := tmp_path / "letter.txt").write_text(f"The ferry to {MARKER} harbour leaves at nine.")
    return path


@pytest.mark.model
def test_online_and_with_its_models_deskhand_contacts_nobody_and_caches_no_content(letter, monkeypatch):
    started = time.time()
    with serving({}) as outside:
        for name in ("http_proxy", "https_proxy", "all_proxy"):
            monkeypatch.setenv(name, outside.url)
            monkeypatch.setenv(name.upper(), outside.url)
        monkeypatch.setenv("HF_ENDPOINT", outside.url)
        for name in ("DESKHAND_OFFLINE", "HF_HUB_OFFLINE", "no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        with Core() as core, closing(Assistant(core)) as assistant:
            assert assistant.ask(f"what is 3 times 14, {MARKER}?", [], None, Frontend()).message.text
            asked = {"question": "When does the ferry leave?", "paths": [str(letter)]}
            assert assistant.run("ask_documents", asked, None, Frontend()).calls[0].status == "ok"
            assert core.outbound.latest() == []
    assert outside.requests == []
    written = [p for p in paths.cache().rglob("*") if p.is_file() and p.stat().st_mtime >= started]
    assert not [path for path in written if MARKER.encode() in path.read_bytes()]


def open_to_others(path):
    if not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        return []
    return [found for inner in path.iterdir() for found in open_to_others(inner)] if path.is_dir() else [path]


def test_data_is_private_whatever_the_umask_and_the_folders_mode(home, letter):
    umask = os.umask(0)
    try:
        home.chmod(0o755)
        with Core() as core, closing(Assistant(core)) as assistant:
            chat = assistant.read(letter, None, Frontend()).message.chat
            assistant.run("save_note", {"text": MARKER}, chat, Frontend())
            assistant.run("save_file", {"content": MARKER}, chat, Frontend())
            assert len(list(core.settings.output_folder.iterdir())) == 1
            assert open_to_others(home) == []
    finally:
        os.umask(umask)
