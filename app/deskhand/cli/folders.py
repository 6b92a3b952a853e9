"""`deskhand folders`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from deskhand.assistant.core import Core
from deskhand.cli.terminal import Terminal, plain, progress, show


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    actions.add_parser("list", help="the granted folders")
    for name, summary in (("add", "let skills read a folder, and index it"), ("remove", "take both back")):
        actions.add_parser(name, help=summary).add_argument("path", type=Path, metavar="PATH")


def run(core: Core, args: Namespace) -> int:
    if args.action == "add":
        core.library.add(args.path.expanduser().resolve())
        failed = core.library.sync(Terminal().front).failed
        progress("")
        for path, reason in failed.items():
            print(plain(f"Not indexed: {path}: {reason}"), file=sys.stderr)
    elif args.action == "remove":
        core.library.remove(args.path.expanduser().resolve())
    folders = [str(folder) for folder in core.settings.folders]
    return show(args, folders, "\n".join(folders) or "No folder is granted.")
