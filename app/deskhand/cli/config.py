"""`deskhand config`."""

from argparse import ArgumentParser, Namespace

from deskhand.assistant.core import Core
from deskhand.cli.terminal import show, table
from deskhand.store.preferences import KEYS, set_typed


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    actions.add_parser("list", help="every setting")
    change = actions.add_parser("set", help="change one")
    for action in (change, actions.add_parser("unset", help="go back to the default")):
        action.add_argument("key", choices=KEYS, metavar="KEY", help=", ".join(KEYS))
    change.add_argument("value", metavar="VALUE")


def run(core: Core, args: Namespace) -> int:
    if args.action == "set":
        set_typed(core.settings, args.key, args.value)
    elif args.action == "unset":
        core.settings.set(args.key, None)
    values = {key: core.settings.get(key) for key in (KEYS if args.action == "list" else [args.key])}
    return show(
        args, values, table((key, "(default)" if value is None else value) for key, value in values.items())
    )
