import json

import pytest

from deskhand.assistant.evaluating import default_cases
from deskhand.cli.main import main
from deskhand.routing.evaluation import Outcome, read_cases, summarize
from deskhand.routing.query import Query
from deskhand.sdk import SkillError


def test_the_figures_of_a_run():
    cases = read_cases(
        [
            {"query": "a", "expected": ["sum", "add"], "mentions": ["Five"]},
            {"query": "b", "expected": "sum", "mentions": ["six"]},
            {"query": "c", "expected": "sum"},
            {"query": "d", "expected": None},
            {"query": "e", "expected": []},
        ]
    )
    made = [("add", {"n": "five"}, 1, True), ("sum", {"six": 7}, 2, False), (None, {}, 3), ("sum", {}, 4)]
    report = summarize([Outcome(case, *m) for case, m in zip(cases, [*made, (None, {}, 9)], strict=True)])
    assert report == {
        "cases": 5,
        "selection_accuracy": 0.6,
        "argument_accuracy": 0.5,
        "executed": 2,
        "execution_success": 0.5,
        "false_calls": 0.5,
        "median_seconds": 3,
        "p95_seconds": 9,
        "confusions": [
            {"expected": "sum", "chosen": None, "count": 1},
            {"expected": None, "chosen": "sum", "count": 1},
        ],
        "wrong": ["3", "4"],
    }


def test_a_case_without_an_answer_is_named():
    with pytest.raises(SkillError, match="Case 2, expected"):
        read_cases([{"query": "a", "expected": []}, {"query": "b"}])


def test_corrections_join_the_built_in_cases(core):
    built_in = default_cases(core)
    core.selector.correct(Query("tot these up"), "calculate")
    *rest, added = default_cases(core)
    assert (rest, added.query, added.expected) == (built_in, "tot these up", ["calculate"])


def test_eval_changes_nothing_and_shows_the_previous_run(core, tmp_path, capsys):
    letter = tmp_path / "letter.txt"
    letter.write_text("Dear all, the gate is fixed.")
    cases = [
        {"query": "word count", "attachments": [str(letter)], "expected": "count_words"},
        {"query": "delete this file", "attachments": [str(letter)], "expected": "organize_files"},
        {"query": "fetch https://example.com/a", "expected": "fetch_webpage"},
        {"query": "hi there", "expected": []},
    ]
    file = tmp_path / "cases.jsonl"
    file.write_text("\n".join(map(json.dumps, cases)))

    assert main(["eval", str(file), "--json"]) == 0
    first = json.loads(capsys.readouterr().out)
    assert (first["selection_accuracy"], first["executed"], first["execution_success"]) == (1, 1, 1)
    assert first["previous"] is None
    assert letter.exists()
    assert not core.log.entries()

    assert main(["eval", str(file)]) == 0
    assert capsys.readouterr().out.split("Right skill, or rightly none")[1].split()[:2] == ["100.0%"] * 2
