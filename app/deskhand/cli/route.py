"""`deskhand route`: what a request would call."""

import json
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from deskhand.assistant.core import Core
from deskhand.assistant.route import as_manifests, route
from deskhand.cli import requests
from deskhand.cli.terminal import show, table
from deskhand.sdk import Json


def add_arguments(parser: ArgumentParser) -> None:
    requests.add_request_arguments(parser)
    parser.add_argument(
        "--tools", type=Path, metavar="FILE", help="JSON Lines of tools that replace the skills"
    )
    parser.add_argument("--retrieve-only", action="store_true", help="stop at the candidates")


def run(core: Core, args: Namespace) -> int:
    tools = as_manifests(requests.read_lines(args.tools, "name")) if args.tools else None
    cases = requests.read_lines(args.batch, "query") if args.batch else []
    installed = tools is None and any(case.get("tools") is None for case in cases)
    requests.load_models(core, chat_model=not args.retrieve_only, prepared=installed)
    if tools:
        route(core, tools[0].description, tools=tools, retrieve_only=True)  # Indexing them is preparation.

    def decide(case: Json) -> Json:
        offered = tools if case.get("tools") is None else as_manifests(case["tools"])
        return route(
            core,
            case["query"],
            requests.attachments_of(case, args),
            offered,
            retrieve_only=args.retrieve_only,
        )

    if args.batch:
        return requests.run_batch(cases, decide)
    start = time.perf_counter()
    result = decide({"query": args.text}) | requests.seconds_since(start)
    rows = [
        ("Skill", result["skill"] or "none"),
        ("Arguments", json.dumps(result["arguments"], ensure_ascii=False)),
        ("Candidates", ", ".join(result["candidates"])),
    ]
    return show(args, result, table(rows[2:] if args.retrieve_only else rows))
