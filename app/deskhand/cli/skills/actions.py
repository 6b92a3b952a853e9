"""Declaring the actions. Each imports what it needs when it runs, so that `skills list` starts quickly."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from deskhand.assistant.core import Core

Action = Callable[[Core, Namespace], int]


class Actions:
    def __init__(self, parser: ArgumentParser) -> None:
        self._parsers = parser.add_subparsers(required=True, metavar="ACTION")

    def add(self, usage: str, summary: str, action: Action, *, asks: bool = False) -> ArgumentParser:
        """`usage` is the action's name, then its positional arguments. One that `asks` takes --yes."""
        name, *positionals = usage.split()
        parser = self._parsers.add_parser(name, help=summary, description=summary)
        for positional in positionals:
            parser.add_argument(positional.lower(), metavar=positional)
        if asks:
            parser.add_argument("--yes", action="store_true", help="allow what it asks for")
        parser.set_defaults(action=action)
        return parser

    def group(self, name: str, summary: str) -> "Actions":
        return Actions(self._parsers.add_parser(name, help=summary, description=summary))
