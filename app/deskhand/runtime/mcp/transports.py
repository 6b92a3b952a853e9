"""The two ways to a server, as transports for the SDK's client."""

from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any

import anyio
import httpx
import httpx2
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.message import SessionMessage
from mcp.types import jsonrpc_message_adapter

from deskhand import network
from deskhand.sandbox.process import Process
from deskhand.sdk import SkillError, protocol


@asynccontextmanager
async def over_pipes(process: Process) -> AsyncIterator[Any]:
    """The SDK's own stdio transport would start the program itself, outside the sandbox."""
    arrived, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
    outgoing, leaving = anyio.create_memory_object_stream[SessionMessage]()

    def receive() -> SessionMessage | None:
        while line := process.stdout.readline(protocol.MAX_BYTES + 1):
            # Servers print banners here, although they should not.
            if len(line) > protocol.MAX_BYTES or line.startswith(b"{"):
                try:
                    decoded = protocol.decode(line)
                except SkillError as error:
                    process.kill(error)
                    break
                with suppress(ValueError):
                    return SessionMessage(jsonrpc_message_adapter.validate_python(decoded, by_name=False))
        return None

    async def read() -> None:
        with arrived, suppress(anyio.BrokenResourceError):
            while message := await anyio.to_thread.run_sync(receive, abandon_on_cancel=True):
                await arrived.send(message)

    async def write() -> None:
        async for sent in leaving:
            message = sent.message.model_dump(mode="json", by_alias=True, exclude_unset=True)
            await anyio.to_thread.run_sync(process.send, message, abandon_on_cancel=True)

    with incoming, outgoing, leaving:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(read)
            tasks.start_soon(write)
            try:
                yield incoming, outgoing
            finally:
                tasks.cancel_scope.cancel()


@asynccontextmanager
async def over_http(
    url: str, headers: Mapping[str, str], admit: Callable[[str], Callable[[int], None]]
) -> AsyncIterator[Any]:
    """`admit` is given each request's method before it is sent, and gives what to tell of its status.

    The SDK follows a redirect only within the server's origin, so the headers go nowhere else.
    """

    async def sending(request: httpx2.Request) -> None:
        request.extensions["conclude"] = admit(request.method)

    async def answered(response: httpx2.Response) -> None:
        response.request.extensions["conclude"](response.status_code)
        if response.status_code in (401, 403):
            raise SkillError(
                "server_failed",
                f"{response.request.url.host} refused with {response.status_code}. Check the key under "
                '"headers". Signing in with a browser (OAuth) is not supported.',
            )

    async with (
        httpx2.AsyncClient(
            headers=dict(headers),
            timeout=httpx2.Timeout(network.SILENCE, read=None),
            verify=network.certificates(httpx.URL(url).scheme),
            proxy=network.proxy_for(httpx.URL(url)),
            trust_env=False,
            event_hooks={"request": [sending], "response": [answered]},
        ) as client,
        streamable_http_client(url, http_client=client, terminate_on_close=False) as streams,
    ):
        yield streams
