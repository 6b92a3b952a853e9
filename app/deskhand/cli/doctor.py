"""`deskhand doctor`."""

from argparse import ArgumentParser, Namespace

from deskhand.assistant.core import Core
from deskhand.assistant.doctor import examine
from deskhand.cli.terminal import show, table


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--strict", action="store_true", help="exit with 1 if any check fails")


def run(core: Core, args: Namespace) -> int:
    checks = examine(core)
    listed = [{"name": check.name, "holds": check.holds, "detail": check.detail} for check in checks]
    show(args, listed, table(("ok" if check.holds else "NO", check.name, check.detail) for check in checks))
    return int(args.strict and not all(check.holds for check in checks))
