"""`deskhand skills`."""

import json
from argparse import ArgumentParser, Namespace

from deskhand.assistant.core import Core
from deskhand.cli.terminal import show, table


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    actions.add_parser("list", help="every skill and its switch").set_defaults(action=_list)
    for name, summary in (("enable", "switch on, and consent to its permissions"), ("disable", "switch off")):
        switch = actions.add_parser(name, help=summary)
        switch.add_argument("name", metavar="NAME")
        switch.set_defaults(action=_switch, on=name == "enable")


def run(core: Core, args: Namespace) -> int:
    return int(args.action(core, args))


def _list(core: Core, args: Namespace) -> int:
    snapshot, enabled = core.registry.snapshot, core.registry.enabled()
    listed = [
        skill.manifest.model_dump(include={"name", "description", "parameters", "version"})
        | {"enabled": name in enabled, "source": skill.source}
        for name, skill in sorted(snapshot.skills.items())
    ]
    lines = [table((s["name"], "on" if s["enabled"] else "off", s["description"]) for s in listed)]
    lines += [f"Not loaded: {folder}: {problem}" for folder, problem in snapshot.problems.items()]
    return show(args, listed, "\n".join(lines))


def _switch(core: Core, args: Namespace) -> int:
    core.registry.switch(args.name, args.on)
    asked = core.registry.get(args.name).manifest.permissions.asked()
    allowed = f" It may use: {json.dumps(asked)}" if args.on and asked else ""
    return show(
        args,
        {"name": args.name, "enabled": args.on},
        f"{args.name} is {'on' if args.on else 'off'}.{allowed}",
    )
