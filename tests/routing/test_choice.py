import threading

import pytest

from deskhand.assistant.route import as_manifests
from deskhand.calls import Cancelled
from deskhand.engine.interface import EngineError, ModelState
from deskhand.routing.decision import decide
from deskhand.routing.query import Query

CLOSE = "water paint"
TOOLS = as_manifests(
    [
        {"name": "tide.times", "description": "List the tide times of a harbour."},
        {"name": "ferryFares", "description": "Give the fare between two ports."},
    ]
)


def test_a_clear_winner_costs_no_model_call(catalogue):
    choice = catalogue.choose("water the purple plant")
    assert (choice.kind, choice.name, choice.decided_by) == ("skill", "water_plant", "retrieval")
    assert choice.candidates[0].name == "water_plant"
    assert not catalogue.models.prompts


def test_a_close_call_goes_to_the_probe(catalogue):
    catalogue.selector.prepare()
    catalogue.restart()
    assert catalogue.choose(CLOSE).decided_by == "model"
    assert catalogue.asked("hidden_states") == [CLOSE]


def test_a_quick_choice_never_asks_the_model(catalogue):
    catalogue.selector.prepare()
    catalogue.restart()
    assert catalogue.choose(CLOSE, quick=True).decided_by == "retrieval"
    assert not catalogue.models.prompts


def test_retrieval_stands_when_the_model_fails(catalogue, monkeypatch):
    def fail(*arguments, **options):
        raise EngineError("model_failed", "Gone.")

    catalogue.selector.prepare()
    monkeypatch.setattr(catalogue.models.model, "hidden_states", fail)
    choice = catalogue.choose(CLOSE)
    assert choice.decided_by == "retrieval"
    assert {candidate.name for candidate in choice.candidates[:2]} == {"water_plant", "paint_wall"}


def test_keywords_alone_route_without_any_model(catalogue):
    catalogue.models.state = catalogue.models.encoder_state = ModelState("missing")
    catalogue.add("tide_times", "List the tide times of a harbour.")
    assert catalogue.choose("feed the purple goat").name == "feed_goat"
    assert catalogue.choose("tide times for the harbour").name == "tide_times"


def test_a_disabled_skill_is_named_and_never_a_candidate(catalogue):
    catalogue.off = {"feed_goat"}
    choice = catalogue.choose("feed the purple goat")
    assert (choice.kind, choice.name) == ("disabled", "feed_goat")
    assert "feed_goat" not in [candidate.name for candidate in choice.candidates]


def test_a_newcomer_takes_over_from_a_skill_that_is_switched_off(catalogue):
    catalogue.add("goat_feeder", "Give a goat its feed.")
    assert catalogue.choose("feed the red goat", quick=True).name == "feed_goat"
    catalogue.off = {"feed_goat"}
    choice = catalogue.choose("feed the red goat", quick=True)
    assert (choice.kind, choice.name) == ("skill", "goat_feeder")


def test_twins_are_a_tie(catalogue):
    for name in ("tide_x", "tide_y"):
        catalogue.add(name, "List the tide times of a harbour.")
    choice = catalogue.choose("list the tide times of a harbour")
    assert choice.kind == "tie"
    assert {candidate.name for candidate in choice.candidates[:2]} == {"tide_x", "tide_y"}
    assert catalogue.choose("list the tide times of a harbour", quick=True).kind == "skill"


def test_chat_and_unsupported_together_outweigh_a_skill():
    choice = decide({"a": 0.4, "@chat": 0.25, "@unsupported": 0.35}, {"a"}, ties=True)
    assert (choice.kind, choice.name, choice.candidates[0].name) == ("unsupported", None, "a")


def test_a_follow_up_needs_a_previous_call(catalogue):
    follow_up = catalogue.selector.choose(Query("the third one", previous="feed_goat"))
    assert (follow_up.kind, follow_up.name) == ("action", "pick_item")
    assert catalogue.choose("the third one").name != "pick_item"


def test_not_when_counts_against_a_skill(catalogue):
    catalogue.add("tide_x", "List the tide times of a harbour.", not_when="tide times of a river")
    catalogue.add("tide_y", "List the tide times of a harbour.")
    choice = catalogue.choose("list tide times of a river", quick=True)
    assert next(c.name for c in choice.candidates if c.name.startswith("tide")) == "tide_y"


def test_tools_replace_the_installed_skills(catalogue):
    assert catalogue.choose("list the tide times of a harbour", tools=TOOLS).name == "tide.times"
    assert catalogue.choose("feed my goat", tools=TOOLS).name is None
    assert catalogue.choose("feed my goat", tools=[]).kind == "chat"


def test_a_tool_that_is_listed_twice_is_still_chosen(catalogue):
    assert catalogue.choose("list the tide times of a harbour", tools=TOOLS * 2).name == "tide.times"


@pytest.mark.parametrize("text", ["", "?!", "\ud800", "http://[", "a" * 200_000], ids=len)
def test_odd_requests_get_a_choice(catalogue, text):
    assert 0 <= catalogue.choose(text).confidence <= 1
    assert len(catalogue.choose(text, tools=TOOLS).candidates) == 2


def test_stop_ends_a_choice(catalogue):
    cancel = threading.Event()
    cancel.set()
    with pytest.raises(Cancelled):
        catalogue.choose(CLOSE, cancel=cancel)
