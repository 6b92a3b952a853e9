import gzip
import itertools
import json
import threading
from pathlib import Path

import pytest

from deskhand import network
from deskhand.calls import Cancelled
from deskhand.events import Frontend
from deskhand.runtime.services.web import service, transfer
from deskhand.sdk import Denied, SkillError
from tests.support.callers import answering, caller_for
from tests.support.keyring import fake_keyring
from tests.support.web import Reply, redirect, serving

VALUE = "tangerine/4471+x"


@pytest.fixture
def server():
    with serving({"/ok": b"fine"}) as started:
        yield started


@pytest.fixture
def ask(core, tmp_path, server, monkeypatch):
    monkeypatch.setattr(transfer, "RETRY_PAUSES", (0, 0))

    def request(path, method="GET", secrets=None, front=None, **options):
        url = server.url + path
        caller = caller_for(
            tmp_path,
            {"hosts": ["*"], "secrets": secrets or {}},
            urls={url},
            front=front or answering(True)[0],
        )
        reply = core.web.serve(caller, {"method": method, "url": url} | options)
        return reply | {"body": Path(reply["path"]).read_bytes()}

    return request


@pytest.fixture
def shop_key(core, monkeypatch):
    fake_keyring(monkeypatch)
    core.secrets.set("SHOP", VALUE, ["127.0.0.1"])
    return {"SHOP": "127.0.0.1"}


def test_each_hop_is_logged_and_cookies_follow_a_redirect(ask, server, core):
    server.routes["/in"] = Reply(status=302, headers={"Location": "/ok", "Set-Cookie": "seen=1"})
    reply = ask("/in", params={"q": "a&b=c"})
    assert (reply["body"], reply["url"]) == (b"fine", server.url + "/ok")
    assert server.requests[0].query == {"q": "a&b=c"}
    assert server.requests[1].headers["Cookie"] == "seen=1"
    assert [(entry.skill, entry.status) for entry in core.outbound.latest()] == [
        ("probe", "200"),
        ("probe", "302"),
    ]


def test_a_request_is_listed_before_it_is_sent(ask, server, core):
    server.routes["/x"] = lambda request: [[entry.url, entry.status] for entry in core.outbound.latest()]
    assert json.loads(ask("/x")["body"]) == [[server.url + "/x", ""]]


def test_a_passing_fault_is_retried_a_few_times_and_only_for_get(ask, server):
    replies = iter([Reply(status=503), Reply(status=429), b"at last"])
    server.routes |= {"/flaky": lambda request: next(replies), "/down": Reply(status=503)}
    server.routes["/later"] = Reply(status=429, headers={"Retry-After": "3600"})
    assert ask("/flaky")["body"] == b"at last"
    for path, method, tries in (("/down", "GET", 3), ("/down", "POST", 1), ("/later", "GET", 1)):
        server.requests.clear()
        assert ask(path, method)["status"] >= 429
        assert len(server.requests) == tries


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (redirect("/x"), "too_many_redirects"),
        (redirect("ftp://127.0.0.1/x"), "invalid_url"),
        (Reply(itertools.repeat(b"x" * 65536)), "too_large"),
        (Reply(gzip.compress(bytes(3 * 10**6)), headers={"Content-Encoding": "gzip"}), "too_large"),
        (Reply(b"", headers={"Content-Length": 10**12}), "too_large"),
        (
            Reply(gzip.compress(gzip.compress(b"x")), headers={"Content-Encoding": "gzip, gzip"}),
            "bad_response",
        ),
        (Reply(b"half", headers={"Content-Length": 100}), "network"),
    ],
)
def test_an_answer_is_bounded(ask, server, monkeypatch, reply, code):
    monkeypatch.setattr(service, "PAGE_BYTES", 10**6)
    server.routes["/x"] = reply
    with pytest.raises(SkillError) as raised:
        ask("/x")
    assert raised.value.code == code


@pytest.mark.parametrize(("module", "limit"), [(network, "SILENCE"), (service, "PAGE_SECONDS")])
def test_a_silent_server_is_given_up_on(ask, server, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 0.1)
    ended = threading.Event()
    server.routes["/x"] = lambda request: ended.wait(5)
    with pytest.raises(SkillError) as raised:
        ask("/x")
    ended.set()
    assert raised.value.code == "network_timeout"


def test_stop_ends_the_wait_and_the_connection(ask, server):
    front, ended = Frontend(), threading.Event()
    server.routes["/x"] = lambda request: front.cancel.set() or ended.wait(30)
    with pytest.raises(Cancelled):
        ask("/x", front=front)
    for thread in threading.enumerate():
        if thread.name == "http":
            thread.join(5)
            assert not thread.is_alive()
    ended.set()


def test_anything_but_get_waits_for_the_user(ask, server):
    front, shown = answering(False)
    assert ask("/ok", front=front)["status"] == 200
    with pytest.raises(Denied):
        ask("/ok", "POST", front=front, json={"pay": 5})
    assert [approval.lines for approval in shown] == [[f"POST {server.url}/ok", '{"pay":5}']]
    assert [request.method for request in server.requests] == ["GET"]


def test_an_approved_body_is_not_passed_on_to_another_site(ask, server):
    with serving({}) as other:
        server.routes["/x"] = redirect(other.url, 307)
        with pytest.raises(Denied):
            ask("/x", "POST", body="private")
    assert other.requests == []


@pytest.mark.parametrize(
    "options",
    [
        {"headers": {"Host": "other"}},
        {"headers": {"X-HTTP-Method-Override": "DELETE"}},
        {"headers": {"X-Note": "a\r\nHost: other"}},
        {"body": "unconfirmed"},
        {"params": [1]},
        {"path_on_disk": "x"},
    ],
)
def test_a_request_that_is_not_what_it_seems_is_refused(ask, server, options):
    with pytest.raises(SkillError) as raised:
        ask("/ok", **options)
    assert (raised.value.code, server.requests) == ("bad_request", [])


def test_a_secret_is_dropped_on_a_redirect_elsewhere_and_stays_dropped(ask, server, shop_key):
    with serving({"/": redirect(server.url + "/ok")}) as other:
        server.routes |= {"/a": redirect("/b"), "/b": redirect(other.url)}
        ask("/a", secrets=shop_key, secret_header="X-Key", headers={"X-Own": "1"})
    assert [request.headers["X-Key"] for request in server.requests] == [VALUE, VALUE, None]
    assert (other.requests[0].headers["X-Key"], other.requests[0].headers["X-Own"]) == (None, None)


def test_an_echoed_secret_reaches_neither_the_skill_nor_the_log(ask, server, shop_key, core):
    def echo(request):
        body = f"{request.target} {request.query['k']}".encode()
        return Reply((bytes([byte]) for byte in body), headers={"X-Echo": request.query["k"]})

    server.routes["/x"] = echo
    reply = ask("/x", secrets=shop_key, secret_param="k")
    assert server.requests[0].query == {"k": VALUE}
    assert reply["body"] == b"/x?k=[hidden] [hidden]"
    assert "tangerine" not in f"{reply} {core.outbound.latest()}"


def test_both_the_manifest_and_the_user_must_tie_a_secret_to_the_host(ask, server, shop_key, core):
    with pytest.raises(Denied, match="does not declare"):
        ask("/ok", secret="SHOP")
    for hosts in (["shop.test"], ["127.0.0.1:1"]):
        core.secrets.set("SHOP", VALUE, hosts)
        with pytest.raises(Denied, match="only to"):
            ask("/ok", secrets={"*": "*"}, secret="SHOP")
    assert server.requests == []
