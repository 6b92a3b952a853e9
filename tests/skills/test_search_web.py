from dataclasses import replace

import ddgs
import httpx
import pytest

from deskhand.sdk import Context, SkillError
from skills.search_web import executor
from tests.support.internet import fake_internet
from tests.support.keyring import fake_keyring
from tests.support.web import Reply, Request, brave, searxng, serving

RESULTS = [(f"Tea &amp; <strong>{n}</strong>", f"https://example.com/{n}", f"About {n}") for n in range(8)]
FIRST = {"title": "Tea & 0", "url": "https://example.com/0", "snippet": "About 0"}


def test_searxng_gets_the_time_range_apart_from_the_query(run, core):
    with serving(searxng([("Script", "javascript:go()", ""), *RESULTS])) as server:
        core.settings.set("search.url", server.url + "/")
        results = run("search_web", query="tea & 茶", top_k=3, time_range="week").data["results"]
    assert (len(results), results[0]) == (3, FIRST)
    assert server.requests[0].query == {"q": "tea & 茶", "format": "json", "time_range": "week"}


@pytest.mark.parametrize(
    ("routes", "told"),
    [
        ({"/search": Reply(status=429, headers={"Retry-After": "60"})}, "limiting"),
        (searxng([], unresponsive=[["duckduckgo", "too many requests"]]), "too many requests"),
        (searxng(RESULTS, formats=["html"]), "search.formats"),
        ({"/search": "<html>Welcome</html>"}, "JSON"),
    ],
)
def test_a_refusal_is_never_reported_as_no_results(run, core, routes, told):
    with serving(routes) as server:
        core.settings.set("search.url", server.url)
        assert told in run("search_web", query="tea").error["message"]


def test_brave_is_used_with_a_key(run, core, monkeypatch):
    def answer(request):
        reply = brave(RESULTS, "right-key")[request.url.path](
            Request("GET", str(request.url), request.headers, b"")
        )
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        return httpx.Response(reply.status, json=reply.body)

    fake_keyring(monkeypatch)
    core.secrets.set("BRAVE_API_KEY", "right-key", ["api.search.brave.com"])
    # The skill's own process keeps no sockets, so that a fault could not reach the real search engines.
    policy = core.runner._policy
    monkeypatch.setattr(core.runner, "_policy", lambda *given: replace(policy(*given), network=False))
    sent = fake_internet(monkeypatch, answer)
    assert run("search_web", query="tea", top_k=1, time_range="month").data["results"] == [FIRST]
    assert sent[0].url.params["freshness"] == "pm"
    core.secrets.set("BRAVE_API_KEY", "wrong-key", ["api.search.brave.com"])
    assert "BRAVE_API_KEY" in run("search_web", query="tea").error["message"]


def test_ddgs_is_used_without_one(monkeypatch, tmp_path):
    class Engines:
        def __init__(self, verify):
            pass

        def text(self, query, max_results, timelimit):
            if timelimit != "d":
                raise ddgs.exceptions.DDGSException("No results found.")
            return [{"title": title, "href": url, "body": text} for title, url, text in RESULTS]

    def host(service, asked):
        raise SkillError("missing_secret", "")

    monkeypatch.setattr(ddgs, "DDGS", Engines)
    ctx = Context(tmp_path, {"search_url": None, "offline": False}, {}, host)
    assert executor.run({"query": "tea", "top_k": 1, "time_range": "day"}, ctx)["results"] == [FIRST]
    with pytest.raises(SkillError, match="limiting"):
        executor.run({"query": "tea", "top_k": 1}, ctx)


def test_offline_it_says_so(run):
    assert run("search_web", query="tea").error["code"] == "offline"


def test_the_query_is_required(run):
    assert run("search_web").error["field"] == run("search_web", query=" ").error["field"] == "query"
