"""`deskhand secrets`."""

import getpass
import sys
from argparse import ArgumentParser, Namespace

from deskhand.assistant.core import Core
from deskhand.cli.terminal import show, table


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    actions.add_parser("list", help="the names and hosts, never the values")
    store = actions.add_parser("set", help="store a value read from standard input")
    store.add_argument("name", metavar="NAME")
    store.add_argument("--host", action="append", required=True, help="where it may be sent; repeatable")
    actions.add_parser("remove", help="take one out of the keyring").add_argument("name", metavar="NAME")


def run(core: Core, args: Namespace) -> int:
    if args.action == "set":
        core.secrets.set(
            args.name, getpass.getpass("Value: ") if sys.stdin.isatty() else sys.stdin.read(), args.host
        )
    elif args.action == "remove":
        core.secrets.delete(args.name)
    names = core.secrets.names()
    listed = [{"name": name, "hosts": hosts} for name, hosts in names.items()]
    return show(
        args, listed, table((name, ", ".join(hosts)) for name, hosts in names.items()) or "No secrets."
    )
