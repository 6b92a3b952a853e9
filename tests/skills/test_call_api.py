import json

from deskhand import paths
from deskhand.events import Frontend
from deskhand.runtime.scope import Scope
from tests.support.callers import answering, files_holding
from tests.support.keyring import fake_keyring
from tests.support.web import Reply, serving

VALUE = "tangerine-4471"


def test_a_secret_reaches_its_host_and_no_file(run, core, monkeypatch):
    fake_keyring(monkeypatch)
    core.secrets.set("SHOP", VALUE, ["127.0.0.1"])
    routes = {
        "/me": lambda request: {"seen": request.headers["Authorization"]},
        "/no": lambda request: Reply({"bad": request.headers["X-Key"]}, 401),
    }
    with serving(routes) as server:
        assert run("call_api", url=server.url + "/me", secret="SHOP").data["json"] == {
            "seen": "Bearer [hidden]"
        }
        refused = run("call_api", url=server.url + "/no", secret="SHOP", secret_header="X-Key")
    assert server.requests[0].headers["Authorization"] == f"Bearer {VALUE}"
    assert '401 Unauthorized. {"bad": "[hidden]"}' in refused.error["message"]
    assert files_holding(VALUE, paths.home(), paths.cache()) == []


def test_the_json_in_the_request_is_sent_once_confirmed(run, core):
    with serving({"/users": Reply({"id": 7}, 201)}) as server:
        url = server.url + "/users"
        assert run("call_api", url=url, method="POST", front=Frontend()).status == "denied"
        context = {"request": f'post {{"name": "李", "tags": [1]}} to {url} please'}
        scope = Scope(answering(True)[0], urls={url}, context=context)
        assert core.runner.run("call_api", {"url": url, "method": "POST"}, scope).data["status"] == 201
    assert [json.loads(request.body) for request in server.requests] == [{"name": "李", "tags": [1]}]


def test_the_address_is_required(run):
    assert run("call_api", method="GET").error["field"] == "url"


def test_nothing_is_sent_with_a_broken_body_or_an_unknown_secret(run):
    with serving({}) as server:
        assert run("call_api", url=server.url, method="PUT", body="{name: 1}").error["field"] == "body"
        assert run("call_api", url=server.url, secret="NONE").error["code"] == "missing_secret"
    assert server.requests == []
