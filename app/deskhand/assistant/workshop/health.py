"""How each skill has done lately, from the call log and the user's corrections."""

import statistics
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from deskhand.assistant.core import Core
from deskhand.sdk import Json

_FAILED = ("error", "timeout")
"""A call that the user refused or stopped is no failure of its skill."""

_MOST_LISTED = 10


@dataclass(frozen=True)
class Day:
    date: date
    calls: int
    failed: int


@dataclass(frozen=True)
class Usage:
    name: str
    calls: int
    ok: int
    median_seconds: float
    corrections: int
    """How often it was chosen where the user meant something else."""


@dataclass(frozen=True)
class Failure:
    skill: str
    count: int
    message: str
    """The latest of those with the same code."""


@dataclass(frozen=True)
class Confusion:
    """None stands for an answer without a skill."""

    chosen: str | None
    meant: str | None
    count: int


@dataclass(frozen=True)
class Report:
    daily: list[Day]
    skills: list[Usage]
    failures: list[Failure]
    confusions: list[Confusion]
    never_chosen: list[str]
    dependencies: dict[str, list[str]]


def note_correction(core: Core, request: str, meant: str | None) -> None:
    """The user said that `request` should have gone to another skill."""
    chosen = next((call.skill for call in core.log.of_request(request, nested=False)), None)
    if chosen != meant:
        with core.database.write() as db:
            db.execute("insert into confusions values (?, ?, ?)", [time.time(), chosen, meant])


def report(core: Core, days: int) -> Report:
    """Of today and the days before it. Calls that other skills made count too."""
    from deskhand.registry.workflows import dependencies

    dates = [date.today() - timedelta(before) for before in reversed(range(days))]
    since = datetime.combine(dates[0], datetime.min.time()).timestamp()
    calls = core.database.query(
        """select skill, status, seconds, date(started, 'unixepoch', 'localtime') as day, parent
        from calls where started >= ? and status != 'running'""",
        [since],
    )
    confusions = _confusions(core, since)
    core.registry.reload()
    skills = sorted(core.registry.snapshot.skills.items())
    every = Counter(call["day"] for call in calls)
    failed = Counter(call["day"] for call in calls if call["status"] in _FAILED)
    return Report(
        daily=[Day(day, every[day.isoformat()], failed[day.isoformat()]) for day in dates],
        skills=_usage(calls, confusions),
        failures=_failures(core, since),
        confusions=confusions[:_MOST_LISTED],
        never_chosen=sorted(core.registry.enabled() - {c["skill"] for c in calls if not c["parent"]}),
        dependencies={name: sorted(dependencies(s.manifest)) for name, s in skills if s.manifest.steps},
    )


def _usage(calls: list[Json], confusions: list[Confusion]) -> list[Usage]:
    by_skill = defaultdict(list)
    for call in calls:
        by_skill[call["skill"]].append(call)
    usage = [
        Usage(
            name,
            len(own),
            sum(call["status"] == "ok" for call in own),
            statistics.median([call["seconds"] for call in own if call["seconds"] is not None] or [0]),
            sum(confusion.count for confusion in confusions if confusion.chosen == name),
        )
        for name, own in by_skill.items()
    ]
    return sorted(usage, key=lambda used: (-used.calls, used.name))


def _failures(core: Core, since: float) -> list[Failure]:
    # Beside max(), SQLite takes a bare column from the row that holds the maximum.
    rows = core.database.query(
        """select skill, count(*) as count, json_extract(envelope, '$.error.message') as message, max(number)
        from calls where started >= ? and status in (?, ?)
        group by skill, json_extract(envelope, '$.error.code') order by count desc, skill limit ?""",
        [since, *_FAILED, _MOST_LISTED],
    )
    return [Failure(row["skill"], row["count"], row["message"]) for row in rows]


def _confusions(core: Core, since: float) -> list[Confusion]:
    rows = core.database.query(
        """select chosen, meant, count(*) as count from confusions where time >= ?
        group by chosen, meant order by count desc, chosen, meant""",
        [since],
    )
    return [Confusion(**row) for row in rows]
