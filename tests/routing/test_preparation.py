import threading

import pytest

from deskhand.calls import Cancelled
from deskhand.engine.interface import EngineError
from deskhand.routing import learning
from deskhand.routing.query import Query

pytestmark = pytest.mark.usefixtures("empty_cache")


def test_the_head_decides_alone_until_the_probe_is_prepared(catalogue):
    assert catalogue.choose("water paint").decided_by == "retrieval"
    assert not catalogue.models.prompts


def test_a_second_start_embeds_and_fits_nothing(catalogue, monkeypatch):
    catalogue.add("tide_times", "List the tide times of a harbour.")
    catalogue.selector.prepare()
    catalogue.restart()
    monkeypatch.delattr(learning.subprocess, "Popen")
    catalogue.off = {"paint_wall"}
    catalogue.selector.prepare()
    assert not catalogue.models.prompts
    assert catalogue.choose("feed the purple goat").name == "feed_goat"
    assert set(catalogue.models.encoder.embedded) == {"feed the purple goat"}


def test_a_new_skill_costs_only_its_own_examples(catalogue):
    catalogue.selector.prepare()
    catalogue.restart()
    catalogue.add(
        "tide_times", "List tides.", examples=[f"tide at pier {letter}" for letter in "abcdefghijkl"]
    )
    catalogue.selector.prepare()
    for texts in (catalogue.models.encoder.embedded, catalogue.asked("hidden_states")):
        assert texts
        assert all("tide" in text for text in texts)
    assert catalogue.choose("tide at pier z").name == "tide_times"


def test_preparation_yields_at_once_and_resumes(catalogue):
    cancel, steps = threading.Event(), []

    def interrupt(note, done, total):
        steps.append((done, total))
        if done:
            cancel.set()

    with pytest.raises(Cancelled):
        catalogue.selector.prepare(cancel, interrupt)
    before = catalogue.asked("hidden_states")
    done, total = steps[-1]
    assert 0 < len(before) == done < total

    catalogue.restart()
    catalogue.selector.prepare()
    after = catalogue.asked("hidden_states")
    assert len(after) == total - done
    assert not set(before) & set(after)


def test_a_skill_without_examples_gets_some_once(catalogue):
    catalogue.add("road_rules", "Explain the highway code.")
    assert catalogue.choose("zebra crossing", quick=True).name != "road_rules"
    catalogue.selector.prepare()
    assert catalogue.choose("zebra crossing", quick=True).name == "road_rules"
    catalogue.restart()
    catalogue.selector.prepare()
    assert not catalogue.asked("fill")


def test_a_draft_that_does_not_end_holds_up_no_other(catalogue):
    catalogue.add("endless", "Go on for ever.")
    catalogue.add("road_rules", "Explain the highway code.")
    catalogue.models.model.values = [EngineError("unfinished", ""), {"requests": ["zebra crossing"] * 4}]
    catalogue.selector.prepare()
    assert catalogue.choose("zebra crossing", quick=True).name == "road_rules"


def test_a_damaged_cache_is_made_again(catalogue, empty_cache):
    catalogue.selector.prepare()
    for path in (empty_cache / "routing").iterdir():
        path.write_bytes(b"not what it was" * 100)
    catalogue.restart()
    catalogue.selector.prepare()
    assert catalogue.choose("feed the purple goat").name == "feed_goat"


def test_a_correction_is_obeyed_generalises_and_stays_out_of_the_shared_cache(catalogue, empty_cache):
    catalogue.selector.prepare()
    shared = {path: path.read_bytes() for path in empty_cache.rglob("*") if path.is_file()}
    catalogue.selector.correct(Query("give billy his supper"), "feed_goat")
    catalogue.selector.correct(Query("paint the red wall"), None)
    catalogue.restart()
    catalogue.selector.prepare()

    choice = catalogue.choose("give billy his supper")
    assert (choice.name, choice.decided_by) == ("feed_goat", "user")
    assert catalogue.choose("give billy his supper now").name == "feed_goat"
    assert catalogue.choose("paint the red wall").kind == "chat"
    assert {path: path.read_bytes() for path in empty_cache.rglob("*") if path.is_file()} == shared


def test_the_latest_correction_of_a_request_counts(catalogue):
    for skill in ("feed_goat", "water_plant"):
        catalogue.selector.correct(Query("see to billy"), skill)
    assert catalogue.choose("see to billy").name == "water_plant"
