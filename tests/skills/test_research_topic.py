import pytest

from deskhand.sdk.expressions import render
from tests.support.scripted import script
from tests.support.web import Reply, page, searxng, serving

TIDES = [
    "The Sihwa tidal station produces 254 megawatts from ten turbines built into a sea wall.",
    "Tidal power is predictable, because the tides follow the moon and not the weather.",
]
COSTS = [
    "Tidal barrages cost far more to build than wind farms of the same output.",
    "A barrage can run for 100 years, which spreads the cost of building it over a long life.",
]


@pytest.fixture
def server(core):
    with serving(
        {"/tides": page("Tides", *TIDES), "/dead": Reply(status=404), "/costs": page("Costs", *COSTS)}
    ) as started:
        offer(started, "tides", "dead", "costs")
        core.settings.set("search.url", started.url)
        yield started


def offer(server, *names):
    server.routes.update(searxng([(name.title(), f"{server.url}/{name}", "A snippet.") for name in names]))


@pytest.mark.model
def test_a_brief_with_one_page_dead(core, run, server):
    envelope = run("research_topic", topic="tidal power")
    assert envelope.status == "ok", envelope.error
    brief = render(core.registry.get("research_topic").manifest.reply, envelope.data | {"context": {}})
    findings = {line[-3:]: line.lower() for line in brief.splitlines() if line.startswith("- ")}
    assert findings.keys() == {"[1]", "[3]"}
    assert "tid" in findings["[1]"] and "barrage" in findings["[3]"]
    assert f"1. Tides: {server.url}/tides\n2. Dead: {server.url}/dead (could not be read)\n3. Costs" in brief
    fetched = [call.status for call in core.log.latest() if call.skill == "fetch_webpage"]
    assert sorted(fetched) == ["error", "ok", "ok"]


@pytest.mark.parametrize(
    ("names", "told"), [([], "found nothing"), (["dead"], "None of the pages could be read")]
)
def test_without_a_page_there_is_no_brief(core, run, server, names, told):
    models = script(core)
    offer(server, *names)
    assert told in run("research_topic", topic="tidal power").data["text"]
    assert not models.prompts


def test_a_failed_search_says_what_was_not_done(run, server):
    server.routes["/search"] = Reply(status=403)
    message = run("research_topic", topic="tidal power").error["message"]
    assert "Step found (search_web) failed" in message and "Not done: pages (fetch_webpage)" in message


def test_a_missing_or_bad_argument(run):
    assert run("research_topic").error["code"] == "missing_argument"
    assert run("research_topic", topic="tides", sources=99).error["field"] == "sources"
