"""Running a file of cases through routing, with no effect on the user's files and nothing sent out."""

import json
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from deskhand import paths
from deskhand.assistant import context
from deskhand.assistant.core import Core
from deskhand.assistant.route import route
from deskhand.engine.interface import OnProgress
from deskhand.events import Frontend
from deskhand.routing.caches import digest
from deskhand.routing.evaluation import Case, Outcome, corrected_cases, read_cases, summarize
from deskhand.routing.learning import stop_if
from deskhand.runtime.scope import Scope
from deskhand.sdk import Json, SkillError
from deskhand.store.corrections import Corrections


def default_cases(core: Core) -> list[Case]:
    """The built-in set, with the user's corrections."""
    lines = (paths.bundled("resources") / "eval" / "builtin.jsonl").read_text(encoding="utf-8").splitlines()
    return read_cases(map(json.loads, lines)) + corrected_cases(Corrections(core.database).all())


def _execute(core: Core, case: Case, skill: str, arguments: Json, cancel: threading.Event) -> bool | None:
    """Only a skill that asks for no permission is run: the sandbox leaves it no way to act or to send."""
    manifest = core.registry.get(skill).manifest
    files = frozenset(Path(attachment).expanduser().resolve() for attachment in case.attachments)
    harmless = not manifest.permissions.asked() and not manifest.steps
    if not harmless or not all(file.exists() for file in files) or set(manifest.required) - set(arguments):
        return None
    scope = Scope(Frontend(cancel=cancel), paths=files, context=context.gather(core.settings, case.query))
    status = core.runner.run(skill, arguments, scope, logged=False).status
    # What is denied is a path typed in the case, which an evaluation does not grant.
    return None if status == "denied" else status == "ok"


def _outcome(core: Core, case: Case, cancel: threading.Event) -> Outcome:
    start = time.perf_counter()
    routed = route(core, case.query, case.attachments)
    seconds = time.perf_counter() - start
    skill, arguments = routed["skill"], routed["arguments"]
    succeeded = _execute(core, case, skill, arguments, cancel) if skill in case.expected else None
    return Outcome(case, skill, arguments, seconds, succeeded)


def evaluate(
    core: Core, cases: Sequence[Case], name: str, cancel: threading.Event, progress: OnProgress
) -> Json:
    """The figures of `summarize`, with those of the last run of the same `name` under `previous`."""
    if not cases:
        raise SkillError("no_cases", "There are no cases to run.")
    outcomes = []
    for number, case in enumerate(cases):
        stop_if(cancel)
        progress("Evaluating", number, len(cases))
        outcomes.append(_outcome(core, case, cancel))
    report = summarize(outcomes) | {"model": core.models.state.detail}
    record = paths.private_folder(paths.home() / "evaluations") / f"{digest(name)}.json"
    previous = None
    with suppress(OSError, ValueError):
        previous = json.loads(record.read_bytes())
    record.write_text(json.dumps(report), encoding="utf-8")
    return report | {"previous": previous}
