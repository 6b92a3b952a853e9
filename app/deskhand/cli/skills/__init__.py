"""`deskhand skills`."""

from argparse import ArgumentParser, Namespace

from deskhand.assistant.core import Core
from deskhand.cli.skills import authoring, installing, mcp, report, switches
from deskhand.cli.skills.actions import Actions


def add_arguments(parser: ArgumentParser) -> None:
    actions = Actions(parser)
    for part in (switches, installing, authoring, mcp, report):
        part.add_actions(actions)


def run(core: Core, args: Namespace) -> int:
    return int(args.action(core, args))
