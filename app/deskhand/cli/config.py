"""`deskhand config`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal
from zoneinfo import ZoneInfo

import pydantic

from deskhand.assistant.core import Core
from deskhand.cli.terminal import show, table
from deskhand.sdk import SkillError


def _address(value: str) -> str:
    pydantic.HttpUrl(value)
    return value


_ADDRESS = (_address, "an http or https address")
KEYS: dict[str, tuple[Callable[[str], Any], str]] = {
    "offline": (pydantic.TypeAdapter(bool).validate_python, "true or false"),
    "output.folder": (lambda value: str(Path(value).expanduser().resolve()), "a folder"),
    "search.url": _ADDRESS,
    "weather.url": _ADDRESS,
    "endpoint.url": _ADDRESS,
    "endpoint.model": (str, "a model's name"),
    "context.home_city": (str, "a city"),
    "context.timezone": (lambda value: ZoneInfo(value).key, "a zone such as Europe/Paris"),
    "context.language": (pydantic.TypeAdapter(Literal["en", "zh"]).validate_python, "en or zh"),
}


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    actions.add_parser("list", help="every setting")
    change = actions.add_parser("set", help="change one")
    for action in (change, actions.add_parser("unset", help="go back to the default")):
        action.add_argument("key", choices=KEYS, metavar="KEY", help=", ".join(KEYS))
    change.add_argument("value", metavar="VALUE")


def run(core: Core, args: Namespace) -> int:
    if args.action == "set":
        parse, expected = KEYS[args.key]
        try:
            core.settings.set(args.key, parse(args.value))
        except (ValueError, KeyError) as error:
            raise SkillError(
                "invalid_argument", f"{args.key} takes {expected}.", args.key, expected
            ) from error
    elif args.action == "unset":
        core.settings.set(args.key, None)
    values = {key: core.settings.get(key) for key in (KEYS if args.action == "list" else [args.key])}
    return show(
        args, values, table((key, "(default)" if value is None else value) for key, value in values.items())
    )
