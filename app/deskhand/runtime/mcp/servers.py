"""The running servers. Each starts at its first call, and keeps its state for the next."""

import re
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from deskhand.events import Frontend
from deskhand.registry.consent import SECRET, server_asks
from deskhand.registry.manifest import Server, Tool
from deskhand.registry.mcp_tools import SETTING
from deskhand.runtime.environments import Environments
from deskhand.runtime.mcp.programs import program_of
from deskhand.sandbox.policy import Policy
from deskhand.sandbox.process import Process, require_confinement
from deskhand.sdk import Denied, Json, SkillError
from deskhand.store.outbound import Outbound
from deskhand.store.secrets import Secrets
from deskhand.store.settings import Settings

if TYPE_CHECKING:
    import httpx

    from deskhand.runtime.mcp.connection import Connection

_IDLE_SECONDS = 600
_MEMORY_MB = 2048
_REFUSED = re.compile(r"\bEACCES\b|\[Errno 13\]")
"""How Node.js and Python report what the sandbox refused."""


@dataclass
class _Slot:
    turn: threading.Lock = field(default_factory=threading.Lock)
    """One call at a time: a timeout ends the server, and must not take other calls along."""

    connection: "Connection | None" = None
    started_with: object = None
    used: float = 0

    def close(self) -> None:
        if self.connection:
            self.connection.close()


class Servers:
    def __init__(
        self, settings: Settings, secrets: Secrets, outbound: Outbound, environments: Environments
    ) -> None:
        self._settings, self._secrets, self._outbound = settings, secrets, outbound
        self._environments = environments
        self._slots: dict[str, _Slot] = {}

    def list_tools(self, name: str, server: Server, front: Frontend) -> list[Json]:
        """From a start of its own, since the server may not be installed yet."""
        self._record_direct(name, server)
        connection = self._connect(name, server, front, None)
        try:
            return list(self._secrets.mask_known(connection.list_tools(server.timeout, front)))
        except SkillError as error:
            raise type(error)(error.code, self._secrets.mask(error.message)) from None
        finally:
            connection.close()

    def call(self, tool: Tool, arguments: Json, seconds: float, front: Frontend) -> Json:
        slot = self._slots.setdefault(tool.server_name, _Slot())
        while not slot.turn.acquire(timeout=0.05):
            front.raise_if_cancelled()
        try:
            self._record_direct(tool.server_name, tool.server)
            wanted = tool.server, self._settings.offline
            if not (slot.connection and slot.connection.alive and slot.started_with == wanted):
                slot.close()
                slot.connection = self._connect(tool.server_name, tool.server, front, slot)
                slot.started_with = wanted
            # A server may echo the key that it was given.
            return dict(self._secrets.mask_known(slot.connection.call(tool.name, arguments, seconds, front)))
        except SkillError as error:
            if error.code == "tool_failed" and _REFUSED.search(error.message) and tool.server.command:
                raise Denied("blocked", f"{error.message}\n{_grants(tool)}") from error
            raise
        finally:
            slot.used = time.monotonic()
            slot.turn.release()

    def stop(self, name: str) -> None:
        if slot := self._slots.pop(name, None):
            slot.close()

    def close(self) -> None:
        for name in list(self._slots):
            self.stop(name)

    def _connect(self, name: str, server: Server, front: Frontend, slot: _Slot | None) -> "Connection":
        from deskhand.runtime.mcp.connection import Connection
        from deskhand.runtime.mcp.transports import over_http, over_pipes
        from deskhand.runtime.services.web.addresses import parse_url

        if server.url:
            url = parse_url(server.url)
            self._require_online(name, url)
            self._require_bound(server, url)
            headers = {key: self._filled(value) for key, value in server.headers.items()}
            admit = partial(self._admit, name, url)
            return Connection(name, over_http(self._filled(server.url), headers, admit))
        require_confinement(name)
        program = program_of(name, server, self._environments, front)
        environment = {key: self._filled(value) for key, value in server.env.items()}
        policy = Policy(
            readable=(*program.readable, *map(Path, server.read)),
            writable=tuple(map(Path, server.write)),
            network=server.network and not self._settings.offline,
            environment=environment | program.environment,
            memory_mb=_MEMORY_MB,
        )
        command, process = list(map(self._filled, program.command)), Process()
        unwanted = partial(self._unwanted, name, slot, policy) if slot else None
        process.start_command(command, policy, Path(server.cwd) if server.cwd else None, unwanted)
        return Connection(name, over_pipes(process), process)

    def _unwanted(self, name: str, slot: _Slot, policy: Policy) -> SkillError | None:
        """Asked by the process's watcher, so that a change made in another window counts too."""
        if policy.network and self._settings.offline:
            return Denied("offline", "Deskhand went offline.")
        idle = not slot.turn.locked()
        if idle and (
            time.monotonic() > slot.used + _IDLE_SECONDS or not self._settings.get(f"{SETTING}.{name}")
        ):
            return SkillError("stopped", "It is no longer in use.")
        return None

    def _filled(self, value: str) -> str:
        return SECRET.sub(lambda found: self._secrets.get(found[1]), value)

    def _admit(self, name: str, url: "httpx.URL", method: str) -> Callable[[int], None]:
        """Asked for each request: the SDK reopens its stream by itself, also once Deskhand is offline."""
        self._require_online(name, url)
        return partial(self._outbound.conclude, self._outbound.record(name, method, str(url), None))

    def _record_direct(self, name: str, server: Server) -> None:
        if server.network and not self._settings.offline:
            self._outbound.record_direct(name)

    def _require_online(self, name: str, url: "httpx.URL") -> None:
        from deskhand.network import is_loopback

        if self._settings.offline and not is_loopback(url.host):
            raise Denied("offline", f"Deskhand is offline, so the server {name} cannot be reached.")

    def _require_bound(self, server: Server, url: "httpx.URL") -> None:
        from deskhand.network import is_loopback
        from deskhand.runtime.services.web.addresses import matches

        bound = self._secrets.names()
        for secret in server_asks(server).get("keys", []):
            if secret in bound and not any(matches(url, host) for host in bound[secret]):
                hosts = ", ".join(bound[secret])
                raise Denied("secret_not_bound", f"{secret} may be sent only to {hosts}, not to {url.host}.")
            if url.scheme != "https" and not is_loopback(url.host):
                raise Denied("not_encrypted", f"{secret} is sent only over https.")


def _grants(tool: Tool) -> str:
    read, write = (", ".join(paths) or "nothing" for paths in (tool.server.read, tool.server.write))
    return (
        f"The server {tool.server_name} may read {read} and change {write}. "
        'To allow more, add it again with the folders under "read" or "write".'
    )
