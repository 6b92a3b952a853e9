"""The MCP project's own time and filesystem servers, in the sandbox, from plain requests."""

import json
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from deskhand.assistant.assistant import Assistant
from deskhand.assistant.workshop import servers
from deskhand.runtime.environments import place_of
from tests.support.callers import answering

FILESYSTEM = "@modelcontextprotocol/server-filesystem"
NPM_PREFIX = Path(sys.prefix, "mcp")

pytestmark = pytest.mark.model


@pytest.fixture
def ask(core):
    front, _ = answering(True)

    def ask(text):
        outcome = Assistant(core).ask(text, [], None, front)
        return [(call.skill, call.status) for call in outcome.calls], outcome.message.text

    ask.add = lambda **listed: servers.add(core, json.dumps({"mcpServers": listed}), front)
    return ask


@pytest.mark.skipif(not find_spec("mcp_server_time"), reason="mcp-server-time is not installed")
def test_the_time_server(ask):
    ask.add(time={"command": sys.executable, "args": ["-m", "mcp_server_time", "--local-timezone", "UTC"]})
    calls, reply = ask("convert 16:30 from Asia/Tokyo to Asia/Kolkata")
    assert calls == [("time_convert_time", "ok")]
    assert "T13:00:00+05:30" in reply


@pytest.mark.skipif(
    not (shutil.which("node") and (NPM_PREFIX / "node_modules" / FILESYSTEM).is_dir()),
    reason=f"needs Node.js, and: npm install --prefix .venv/mcp {FILESYSTEM}",
)
def test_the_filesystem_server(ask, run, tmp_path_factory):
    shared = tmp_path_factory.mktemp("shared")
    (shared / "minutes.txt").write_text("The gate is fixed.")
    # Where a first start of npx would have installed it.
    place_of(["npm", FILESYSTEM]).symlink_to(NPM_PREFIX)
    ask.add(filesystem={"command": "npx", "args": ["-y", FILESYSTEM, str(shared)], "write": [str(shared)]})
    calls, reply = ask(f"show me the directory tree of {shared}")
    assert calls == [("filesystem_directory_tree", "ok")]
    assert "minutes.txt" in reply
    assert run("filesystem_write_file", path=str(shared / "minutes.txt"), content="Not yet.").status == "ok"
    assert (shared / "minutes.txt").read_text() == "Not yet."
