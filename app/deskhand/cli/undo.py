"""`deskhand undo`."""

from argparse import ArgumentParser, Namespace

from deskhand.assistant.core import Core
from deskhand.cli.terminal import show


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--yes", action="store_true", help="accepted for scripts; undo asks nothing")


def run(core: Core, args: Namespace) -> int:
    undone = core.changes.undo()
    return show(args, {"status": "ok", "undone": undone}, "\n".join(undone))
