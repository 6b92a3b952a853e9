import json
import shutil
import socket
import threading

import psutil
import pytest
import uvicorn
from mcp.server.mcpserver import MCPServer

from deskhand.assistant.workshop import servers
from deskhand.assistant.workshop.server_config import read_servers
from deskhand.events import CallChanged, Frontend
from deskhand.runtime.mcp import connection
from deskhand.sdk import Denied, SkillError
from tests.support import mcp_server
from tests.support.callers import answering, files_holding
from tests.support.keyring import fake_keyring
from tests.support.web import Reply, serving

KEY = "k-1234567890-abc"


@pytest.fixture
def local(tmp_path_factory):
    """The configuration of the sample server."""
    script = shutil.copy(mcp_server.__file__, tmp_path_factory.mktemp("server"))
    return lambda *words, **more: {"command": "python3", "args": [script, *map(str, words)]} | more


@pytest.fixture
def add(core):
    def add(config, front=None):
        return servers.add(core, json.dumps({"mcpServers": {"My Box": config}}), front or answering(True)[0])[
            0
        ]

    return add


def test_every_page_of_tools_becomes_skills_each_with_a_switch_a_timeout_and_a_log(deskhand, local, tmp_path):
    (config := tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": {"box": local()}}), "utf-16")
    assert deskhand("skills", "mcp", "add", config)[1]["error"]["code"] == "not_approved"
    [added] = deskhand("skills", "mcp", "add", config, "--yes")[1]
    assert len(added["skills"]) == len(mcp_server.TOOLS) and "box_get_pid" in added["skills"]
    assert deskhand("run", "box_echo", "--args", '{"text": "привет"}')[1]["data"] == {"text": "привет"}
    deskhand("skills", "disable", "box_echo")
    assert deskhand("run", "box_echo")[1]["status"] == "denied"
    deskhand("skills", "mcp", "timeout", "box_hang", 0.2)
    assert "in 0.2 seconds" in deskhand("run", "box_hang")[1]["error"]["message"]
    logged = [
        (entry["meta"]["skill"], entry["meta"]["version"], entry["status"]) for entry in deskhand("log")[1]
    ]
    assert logged == [
        ("box_hang", "2.5", "timeout"),
        ("box_echo", "2.5", "denied"),
        ("box_echo", "2.5", "ok"),
    ]
    assert deskhand("skills", "mcp", "remove", "box") == (0, [])
    assert deskhand("run", "box_echo")[1]["error"]["code"] == "unknown_skill"


def test_a_server_that_hangs_dies_or_is_stopped_is_ended_and_started_anew(core, run, add, local, monkeypatch):
    add(local())

    def pid():
        return int(run("my_box_get_pid").data["text"])

    first = pid()
    assert pid() == first
    servers.set_timeout(core, "my_box_hang", 0.2)
    assert run("my_box_hang").status == "timeout"
    assert not psutil.pid_exists(first)
    assert "out of cheese" in run("my_box_die").error["message"]
    second, front = pid(), Frontend()
    servers.set_timeout(core, "my_box_hang", 600)
    stopping = Frontend(
        lambda event: isinstance(event, CallChanged) and front.cancel.set(), cancel=front.cancel
    )
    assert run("my_box_hang", front=stopping).status == "cancelled"
    last = pid()
    core.close()
    assert not psutil.pid_exists(second) and not psutil.pid_exists(last)


@pytest.mark.parametrize(
    ("mode", "told"), [("dead", "no licence file"), ("mute", "did not start"), ("endless", "pages")]
)
def test_a_server_that_never_gives_its_tools_is_not_kept(core, add, local, monkeypatch, mode, told):
    monkeypatch.setattr(connection, "_MAX_PAGES", 5)
    if mode == "mute":
        monkeypatch.setattr(connection, "_START_SECONDS", 0)
    with pytest.raises(SkillError, match=told):
        add(local(mode, timeout=0.2 if mode == "mute" else 30))
    assert servers.listed(core) == []


def test_unusable_tools_are_named_and_the_rest_work(add, local):
    added = add(local("odd"))
    assert len(added.skills) == len(mcp_server.TOOLS)
    assert "get-pid was left out: the name" in added.problem and "far was left out" in added.problem


def test_a_server_has_only_the_folders_and_network_that_were_granted(core, run, add, local, tmp_path):
    for name in ("named", "private", "writable"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.txt").write_text(name)
    front, shown = answering(True)
    add(local(tmp_path / "named", write=[str(tmp_path / "writable")], network=True), front)
    assert str(tmp_path / "named") in shown[0].lines[1] and "no preview and no undo" in shown[0].lines[2]
    assert run("my_box_read", path=str(tmp_path / "named/a.txt")).data == {"text": "named"}
    assert run("my_box_read", path=str(tmp_path / "private/a.txt")).status == "denied"
    assert 'under "read" or "write"' in run("my_box_write", path=str(tmp_path / "named/b")).error["message"]
    assert "not permitted" in run("my_box_make_socket").error["message"], "Deskhand is offline"
    target = tmp_path / "writable/a.txt"
    assert run("my_box_write", front=Frontend(), path=str(target)).error["code"] == "not_approved"
    assert target.read_text() == "writable"
    assert run("my_box_write", path=str(target)).status == "ok"
    assert target.read_text() == ""


def test_new_tools_wait_for_the_user_and_a_failure_keeps_the_old(core, add, local, tmp_path):
    config = local(cwd=str(tmp_path))
    before = add(config).skills
    (tmp_path / "more").touch()
    assert servers.refresh(core, "my_box", answering(False)[0]).skills == before
    assert servers.refresh(core, "my_box", answering(True)[0]).skills == [*before, "my_box_newcomer"]
    assert "my_box_newcomer" in core.registry.enabled()
    shutil.move(config["args"][0], tmp_path / "moved")
    with pytest.raises(SkillError):
        servers.refresh(core, "my_box", Frontend())
    [listed] = servers.listed(core)
    assert "No such file" in listed.problem and len(listed.skills) == len(before) + 1


def test_a_key_written_out_goes_to_the_keyring_and_only_to_the_server(run, add, local, home, monkeypatch):
    config = local(env={"BOX_API_KEY": KEY, "COLOUR": "blue"})
    with pytest.raises(SkillError, match="keyring"):
        add(config)
    stored = fake_keyring(monkeypatch)
    add(config)
    assert stored == {"MY_BOX_BOX_API_KEY": KEY}
    assert run("my_box_variable", name="BOX_API_KEY").data == {"text": f"['[hidden]', {len(KEY)}]"}
    assert run("my_box_variable", name="DESKHAND_HOME").data == {"text": "[None, 0]"}
    assert files_holding(KEY, home) == []


@pytest.fixture
def sdk_server():
    """The SDK's own server, over HTTP on loopback. Gives its address, and the keys that it was sent."""
    server, keys = MCPServer("sums"), set()

    @server.tool()
    def add(a: int, b: int) -> dict[str, int]:
        return {"sum": a + b}

    application = server.streamable_http_app()

    async def noting(scope, receive, send):
        keys.update(value.decode() for name, value in scope.get("headers", ()) if name == b"authorization")
        await application(scope, receive, send)

    web = uvicorn.Server(uvicorn.Config(noting, log_config=None, timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listening:
        thread = threading.Thread(target=web.run, args=[[listening]])
        thread.start()
        yield f"http://127.0.0.1:{listening.getsockname()[1]}/mcp", keys
        web.should_exit = True
        thread.join()


def test_a_server_over_http(core, run, add, sdk_server, home, monkeypatch):
    url, keys = sdk_server
    fake_keyring(monkeypatch)
    add({"url": url, "headers": {"Authorization": f"Bearer {KEY}"}})
    assert run("my_box_add", a=2, b=3).data == {"sum": 5}
    assert run("my_box_add", a="two", b=3).error["code"] == "invalid_argument"
    assert keys == {f"Bearer {KEY}"} and files_holding(KEY, home) == []
    assert {sent.url for sent in core.outbound.latest()} == {url}
    assert core.registry.on_trial("my_box_add")


def test_an_http_server_that_cannot_be_used_says_why(core, add, monkeypatch):
    fake_keyring(monkeypatch)
    core.secrets.set("OTHER", KEY, ["other.example"])
    with serving({"/locked": Reply(status=401), "/page": "<html>"}) as server:
        with pytest.raises(Denied, match="may be sent only to other"):
            add({"url": f"{server.url}/locked", "headers": {"X-Key": "${OTHER}"}})
        assert server.requests == []
        with pytest.raises(SkillError, match="refused with 401"):
            add({"url": f"{server.url}/locked"})
        with pytest.raises(SkillError, match="The server my_box failed"):
            add({"url": f"{server.url}/page"})
    monkeypatch.setattr(connection, "Connection", None)
    with pytest.raises(Denied, match="offline"):
        add({"url": "https://mcp.example/mcp"})


@pytest.mark.parametrize("wrapper", ["mcpServers", "servers", None])
def test_configurations_as_other_clients_write_them(wrapper, home):
    listed = {
        "files": {"type": "stdio", "command": "npx", "args": ["-y", "@a/b@1.2", "~"], "env": None},
        "old": {"command": "x", "disabled": True},
        "web": {"serverUrl": "https://mcp.example/mcp", "autoApprove": []},
    }
    files, web = read_servers(json.dumps({wrapper: listed} if wrapper else listed))
    assert (files.server.read, files.server.write) == ([str(home.parent)], [])
    assert web.server.url == "https://mcp.example/mcp"


@pytest.mark.parametrize(
    ("entry", "told"),
    [
        ({}, "either a command or a url"),
        ({"command": "x", "args": "a b"}, "args: Input should be a valid list"),
        ({"command": "x", "write": ["relative"]}, "not the whole path"),
        ({"command": "x", "args": ["--api-key", KEY]}, "seem to hold a secret"),
        ({"url": f"https://mcp.example/?token={KEY}"}, "seem to hold a secret"),
        ({"command": "npx", "args": ["git+https://git.example/a"]}, "give a package's name"),
        ({"url": "https://mcp.example/sse", "type": "sse"}, "retired SSE"),
        ({"url": "ftp://mcp.example"}, "not a web address"),
        ("x", "give each server a name"),
    ],
)
def test_a_faulty_configuration_is_refused_with_its_cause(entry, told):
    with pytest.raises(SkillError, match=told):
        read_servers(json.dumps({"mcpServers": {"box": entry}}))


def test_a_replacement_that_fails_leaves_the_saved_keys_as_they_were(core, add, local, monkeypatch):
    fake_keyring(monkeypatch)
    add(local(env={"API_KEY": KEY}))
    bound = core.secrets.names()
    with pytest.raises(SkillError, match="no licence file"):
        add(local("dead", env={"API_KEY": f"{KEY}-new", "TOKEN": f"{KEY}-other"}))
    with serving({"/": Reply(status=401)}) as server, pytest.raises(SkillError, match="401"):
        add({"url": f"{server.url}/", "headers": {"API_KEY": f"{KEY}-new"}})
    assert (core.secrets.get("MY_BOX_API_KEY"), core.secrets.names()) == (KEY, bound)
    add(local(env={"API_KEY": f"{KEY}-new"}))
    assert core.secrets.get("MY_BOX_API_KEY") == f"{KEY}-new"
