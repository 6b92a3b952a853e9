"""`deskhand ask`: a whole turn."""

import os
import select
import shutil
import stat
import sys
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from deskhand import paths
from deskhand.assistant.assistant import Assistant, Outcome
from deskhand.assistant.core import Core
from deskhand.calls import new_id
from deskhand.cli import requests
from deskhand.cli.terminal import Terminal, progress, show
from deskhand.sdk import Json, SkillError

NEEDS_INPUT = 3
_PIPE_SECONDS = 1


def add_arguments(parser: ArgumentParser) -> None:
    requests.add_request_arguments(parser)
    parser.add_argument("--chat", type=int, metavar="ID", help="go on with this chat")
    parser.add_argument("--yes", action="store_true", help="agree to whatever needs approval")


def _piped(*, wait: bool) -> list[str]:
    """Standard input as an attachment. A pipe that stays silent was inherited, not meant for us."""
    try:
        mode = os.fstat(sys.stdin.fileno()).st_mode
    except (OSError, AttributeError):
        return []
    if (
        not wait
        and stat.S_ISFIFO(mode)
        and os.name == "posix"
        and not select.select([sys.stdin], [], [], _PIPE_SECONDS)[0]
    ):
        print("Nothing came on standard input. To wait for it, use --attach -", file=sys.stderr)
        return []
    start = sys.stdin.buffer.read(1) if wait or stat.S_ISFIFO(mode) or stat.S_ISREG(mode) else b""
    if not start:
        return []
    target = paths.private_folder(paths.pasted() / new_id()) / "input.txt"
    with target.open("wb") as file:
        file.write(start)
        shutil.copyfileobj(sys.stdin.buffer, file)
    return [str(target)]


def _require(attachments: list[str]) -> None:
    for path in attachments:
        if not Path(path).expanduser().exists():
            raise SkillError("not_found", f"There is no file {os.path.abspath(path)} to attach.")


def _as_json(core: Core, outcome: Outcome, terminal: Terminal) -> Json:
    message = outcome.message
    return {
        "chat": message.chat,
        "reply": message.text,
        "citations": message.citations,
        "calls": [
            {"skill": call.skill, "arguments": call.arguments, "status": call.status}
            for call in core.log.of_request(message.request)
        ],
        "pending": "approval" if terminal.lacked_approval else message.pending and message.pending["kind"],
    }


def _readable(result: Json, streamed: str) -> str:
    lines = ["" if streamed else result["reply"]]
    if streamed and result["reply"].split() != streamed.split() and result["reply"] not in streamed:
        lines += ["", result["reply"]]
    lines += [f'  {cited["file"]}, page {cited["page"]}: "{cited["quote"]}"' for cited in result["citations"]]
    if result["pending"] == "question":
        lines.append(f'To answer: deskhand ask --chat {result["chat"]} "..."')
    return "\n".join(lines) or " "


def _run_batch(core: Core, args: Namespace) -> int:
    assistant, cases = Assistant(core), requests.read_lines(args.batch, "query")
    core.runner.warm()
    requests.load_models(core, prepared=True)

    def answer(case: Json) -> Json:
        terminal, attachments = Terminal(yes=args.yes), requests.attachments_of(case, args)
        _require(attachments)
        return _as_json(core, assistant.ask(case["query"], attachments, None, terminal.front), terminal)

    return requests.run_batch(cases, answer)


def run(core: Core, args: Namespace) -> int:
    if args.batch:
        return _run_batch(core, args)
    attachments = [path for path in args.attach if path != "-"]
    _require(attachments)
    core.runner.warm()
    requests.load_models(core)
    attachments += _piped(wait="-" in args.attach)
    terminal = Terminal(yes=args.yes, stream=not args.json and sys.stdout.isatty())
    start = time.perf_counter()
    outcome = Assistant(core).ask(args.text, attachments, args.chat, terminal.front)
    result = _as_json(core, outcome, terminal) | requests.seconds_since(start)
    progress("")
    show(args, result, _readable(result, terminal.streamed))
    if args.json:
        return 0
    return NEEDS_INPUT if result["pending"] else int(outcome.failed)
