"""`skills mcp`."""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from deskhand.assistant.core import Core
from deskhand.cli.skills.actions import Actions
from deskhand.cli.terminal import Terminal, progress, show
from deskhand.registry.yamlfile import read_text

if TYPE_CHECKING:
    from deskhand.assistant.workshop.servers import Listed


def add_actions(skills: Actions) -> None:
    actions = skills.group("mcp", "MCP servers, whose tools become skills")
    actions.add("list", "the servers and their tools", _list)
    actions.add("add FILE", "add or replace the servers of an mcpServers JSON file", _add, asks=True)
    actions.add("refresh NAME", "ask a server for its tools again", _refresh, asks=True)
    actions.add("remove NAME", "take a server and its tools away", _remove)
    timeout = actions.add("timeout SKILL", "how long a call to one tool may take", _set_timeout)
    timeout.add_argument("seconds", type=float, metavar="SECONDS")


def _show(core: Core, args: Namespace, listed: list["Listed"]) -> int:
    progress("")
    lines = []
    for server in listed:
        tools = (name + (" (on trial)" if core.registry.on_trial(name) else "") for name in server.skills)
        lines.append(
            "\n  ".join([f"{server.name}: {server.target}", *tools, *filter(None, [server.problem])])
        )
    return show(args, list(map(asdict, listed)), "\n".join(lines) or "No servers.")


def _list(core: Core, args: Namespace) -> int:
    from deskhand.assistant.workshop import servers

    return _show(core, args, servers.listed(core))


def _add(core: Core, args: Namespace) -> int:
    from deskhand.assistant.workshop import servers

    return _show(core, args, servers.add(core, read_text(Path(args.file)), Terminal(yes=args.yes).front))


def _refresh(core: Core, args: Namespace) -> int:
    from deskhand.assistant.workshop import servers

    return _show(core, args, [servers.refresh(core, args.name, Terminal(yes=args.yes).front)])


def _remove(core: Core, args: Namespace) -> int:
    from deskhand.assistant.workshop import servers

    servers.remove(core, args.name)
    return _list(core, args)


def _set_timeout(core: Core, args: Namespace) -> int:
    from deskhand.assistant.workshop import servers

    servers.set_timeout(core, args.skill, args.seconds)
    said = f"A call to {args.skill} may take {args.seconds:g} seconds."
    return show(args, {"name": args.skill, "timeout": args.seconds}, said)
