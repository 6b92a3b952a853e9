"""MCP tools as skills. They come from the list that each server last gave, so loading starts none."""

from pathlib import Path

from deskhand.registry.agent_skills import snake_case
from deskhand.registry.manifest import Manifest, Server, Skill, Tool
from deskhand.registry.validation import LONGEST_NAME
from deskhand.sdk import Json

SETTING = "mcp"
"""`mcp.NAME` holds a server's `config`, its `tools`, the user's `timeouts` by tool, and any `problem`."""


def manifest_of(server_name: str, tool: Json, timeout: float) -> Manifest:
    return Manifest(
        name=snake_case(f"{server_name} {tool['name']}")[:LONGEST_NAME].rstrip("_"),
        version=tool["version"],
        description=tool["description"] or tool["name"],
        group=server_name,
        parameters=tool["parameters"],
        timeout=timeout,
    )


def skills_of(server_name: str, entry: Json) -> list[Skill]:
    server = Server.model_validate(entry["config"])
    return [
        Skill(
            manifest_of(server_name, tool, entry["timeouts"].get(tool["name"], server.timeout)),
            Path(SETTING, server_name, snake_case(tool["name"])),
            "mcp",
            tool=Tool(tool["name"], server_name, server),
        )
        for tool in entry["tools"]
    ]
