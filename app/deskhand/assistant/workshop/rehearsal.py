"""Running a case in the sandbox, with services that change nothing of the user's and send only GETs."""

import json
import os
import tempfile
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from deskhand.assistant import context
from deskhand.assistant.core import DATABASE, Core
from deskhand.assistant.results import text_of
from deskhand.assistant.workshop.cases import Case
from deskhand.calls import Call, Envelope, new_id
from deskhand.events import Frontend
from deskhand.registry.manifest import PATH_FORMATS, Permissions, Skill
from deskhand.registry.preview import Preview
from deskhand.runtime import arguments, templates
from deskhand.runtime.runner import Runner
from deskhand.runtime.scope import Caller, Scope, Service
from deskhand.runtime.services import generation, personal
from deskhand.runtime.services.asked import parse
from deskhand.runtime.services.changes.plan import Planner, Proposal
from deskhand.runtime.services.web.addresses import parse_url
from deskhand.runtime.services.web.route import check_allowed
from deskhand.sdk import Json, SkillError
from deskhand.store.database import Database
from deskhand.store.notes import Notes
from deskhand.store.reminders import Reminders
from deskhand.store.settings import Settings

_STAND_IN = Path(__file__).parent / "stand_in"


def rehearse(core: Core, skill: Skill, case: Case, front: Frontend) -> tuple[Envelope, str]:
    """The call's envelope, and the reply that the user would see."""
    stand_ins = [_stand_in(core.registry.get(name)) for name in case.results]
    # An MCP tool acts by itself, so a case must give its result.
    tools = [name for name, other in core.registry.snapshot.skills.items() if other.tool]
    registry = Preview(core.registry, skill, *stand_ins, off=tools)
    scope = Scope(
        # Nothing that is approved here is done for real.
        replace(front, approve=lambda approval: True),
        paths=frozenset([skill.folder.resolve()]),
        context=context.gather(core.settings) | case.context,
    )
    given = arguments.rewrite(skill.manifest, case.args or {}, partial(_own_file, skill.folder))
    with tempfile.TemporaryDirectory() as folder, closing(Database(Path(folder, DATABASE))) as throwaway:
        services = _services(core, case, throwaway)
        with closing(
            Runner(registry, core.log, core.settings, core.secrets, core.outbound, services)
        ) as runner:
            call = runner.run(skill.name, given, scope, logged=False)
            assert call.envelope
            return call.envelope, _reply(runner, skill, call, scope.context) if call.status == "ok" else ""


def _stand_in(skill: Skill) -> Skill:
    """Its arguments and its result are still checked against its manifest."""
    plain = {"steps": [], "command": [], "requirements": [], "permissions": Permissions()}
    return Skill(skill.manifest.model_copy(update=plain), _STAND_IN, "builtin")


def _own_file(folder: Path, value: Any, schema: Json, name: str) -> Any:
    """A case names files by their paths inside the skill's folder."""
    if not isinstance(value, str) or schema.get("format") not in (*PATH_FORMATS, "text"):
        return value
    return str(folder / value) if value and os.path.exists(folder / value) else value


def _reply(runner: Runner, skill: Skill, call: Call, known: Json) -> str:
    assert call.envelope
    if not skill.manifest.reply:
        return text_of(call.envelope.data)
    return templates.reply(runner, skill, templates.values_of(skill, call, known)).strip()


def _services(core: Core, case: Case, throwaway: Database) -> dict[str, Service]:
    return {
        "given_result": lambda caller, asked: case.results[caller.skill.name],
        "http": partial(_http, core, case),
        "changes": partial(_planned_changes, core),
        "documents": lambda caller, asked: core.library.serve(caller, asked),
        "generate": lambda caller, asked: generation.serve(core.models, core.secrets, caller, asked),
        "notes": partial(personal.serve_notes, Notes(throwaway)),
        "reminders": partial(personal.serve_reminders, Reminders(throwaway)),
        "remember": partial(personal.remember, Settings(throwaway)),
    }


def _http(core: Core, case: Case, caller: Caller, asked: Json) -> Json:
    url = parse_url(asked["url"])
    if (key := f"{asked['method']} {url.path}") not in case.http:
        if asked["method"] == "GET":
            return core.web.serve(caller, asked)
        raise SkillError("no_answer", f"A case sends only GETs. Give the answer under http, as {key}.")
    check_allowed(caller, url, offline=False)
    body, path = case.http[key], caller.scratch / new_id()
    with path.open("x", encoding="utf-8") as file:
        file.write(body if isinstance(body, str) else json.dumps(body))
    headers = {"content-type": "text/html" if isinstance(body, str) else "application/json"}
    return {"status": 200, "reason": "OK", "headers": headers, "url": str(url), "path": str(path)}


def _planned_changes(core: Core, caller: Caller, asked: Json) -> list[Json]:
    caller.require("file_changes")
    changes = Planner(caller, core.settings.output_folder, parse(Proposal, asked).operations).changes()
    return [change.as_json() for change in changes]
