import json
import re
import shutil
import socket
import subprocess
import threading

import pytest

from deskhand.assistant.assistant import Assistant
from deskhand.calls import Cancelled
from deskhand.engine.interface import EngineError
from deskhand.events import Frontend
from tests.support.keyring import fake_keyring
from tests.support.web import Reply, redirect, serving

HELLO = [{"role": "user", "content": "Hello"}]
KEY = "key-for-the-model-server"


def event(content=None, finish=None):
    choice = {"delta": {"content": content}, "finish_reason": finish}
    return f"data: {json.dumps({'choices': [choice]})}\n\n".encode()


@pytest.fixture
def answering(core):
    """Point Deskhand at a server that gives this reply."""
    with serving({}) as server:
        core.settings.set("endpoint.url", server.url)

        def answer(reply):
            server.routes["/v1/chat/completions"] = reply
            return server

        yield answer


def test_text_streams_and_secrets_are_masked(core, answering, monkeypatch):
    fake_keyring(monkeypatch)
    core.secrets.set("ENDPOINT_KEY", KEY, ["127.0.0.1"])
    core.settings.set("endpoint.model", "large")
    server, pieces = answering(b": ping\n\n" + event("你") + event("好") + event(finish="length")), []

    answer = core.models.writer.generate(
        [{"role": "user", "content": KEY}], max_tokens=2, on_text=pieces.append
    )

    assert (answer.text, answer.finished, pieces) == ("你好", False, ["你", "好"])
    [request] = server.requests
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert json.loads(request.body)["model"] == "large"
    assert KEY.encode() not in request.body
    assert core.outbound.latest()[0].skill == "endpoint"


def test_the_key_goes_only_to_its_own_host(core, answering, monkeypatch):
    fake_keyring(monkeypatch)
    core.secrets.set("ENDPOINT_KEY", KEY, ["models.example.com"])
    server = answering(event("Hi", "stop"))
    assert core.models.writer.generate(HELLO, max_tokens=5).finished
    assert "Authorization" not in server.requests[0].headers


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        (Reply({"error": "model 'x' not found"}, 404), "404: model 'x' not found. Check endpoint.url"),
        (Reply("<h1>Oops</h1>", 502), "502: Bad Gateway"),
        (redirect("/elsewhere", 307), "307"),
        (Reply("<h1>A web page</h1>"), "OpenAI-compatible"),
        (event("Half an ans"), "without finishing"),
        (b'data: {"error": {"message": "out of memory"}}\n\n', "failed: out of memory"),
        (b"data: {nonsense\n\n", "broke off"),
    ],
)
def test_a_servers_failures_read_clearly(core, answering, reply, told):
    server = answering(reply)
    with pytest.raises(EngineError, match=re.escape(told)):
        core.models.writer.generate(HELLO, max_tokens=5)
    assert len(server.requests) == 1


def test_a_server_that_is_not_running_is_named(core):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        core.settings.set("endpoint.url", f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        with pytest.raises(EngineError, match=r"127\.0\.0\.1:\d+ cannot be reached"):
            core.models.writer.generate(HELLO, max_tokens=5)


def test_stop_does_not_wait_for_a_silent_server(core, answering):
    cancel, over = threading.Event(), threading.Event()
    answering(lambda request: (cancel.set(), over.wait(60), event("Late", "stop"))[-1])
    with pytest.raises(Cancelled):
        core.models.writer.generate(HELLO, max_tokens=5, cancel=cancel)
    over.set()


def test_another_machine_is_shown_and_not_contacted_offline(core, answering, monkeypatch):
    server = answering(event("Hi", "stop"))
    assert core.models.remote_host is None
    monkeypatch.setattr("deskhand.network.is_loopback", lambda host: False)
    assert core.models.remote_host == "127.0.0.1"
    with pytest.raises(EngineError, match="offline"):
        core.models.writer.generate(HELLO, max_tokens=5)
    assert not server.requests

    core.settings.set("endpoint.url", "my server")
    with pytest.raises(EngineError, match="should look like"):
        core.models.writer.generate(HELLO, max_tokens=5)


@pytest.fixture
def llama_server(core):
    if not shutil.which("llama-server"):
        pytest.skip("llama.cpp's llama-server is not on PATH")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = str(free.getsockname()[1])
    model = core.models.path(core.models.selected)
    command = ["llama-server", "-m", model, "--host", "127.0.0.1", "--port", port, "-c", "2048", "-np", "1"]
    with subprocess.Popen(
        ["env", "OMP_WAIT_POLICY=PASSIVE", *command, "--api-key", KEY], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            assert any("model loaded" in line for line in server.stderr)
            threading.Thread(target=lambda: list(server.stderr), daemon=True).start()
            core.settings.set("endpoint.url", f"http://127.0.0.1:{port}/v1")
            yield
        finally:
            server.kill()


@pytest.mark.model
def test_a_real_llama_server_chats_and_summarizes(core, llama_server, monkeypatch, tmp_path):
    fake_keyring(monkeypatch)
    with pytest.raises(EngineError, match=r"401: Invalid API Key.*ENDPOINT_KEY"):
        core.models.writer.generate(HELLO, max_tokens=5)
    core.secrets.set("ENDPOINT_KEY", KEY, ["127.0.0.1"])
    with pytest.raises(EngineError, match="exceeds the available context"):
        core.models.writer.generate([{"role": "user", "content": "word " * 3000}], max_tokens=5)

    question = [{"role": "user", "content": "What is the capital of France?"}]
    assert "Paris" in core.models.writer.generate(question, max_tokens=30).text

    core.outbound.clear()
    assistant = Assistant(core)
    reply = assistant.ask("hi there", [], None, Frontend()).message
    assert (reply.prose, len(reply.text) > 1) == (True, True)
    assert [sent.status for sent in core.outbound.latest()] == ["200"]

    report = tmp_path / "report.txt"
    report.write_text(
        "The harbour bridge will close for repairs in May. Engineers found rust on its cables. "
        "The work on the bridge should take six weeks. A free ferry will carry people across meanwhile. "
        "Drivers are asked to use the northern tunnel. Shops near the bridge will stay open as usual. "
        "The council has set aside money for the repairs. A public meeting will be held at the town hall."
    )
    [call] = assistant.ask("summarize this", [report], None, Frontend()).calls
    assert (call.skill, call.status) == ("summarize_text", "ok")
    assert "bridge" in call.data["text"]
    assert len(core.outbound.latest()) > 1
