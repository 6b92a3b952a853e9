"""Which skill a request reaches, and how soon, by the path that `deskhand route --batch` takes."""

import os
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from math import log2
from pathlib import Path
from statistics import mean, median
from unittest import mock

from benchmarks.common import fresh_core, options, print_table, sample, timed
from benchmarks.routing_cases import NEWCOMERS, Cases, held_out, install
from deskhand import paths
from deskhand.assistant import context, upkeep
from deskhand.assistant.handles import readings
from deskhand.assistant.plan import understand
from deskhand.assistant.route import as_manifests, route
from deskhand.routing.evaluation import mentions_found

_LARGE_CATALOGUE = 2000
_STARTS = 5


def choose(core, case):
    """`route`, short of the arguments."""
    text = case["query"]
    queries = readings(text, case.get("attachments", ()), context.gather(core.settings, text))
    if "tools" in case:
        return core.selector.choose(queries[0], tools=as_manifests(case["tools"]))
    return understand(core, queries, None)[1][0].choice


def call(core, case):
    return route(core, case["query"], case["attachments"])


def right(case, skill):
    return skill in case["expected"] if skill else not case["expected"]


def share(results):
    results = list(results)
    return f"{mean(results):.1%} ({sum(results)}/{len(results)})" if results else "no cases"


def accuracy(core, cases):
    choices = [choose(core, case) for case in cases]
    rights = [
        right(case, c.name if c.kind == "skill" else None) for case, c in zip(cases, choices, strict=True)
    ]
    held = share(ok for case, ok in zip(cases, rights, strict=True) if held_out(case))
    asked = mean(choice.decided_by == "model" for choice in choices)
    return share(rights), f"held-out half {held}; model asked for {asked:.0%}"


@contextmanager
def prepared_core(asked, tools=()):
    with fresh_core(asked.model) as core:
        install(tools)
        upkeep.prepare(core, threading.Event())
        yield core


def speed(cases, asked):
    from benchmarks.stock import Stock

    chosen = sample(cases.builtin, asked.sample)
    with prepared_core(asked) as core, Stock(core.models.path(asked.model)) as stock:
        ours = []
        for case in chosen:
            routed, seconds = timed(call, core, case)
            ours.append((routed["skill"], routed["arguments"], seconds))
        theirs = []
        for case in chosen[: asked.stock_sample]:
            best = route(core, case["query"], case["attachments"], retrieve_only=True)["candidates"]
            request = "\n".join([case["query"], *(f"Attached: {name}" for name in case["attachments"])])
            made, seconds = timed(stock.call, request, [core.registry.get(name).manifest for name in best])
            theirs.append((*made, seconds))

    def figures(results):
        runs = [(case, *result) for case, result in zip(chosen, results, strict=False)]
        seconds = median(seconds for case, _, _, seconds in runs if case["expected"])
        return seconds, (
            f"{seconds:.2f} s",
            share(right(case, skill) for case, skill, _, _ in runs),
            share(bool(skill) for case, skill, _, _ in runs if not case["expected"]),
            share(mentions_found(case["mentions"], given) for case, _, given, _ in runs if case["mentions"]),
        )

    (_, all_ours), (quick, same), (slow, baseline) = map(figures, (ours, ours[: len(theirs)], theirs))
    measures = (
        "Median time to a validated call",
        "Right skill or rightly none",
        "False calls",
        "Mentions found",
    )
    for measure, figure, ours_there, stocks in zip(measures, all_ours, same, baseline, strict=True):
        yield (
            f"{measure}, built-in skills",
            figure,
            f"stock recipe {stocks}; Deskhand on those cases {ours_there}",
        )
    yield "Times faster than the stock recipe", f"{slow / quick:.1f}", f"on the same {len(theirs)} cases"


def selection(cases, asked):
    with prepared_core(asked) as core:
        for measure, listed in (
            ("Built-in set", cases.builtin),
            ("Built-in set, Chinese", [case for case in cases.builtin if case["language"] == "zh"]),
            ("CLINC", cases.by_intent("clinc_intents")),
            ("xSID, Chinese", cases.by_intent("xsid_zh")),
            ("CLINC without a skill: rightly none", cases.no_skill()),
        ):
            yield measure, *accuracy(core, listed)


def unprepared(cases, asked):
    with tempfile.TemporaryDirectory() as cache:
        Path(cache, "models").symlink_to(paths.cache() / "models")
        with mock.patch.dict(os.environ, DESKHAND_CACHE=cache), fresh_core(asked.model) as core:
            yield "Indexing the built-in skills, once", f"{timed(core.selector.warm)[1]:.0f} s", ""
            yield "Built-in set, nothing prepared", *accuracy(core, cases.builtin)


def newcomers(cases, asked):
    with prepared_core(asked, [tool for tool in cases.tools if tool["name"] in NEWCOMERS]) as core:
        yield "20 ToolE tools, installed with a description alone", *accuracy(core, cases.for_newcomers())
        yield "Built-in set beside them", *accuracy(core, cases.builtin)


def bfcl(cases, asked):
    with fresh_core(asked.model) as core:
        for name in ("simple_python", "multiple", "irrelevance", "live_multiple"):
            yield f"BFCL {name}, choice alone", *accuracy(core, sample(cases.bfcl(name), asked.sample))


def retrieval(cases, asked):
    def gain(core, case, tools):
        ranked = route(core, case["query"], tools=tools, retrieve_only=True)["candidates"][:5]
        return 1 / log2(ranked.index(case["expected"]) + 2) if case["expected"] in ranked else 0

    queries = cases.toole()
    with fresh_core(asked.model) as core:
        tools = as_manifests(cases.tools)
        gains = [gain(core, case, tools) for case in queries]
        held = mean(found for case, found in zip(queries, gains, strict=True) if held_out(case))
        yield (
            "ToolE, 199 tools, nDCG@5",
            f"{mean(gains):.3f}",
            f"{len(gains)} queries; held-out half {held:.3f}",
        )

        copies = [
            tool | {"name": f"{tool['name']}_{number}"}
            for number in range(_LARGE_CATALOGUE // len(cases.tools) + 1)
            for tool in cases.tools
        ]
        tools = as_manifests(copies[:_LARGE_CATALOGUE])
        gain(core, queries[0], tools)
        seconds = median(timed(gain, core, case, tools)[1] for case in sample(queries, asked.sample))
        yield "Retrieval among 2,000 skills, median", f"{1000 * seconds:.0f} ms", "ToolE's tools, repeated"


def growth(cases, asked):
    def measure(tools):
        with prepared_core(asked, tools) as core:
            routing = median(timed(call, core, case)[1] for case in sample(cases.builtin, asked.sample))
            command = [sys.executable, "-m", "deskhand", "route", "hello"]
            starts = [timed(subprocess.run, command, check=True, capture_output=True) for _ in range(_STARTS)]
            return median(seconds for _, seconds in starts), routing

    measures = ("Start-up to a first decision", "Median routing time")
    for name, alone, beside in zip(measures, measure(()), measure(cases.tools), strict=True):
        yield f"{name}, 199 tools added", f"{beside / alone - 1:+.0%}", f"{alone:.2f} s to {beside:.2f} s"


PARTS = {part.__name__: part for part in (speed, selection, unprepared, newcomers, bfcl, retrieval, growth)}


def main():
    parser = options(__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--stock-sample", type=int, default=30, help="cases that the stock recipe gets too")
    asked = parser.parse_args()
    cases = Cases(asked.data / "routing")
    print_table(["Measure", "Deskhand", "Beside it"], [])
    for name in asked.parts:
        for row in PARTS[name](cases, asked):
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
