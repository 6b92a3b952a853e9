"""MCP tools as skills. They come from the list that each server last gave, so loading starts none."""

from collections.abc import Collection
from pathlib import Path

from deskhand.registry.agent_skills import snake_case
from deskhand.registry.manifest import Manifest, Server, Skill, Tool
from deskhand.registry.validation import LONGEST_NAME, manifest_faults
from deskhand.sdk import Json

SETTING = "mcp"
"""`mcp.NAME` holds a server's `config`, its `tools`, the user's `timeouts` by tool, and any `problem`."""


def _name_of(server_name: str, tool: Json) -> str:
    return snake_case(f"{server_name} {tool['name']}")[:LONGEST_NAME].rstrip("_")


def names_of(server_name: str, entry: Json) -> list[str]:
    return [_name_of(server_name, tool) for tool in entry["tools"]]


def _manifest_of(server_name: str, tool: Json, timeout: float) -> Manifest:
    return Manifest(
        name=_name_of(server_name, tool),
        version=tool["version"],
        description=tool["description"].strip() or _name_of(server_name, tool),
        group=server_name,
        parameters=tool["parameters"],
        timeout=timeout,
    )


def usable(server_name: str, tools: list[Json], taken: Collection[str] = ()) -> tuple[list[Json], list[str]]:
    """The tools that can be skills, and why each of the others cannot."""
    kept, faults, names = [], [], set(taken)
    for tool in tools:
        manifest = _manifest_of(server_name, tool, 1)
        clash = f"the name {manifest.name} is taken" if manifest.name in names else None
        if fault := next(manifest_faults(manifest), clash):
            faults.append(f"{tool['name'][:LONGEST_NAME]} was left out: {fault}")
        else:
            kept.append(tool)
            names.add(manifest.name)
    return kept, faults


def skills_of(server_name: str, entry: Json) -> list[Skill]:
    server = Server.model_validate(entry["config"])
    manifests = (
        (tool["name"], _manifest_of(server_name, tool, entry["timeouts"].get(tool["name"], server.timeout)))
        for tool in entry["tools"]
    )
    return [
        Skill(manifest, Path(SETTING, manifest.name), "mcp", tool=Tool(name, server_name, server))
        for name, manifest in manifests
    ]
