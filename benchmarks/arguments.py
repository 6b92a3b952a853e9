"""Whole calls on BFCL, with tools that come as bare schemas: Deskhand against the stock recipe."""

import json
import sys
from statistics import mean, median

from benchmarks.common import fresh_core, options, print_table, read_lines, sample, timed
from benchmarks.scoring import call_right
from benchmarks.stock import Stock
from deskhand.assistant import context
from deskhand.assistant.handles import resolve
from deskhand.assistant.route import as_manifests, route
from deskhand.sdk import SkillError

SETS = ("simple_python", "multiple", "irrelevance", "live_multiple")


def ours(core, case):
    try:
        routed = route(core, case["query"], tools=as_manifests(case["tools"]))
    except SkillError as error:
        return error.code, {}
    return routed["skill"], routed["arguments"]


def given_the_tool(core, case):
    """Only the arguments: the expected tool is handed over."""
    name = case["expected"]["skill"]
    [manifest] = as_manifests([tool for tool in case["tools"] if tool["name"] == name])
    query = resolve(case["query"], [], context.gather(core.settings, case["query"]))
    try:
        return name, core.filler.fill(manifest, query, cache=False).arguments
    except SkillError:
        return name, {}


def stock_call(core, stock, case):
    tools = {manifest.name: manifest for manifest in as_manifests(case["tools"])}
    best = list(tools)
    if len(best) > 5:
        best = route(core, case["query"], tools=list(tools.values()), retrieve_only=True)["candidates"][:5]
    return stock.call(case["query"], [tools[name] for name in best])


def measure(cases, call, *collaborators):
    """For each case, whether the call was right and its seconds. Wrong calls go to standard error."""
    results = []
    for case in cases:
        made, seconds = timed(call, *collaborators, case)
        results.append((right := call_right(case, *made), seconds))
        if not right:
            print(json.dumps([call.__name__, case["id"], *made], ensure_ascii=False), file=sys.stderr)
    return results


def summary(results):
    if not results:
        return ["not run", "not run"]
    rights, seconds = zip(*results, strict=True)
    return [f"{sum(rights)}/{len(rights)} ({mean(rights):.0%})", median(seconds)]


def main():
    parser = options(__doc__, sample=25)
    parser.add_argument(
        "--stock-sample", type=int, default=6, help="how many of them the stock recipe gets too"
    )
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--given-tool", action="store_true", help="skip Deskhand's choice of a tool")
    asked = parser.parse_args()
    folder = asked.data / "routing"
    conflicts = json.loads((folder / "bfcl_schema_conflicts.json").read_text(encoding="utf-8"))
    rows = []
    with fresh_core(asked.model) as core, Stock(core.models.path(asked.model)) as stock:
        core.models.llm.count_tokens([""])
        core.models.encoder.embed([""])
        for name in asked.sets:
            usable = [
                case for case in read_lines(folder / f"bfcl_{name}.jsonl") if case["id"] not in conflicts
            ]
            cases = sample(usable, asked.sample)
            given = asked.given_tool and name != "irrelevance"
            results = measure(cases, given_the_tool if given else ours, core)
            baseline = measure(cases[: asked.stock_sample], stock_call, core, stock)
            rows.append([name, *summary(results), *summary(results[: len(baseline)]), *summary(baseline)])
    columns = ("right", "median s")
    sides = ("Deskhand", "on the stock recipe's cases", "stock recipe")
    print_table(["BFCL set", *(f"{side}: {column}" for side in sides for column in columns)], rows)


if __name__ == "__main__":
    main()
