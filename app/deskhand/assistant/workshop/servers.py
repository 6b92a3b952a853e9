"""Adding MCP servers, with the user's consent, and keeping their lists of tools."""

import shlex
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

from deskhand.assistant.core import Core
from deskhand.assistant.workshop.install import drop_unused_packages
from deskhand.assistant.workshop.server_config import Configured, read_servers
from deskhand.events import Approval, Frontend
from deskhand.registry import mcp_tools
from deskhand.registry.consent import WORDINGS, Say, in_words, server_asks, visible
from deskhand.registry.manifest import LONGEST_TIMEOUT, Server
from deskhand.registry.mcp_tools import SETTING
from deskhand.runtime.services.web.addresses import parse_url
from deskhand.sdk import Denied, Json, SkillError

_NO_HOST = "mcp.invalid"
"""A local server's secret is bound to this, so that no skill can have it sent anywhere."""


@dataclass(frozen=True)
class Listed:
    name: str
    target: str
    """Its command line or its address."""

    skills: list[str]
    problem: str | None


def listed(core: Core) -> list[Listed]:
    return [_listed(name, entry) for name, entry in core.settings.under(SETTING).items()]


def _listed(name: str, entry: Json) -> Listed:
    server = Server.model_validate(entry["config"])
    target = server.url or shlex.join([server.command or "", *server.args])
    return Listed(name, target, mcp_tools.names_of(name, entry), entry["problem"])


def add(core: Core, text: str, front: Frontend, say: Say = str.format) -> list[Listed]:
    """Add or replace each server of some `mcpServers` JSON. One that does not start is not kept."""
    added, failures = [], []
    for configured in read_servers(text):
        try:
            added.append(_add(core, configured, front, say))
        except SkillError as error:
            failures.append(error)
    if failures:
        rest = [f"Added: {', '.join(server.name for server in added)}."] if added else []
        message = "\n".join([*(error.message for error in failures), *rest])
        raise type(failures[0])(failures[0].code, message)
    return added


def _add(core: Core, configured: Configured, front: Frontend, say: Say) -> Listed:
    name, server = configured.name, configured.server
    if not front.approve(
        Approval(say(WORDINGS["add_server"], name=name), in_words(server_asks(server), say))
    ):
        raise Denied("not_approved", f"What {name} asks for was not allowed, so it was not added.")
    host = parse_url(server.url).netloc.decode() if server.url else _NO_HOST
    with ExitStack() as undo:
        for secret, value in configured.secrets.items():
            _set_secret(core, secret, value, host, undo)
        added = _keep(core, name, server, core.runner.servers.list_tools(name, server, front))
        undo.pop_all()
    return added


def _set_secret(core: Core, name: str, value: str, host: str, undo: ExitStack) -> None:
    """A server needs its key to start, but the one that it would replace needs the old key if it fails."""
    try:
        restore = partial(core.secrets.set, name, core.secrets.get(name), core.secrets.names()[name])
    except SkillError as error:
        if error.code != "missing_secret":
            raise
        restore = partial(core.secrets.delete, name)
    core.secrets.set(name, value, [host])
    undo.callback(restore)


def refresh(core: Core, name: str, front: Frontend, say: Say = str.format) -> Listed:
    """Ask a server for its tools again. If it fails, it keeps those that it had."""
    entry = _entry(core, name)
    server = Server.model_validate(entry["config"])
    try:
        tools = core.runner.servers.list_tools(name, server, front)
    except SkillError as error:
        core.settings.set(f"{SETTING}.{name}", entry | {"problem": error.message})
        raise
    known = {tool["name"] for tool in entry["tools"]}
    new = [tool for tool in mcp_tools.usable(name, tools)[0] if tool["name"] not in known]
    lines = [visible(f"{tool['name']}: {tool['description']}"[:200]) for tool in new]
    if new and not front.approve(Approval(say(WORDINGS["new_tools"], name=name), lines)):
        tools = [tool for tool in tools if tool not in new]
    return _keep(core, name, server, tools)


def _keep(core: Core, name: str, server: Server, tools: list[Json]) -> Listed:
    registry, old = core.registry, core.settings.get(f"{SETTING}.{name}")
    registry.reload()
    had = set(mcp_tools.names_of(name, old)) if old else set()
    tools, faults = mcp_tools.usable(name, tools, taken=registry.snapshot.skills.keys() - had)
    entry = {
        "config": server.model_dump(exclude_defaults=True),
        "tools": tools,
        "timeouts": old["timeouts"] if old else {},
        "problem": "; ".join(faults[:5]) or None,
    }
    names = mcp_tools.names_of(name, entry)
    unchanged = old and old["config"] == entry["config"]
    with core.database.write():
        core.settings.set(f"{SETTING}.{name}", entry)
        for gone in had.difference(names):
            registry.forget(gone)
        for skill, tool in zip(names, tools, strict=True):
            registry.consent(skill, server_asks(server))
            # What a server does has no preview and no undo, and a request may be routed wrongly.
            risky = not tool["read_only"] and (server.write or server.network or server.url)
            if risky and not (unchanged and skill in had):
                registry.set_trial(skill, True)
    core.runner.servers.stop(name)
    registry.reload()
    return _listed(name, entry)


def remove(core: Core, name: str) -> None:
    """Its secrets stay in the keyring."""
    entry = _entry(core, name)
    with core.database.write():
        core.settings.set(f"{SETTING}.{name}", None)
        for skill in mcp_tools.names_of(name, entry):
            core.registry.forget(skill)
    core.runner.servers.stop(name)
    core.registry.reload()
    drop_unused_packages(core)


def set_timeout(core: Core, skill: str, seconds: float) -> None:
    if not (tool := core.registry.get(skill).tool):
        raise SkillError("invalid_argument", f"{skill} is no MCP tool: its timeout is in its manifest.")
    if not 0 < seconds <= LONGEST_TIMEOUT:
        raise SkillError("invalid_argument", f"A timeout is a number of seconds, up to {LONGEST_TIMEOUT:,}.")
    entry = _entry(core, tool.server_name)
    entry["timeouts"][tool.name] = seconds
    core.settings.set(f"{SETTING}.{tool.server_name}", entry)
    core.registry.reload()


def _entry(core: Core, name: str) -> Json:
    entry: Json | None = core.settings.get(f"{SETTING}.{name}")
    if not entry:
        raise SkillError("unknown_server", f"There is no server named {name}.")
    return entry
