"""Reading `mcpServers` JSON, as other clients' guides give it."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

import pydantic

from deskhand.registry.agent_skills import snake_case
from deskhand.registry.consent import SECRET
from deskhand.registry.loading import told
from deskhand.registry.manifest import Server
from deskhand.registry.validation import name_fault
from deskhand.runtime.mcp.programs import behind_shim, needed_paths
from deskhand.runtime.services.web.addresses import parse_url
from deskhand.sdk import Json, SkillError
from deskhand.store import masking

_SECRET_NAME = re.compile(
    r"key|token|secret|pass|auth|credential|cookie|(?<![a-z])pat(?![a-z])", re.IGNORECASE
)
_SHORTEST_SECRET = 8
"""A shorter value under such a name is a setting, as in AUTH=false."""


@dataclass(frozen=True)
class Configured:
    name: str
    server: Server
    """With the paths that it needs among those that it may read."""

    secrets: dict[str, str]
    """Values that were written out, by the names that now stand for them. They belong in the keyring."""


def _invalid(message: str) -> SkillError:
    return SkillError(
        "invalid_server", message, example='{"mcpServers": {"NAME": {"command": "…", "args": []}}}'
    )


def read_servers(text: str) -> list[Configured]:
    try:
        whole = json.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise _invalid(
            f"That is not JSON, which has no comments and no comma after a last item: {error}."
        ) from error
    # VS Code calls them `servers`, and many guides show only the inner object.
    listed = whole.get("mcpServers", whole.get("servers", whole)) if isinstance(whole, dict) else None
    if not (isinstance(listed, dict) and all(isinstance(entry, dict) for entry in listed.values())):
        raise _invalid("Under mcpServers, give each server a name and an object with its command or url.")
    found = [_read(name, entry) for name, entry in listed.items() if entry.get("disabled") is not True]
    if not found:
        raise _invalid("It names no server that is not disabled.")
    if len({configured.name for configured in found}) < len(found):
        raise _invalid("Two of the servers have the same name.")
    return found


def _read(given_name: str, entry: Json) -> Configured:
    if name_fault(name := snake_case(given_name)) or len(name) > 40:
        raise _invalid(
            f"Name the server {given_name!r} with up to 40 Latin letters and digits, a letter first."
        )
    try:
        server = Server.model_validate({key: value for key, value in entry.items() if value is not None})
    except pydantic.ValidationError as error:
        raise _invalid(f"{name}: {told(error)}") from error
    if bool(server.command) == bool(server.url):
        raise _invalid(f"{name} needs either a command or a url.")
    if entry.get("type") == "sse":
        raise _invalid(f"{name} uses the retired SSE transport. Give its Streamable HTTP address instead.")
    line = SECRET.sub("", " ".join([server.url or "", *server.args]))
    if not line.isprintable():
        raise _invalid(f"{name}: its args or url hold a control character.")
    if masking.mask_text(flags := re.sub(r"(--[\w-]+) (?=[^\s-])", r"\1=", line)) != flags:
        raise _invalid(
            f"{name}: its args or url seem to hold a secret. Save that in Secrets, and write ${{NAME}} here."
        )
    if server.url:
        parse_url(server.url)
    secrets: dict[str, str] = {}
    lifted = {part: _lifted(name, getattr(server, part), secrets) for part in ("env", "headers")}
    server = server.model_copy(update=lifted)
    return Configured(name, server if server.url else _with_paths(name, server), secrets)


def _lifted(name: str, values: dict[str, str], secrets: dict[str, str]) -> dict[str, str]:
    """The values, with each secret among them moved to `secrets`."""
    kept = dict(values)
    for key, value in values.items():
        named = _SECRET_NAME.search(key) and len(value) >= _SHORTEST_SECRET and not os.path.isabs(value)
        if (named or masking.mask_text(value) != value) and not SECRET.search(value):
            secret = snake_case(f"{name} {key}").upper()[:64]
            secrets[secret], kept[key] = value, f"${{{secret}}}"
    return kept


def _with_paths(name: str, server: Server) -> Server:
    """No shell stands between, and the server's own home is its scratch folder, so `~` is spelled out."""
    command, *args = map(os.path.expanduser, [server.command or "", *server.args])
    cwd = server.cwd and _existing(name, server.cwd)
    if cwd and os.sep in command:
        command = os.path.join(cwd, command)
    server = server.model_copy(update={"command": behind_shim(command), "args": args, "cwd": cwd})
    write = [_existing(name, path) for path in server.write]
    read = [*(_existing(name, path) for path in server.read), *filter(None, [cwd])]
    read += map(str, needed_paths(server))
    return server.model_copy(
        update={"read": [p for p in dict.fromkeys(read) if p not in write], "write": write}
    )


def _existing(name: str, given: str) -> str:
    path = Path(os.path.expanduser(given))
    if not (path.is_absolute() and os.path.exists(path)):
        raise _invalid(f"{name}: {given} is not the whole path of a file or folder.")
    return str(path)
