"""`skills report`."""

import math
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict

from deskhand.assistant.core import Core
from deskhand.assistant.workshop import health
from deskhand.cli.skills.actions import Actions
from deskhand.cli.terminal import show, table

_BAR = 40


def add_actions(actions: Actions) -> None:
    report = actions.add("report", "how each skill has done in the last week", _report)
    report.add_argument("--month", action="store_true", help="in the last 30 days")


def _report(core: Core, args: Namespace) -> int:
    report = health.report(core, 30 if args.month else 7)
    return show(args, asdict(report), "\n\n".join(_sections(report)))


def _sections(report: health.Report) -> Iterator[str]:
    scale = _BAR / max(_BAR, *(day.calls for day in report.daily))
    bars = [
        (d.date, d.calls, ("×" * math.ceil(d.failed * scale)).ljust(math.ceil(d.calls * scale), "█"))
        for d in report.daily
    ]
    usage = [
        (s.name, s.calls, f"{s.ok / s.calls:.0%}", f"{s.median_seconds:.2f} s", s.corrections)
        for s in report.skills
    ]
    failures = [(f.skill, f.count, " ".join(f.message.split())[:100]) for f in report.failures]
    confusions = [(c.chosen or "no skill", c.meant or "no skill", c.count) for c in report.confusions]
    needs = [(name, ", ".join(used)) for name, used in report.dependencies.items()]
    for header, rows in (
        (("Day", "Calls", "(× failed)"), bars),
        (("Skill", "Calls", "Succeeded", "Median", "Corrections"), usage),
        (("Failed", "Times", "Latest error"), failures),
        (("Chosen", "Meant", "Times"), confusions),
        (("Skill", "Uses"), needs),
    ):
        if rows:
            yield table([header, *rows])
    if report.never_chosen:
        yield f"Never chosen: {', '.join(report.never_chosen)}"
