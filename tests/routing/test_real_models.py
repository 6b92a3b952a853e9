"""The floor under routing's accuracy, with the real embedders and the built-in skills."""

from itertools import product
from statistics import mean

import pytest

from deskhand.assistant.evaluating import default_cases
from deskhand.assistant.handles import resolve
from deskhand.assistant.route import as_manifests, route
from deskhand.routing.evaluation import Outcome
from deskhand.routing.index import built_in, host_routes
from deskhand.routing.judge import Judge
from deskhand.routing.query import Choice, Handle, Query

pytestmark = pytest.mark.model

EXECUTOR = "def run(args, ctx): return {}"
VERBS = ["insure", "repair", "hire", "sell", "paint", "inspect", "register", "auction", "clean", "donate"]
NOUNS = [
    "canoe",
    "piano",
    "tractor",
    "bicycle",
    "caravan",
    "violin",
    "drone",
    "sofa",
    "tent",
    "ladder",
    "telescope",
    "scooter",
    "greenhouse",
    "boat",
    "saddle",
    "trailer",
    "kiln",
    "loom",
    "beehive",
    "harp",
]

TEXT = Handle("text", "Some words.", "result")
FILE = Handle("file", "/papers/a.pdf", "result")
LINK = Handle("url", "https://example.org/a", "result")

FOLLOW_UPS = [
    ("summarize_text", TEXT, "shorter", "rewrite_text"),
    ("summarize_text", TEXT, "save that", "save_file"),
    ("summarize_text", TEXT, "now in German", "translate_text"),
    ("get_weather", TEXT, "and in Paris?", "amend_request"),
    ("get_datetime", TEXT, "那纽约呢", "amend_request"),
    ("find_files", FILE, "the second one", "pick_item"),
    ("find_files", FILE, "open the first one", "read_document"),
    ("find_files", FILE, "what is 12 times 4", "calculate"),
    ("search_web", LINK, "open the first one", "fetch_webpage"),
    ("organize_files", FILE, "undo", "undo"),
    ("edit_pdf", TEXT, "turn page 2", "edit_pdf"),
    ("edit_pdf", TEXT, "rename it to x.pdf", "organize_files"),
    ("extract_tables", TEXT, "chart spending by month", "plot_table"),
]


def chosen(core, text, attachments=()):
    choice = core.selector.choose(resolve(text, attachments, {}), quick=True)
    return choice.name or choice.kind


def outcomes_of_built_in_set(core):
    choices = [
        (case, core.selector.choose(resolve(case.query, case.attachments, {}), quick=True))
        for case in default_cases(core)
    ]
    return [Outcome(case, c.name if c.kind == "skill" else None, {}, 0) for case, c in choices]


def test_the_built_in_set_keeps_its_floor_beside_200_other_skills(core, write_skill):
    outcomes = outcomes_of_built_in_set(core)
    assert mean(outcome.right for outcome in outcomes) >= 0.94
    assert mean(bool(outcome.skill) for outcome in outcomes if not outcome.case.expected) <= 0.06

    for verb, noun in product(VERBS, NOUNS):
        write_skill(f"{verb}_{noun}", EXECUTOR, description=f"{verb.capitalize()} a {noun}.")
    core.registry.reload()
    assert len(core.registry.enabled()) > 200
    crowded = outcomes_of_built_in_set(core)
    assert mean(o.right for o in outcomes) - mean(o.right for o in crowded) <= 0.02
    assert chosen(core, "get my canoe insured") == "insure_canoe"


def test_no_case_of_the_built_in_set_is_an_example(core):
    manifests = [*built_in(core.registry.snapshot.skills.values()), *host_routes().values()]
    examples = {example.text.casefold() for manifest in manifests for example in manifest.examples}
    assert not examples & {case.query.casefold() for case in default_cases(core)}


def test_follow_ups_clauses_and_the_hosts_own_routes(core):
    found = [
        core.selector.choose(Query(t, (result,), skill), quick=True).name
        for skill, result, t, _ in FOLLOW_UPS
    ]
    assert found == [wanted for *_, wanted in FOLLOW_UPS]
    assert {chosen(core, greeting) for greeting in ("hi there", "hi", "hey, good to see you")} == {"chat"}
    assert chosen(core, "so what can you actually do?") == "list_skills"
    assert chosen(core, "order me some noodles") == "unsupported"


def test_a_skill_with_a_description_alone_competes_at_once(core, write_skill):
    write_skill("roll_dice", EXECUTOR, description="Roll dice with any number of sides.")
    assert chosen(core, "throw two six sided dice") == "roll_dice"
    assert core.selector.rank(Query("帮我掷两个骰子"))[0].name == "roll_dice"
    assert chosen(core, "what is six times two") == "calculate"


def test_a_close_call_among_tools_goes_to_the_model(core):
    tools = as_manifests(
        [
            {"name": "ferry_times", "description": "List the ferries between two ports."},
            {"name": "ferry_timetable", "description": "List the ferries between two ports."},
        ]
    )
    choice = core.selector.choose(Query("which ferries go from Oban to Mull"), tools=tools)
    assert (choice.kind, choice.decided_by) == ("skill", "model")


def test_a_weak_match_stands_only_if_the_request_gives_its_values(core, monkeypatch):
    parameters = {"properties": {"metres": {"type": "number"}}, "required": ["metres"]}
    tools = as_manifests([{"name": "cut_rope", "description": "Cut a rope.", "parameters": parameters}])

    def routed(words, confidence):
        choice = Choice("skill", "cut_rope", [], confidence, "retrieval")
        monkeypatch.setattr(core.selector, "choose", lambda query, tools: choice)
        return route(core, words, tools=tools)["skill"]

    assert routed("I need 12 metres", 0.6) == routed("cut me a rope", 0.95) == "cut_rope"
    assert routed("how are ropes made?", 0.6) is None


def test_an_unlisted_model_is_calibrated_from_the_examples(core, tmp_path, monkeypatch):
    llm = core.models.llm
    assert not llm.thresholds
    monkeypatch.setenv("DESKHAND_CACHE", str(tmp_path))
    judge = Judge(llm)
    guessed = judge.thresholds()
    skills = built_in(core.registry.snapshot.skills.values())[::6]
    judge.prepare(skills, None, lambda *report: None)
    measured = Judge(llm).thresholds()
    assert measured["judge_offset"] != guessed["judge_offset"]
    assert measured["judge_scale"] >= 0
