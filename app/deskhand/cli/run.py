"""`deskhand run`: one skill, with arguments given as JSON."""

import json
from argparse import ArgumentParser, Namespace

from deskhand.assistant import context
from deskhand.assistant.calling import granting
from deskhand.assistant.core import Core
from deskhand.assistant.phrases import Phrases
from deskhand.assistant.reply import receipt
from deskhand.assistant.results import text_of
from deskhand.calls import Envelope
from deskhand.cli.main import INTERRUPTED
from deskhand.cli.terminal import Terminal, progress, show
from deskhand.events import Frontend
from deskhand.runtime.scope import Scope
from deskhand.sdk import Json, SkillError
from deskhand.store.log import bare_meta


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("skill", metavar="SKILL")
    parser.add_argument(
        "--args", default="{}", metavar="JSON", help="the arguments; paths in them count as granted"
    )
    parser.add_argument("--yes", action="store_true", help="agree to whatever needs approval")


def _parse(text: str) -> Json:
    try:
        arguments = json.loads(text)
    except ValueError as error:
        raise SkillError(
            "invalid_json", f"--args is not JSON: {error}", example='{"expression": "2+2"}'
        ) from error
    if not isinstance(arguments, dict):
        raise SkillError("invalid_json", "--args must be a JSON object.", example='{"expression": "2+2"}')
    return arguments


def run(core: Core, args: Namespace) -> int:
    terminal = Terminal(yes=args.yes)
    with terminal.stoppable():
        return _run(core, args, terminal.front)


def _run(core: Core, args: Namespace, front: Frontend) -> int:
    try:
        manifest, arguments = core.registry.get(args.skill).manifest, _parse(args.args)
    except SkillError as error:
        show(args, Envelope("error", None, error.as_json(), bare_meta(args.skill)).as_json(), error.message)
        return 1
    core.runner.warm()
    core.recover()
    scope = Scope(front, paths=frozenset(core.settings.folders), context=context.gather(core.settings))
    call = core.runner.run(args.skill, arguments, granting(scope, manifest, arguments))
    progress("")
    readable = ""
    if not args.json:
        readable = receipt(core, call, scope.context, Phrases(scope.context["language"]))
        if call.data.keys() & {"pages", "text", "diff"} and (content := text_of(call.data)) not in readable:
            readable += f"\n\n{content}"
    show(args, call.envelope and call.envelope.as_json(), readable)
    return INTERRUPTED if call.status == "cancelled" else int(call.status != "ok")
