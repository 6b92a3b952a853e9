"""`deskhand log`."""

import json
import time
from argparse import ArgumentParser, Namespace

from deskhand.assistant.core import Core
from deskhand.cli.terminal import show, table
from deskhand.store.log import bare_meta

_READABLE_LINES = 30


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--limit", type=int, metavar="N", help=f"by default {_READABLE_LINES}; with --json, all"
    )
    parser.add_argument(
        "--outbound", action="store_true", help="list the requests sent over the network instead"
    )


def _when(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(moment))


def run(core: Core, args: Namespace) -> int:
    limit = args.limit or (-1 if args.json else _READABLE_LINES)
    if args.outbound:
        sent = core.outbound.latest(limit)
        rows = ((_when(s.time), s.skill, s.status, s.method, s.url) for s in sent)
        return show(args, [vars(s) for s in sent], table(rows) or "Nothing has been sent.")
    calls = core.log.latest(limit)
    entries = [
        {"skill": call.skill, "arguments": call.arguments, "status": call.status, "data": None, "error": None}
        | (call.envelope.as_json() if call.envelope else {"meta": bare_meta(call.skill)})
        | {name: getattr(call, name) for name in ("id", "parent", "chat", "started", "routing")}
        for call in calls
    ]
    lines = (
        (_when(c.started), c.status, c.skill, json.dumps(c.arguments, ensure_ascii=False)[:80]) for c in calls
    )
    return show(args, entries, table(lines) or "No calls yet.")
