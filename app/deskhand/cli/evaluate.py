"""`deskhand eval`: routing's figures on a file of cases, beside those of the previous run."""

import threading
from argparse import ArgumentParser, Namespace
from pathlib import Path

from deskhand.assistant.core import Core
from deskhand.assistant.evaluating import default_cases, evaluate
from deskhand.cli import requests
from deskhand.cli.terminal import progress, show, table
from deskhand.routing.evaluation import read_cases
from deskhand.sdk import Json

_ROWS = (
    ("Cases", "cases", "{}"),
    ("Right skill, or rightly none", "selection_accuracy", "{:.1%}"),
    ("Right arguments", "argument_accuracy", "{:.1%}"),
    ("Calls run", "executed", "{}"),
    ("Of those, succeeded", "execution_success", "{:.1%}"),
    ("False calls", "false_calls", "{:.1%}"),
    ("Median time", "median_seconds", "{:.2f} s"),
    ("95th percentile", "p95_seconds", "{:.2f} s"),
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="JSON Lines of query and expected; by default, the built-in set and your corrections",
    )


def _readable(report: Json) -> str:
    runs = (report, report["previous"] or {})
    figures = [
        (label, *("-" if run.get(key) is None else form.format(run[key]) for run in runs))
        for label, key, form in _ROWS
    ]
    parts = [table([("", "This run", "Previous"), *figures])]
    if report["confusions"]:
        rows = [(c["expected"] or "none", c["chosen"] or "none", c["count"]) for c in report["confusions"]]
        parts += [table([("Expected", "Chosen", "Times"), *rows]), f"Wrong: {', '.join(report['wrong'])}"]
    return "\n\n".join(parts)


def run(core: Core, args: Namespace) -> int:
    cases = read_cases(requests.read_lines(args.file, "query")) if args.file else default_cases(core)
    if cases:
        requests.load_models(core, prepared=True)
    report = evaluate(core, cases, str(args.file.resolve()) if args.file else "", threading.Event(), progress)
    progress("")
    return show(args, report, _readable(report))
