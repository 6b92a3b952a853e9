"""A session with one server. The SDK is asynchronous, so it runs on a thread, and callers wait for it."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any, TypeVar

from mcp import Client, MCPError
from mcp.shared.exceptions import ConnectionClosedError
from mcp.types import CallToolResult, EmbeddedResource, ResourceLink, TextContent, TextResourceContents

from deskhand.background import in_background
from deskhand.calls import Cancelled
from deskhand.events import Frontend
from deskhand.runtime.exchange import TimedOut
from deskhand.sandbox.process import Process
from deskhand.sdk import Json, SkillError, protocol

MAX_TOOLS = 2000
_MAX_PAGES = 500
_START_SECONDS = 30

T = TypeVar("T")


class Connection:
    def __init__(
        self, name: str, transport: AbstractAsyncContextManager[Any], process: Process | None = None
    ) -> None:
        self._name, self._process = name, process
        self._closed = False
        self._task: Future[asyncio.Task[Any] | None] = Future()
        self._client: Future[Client] = Future()
        self._ended = in_background(lambda: asyncio.run(self._hold(transport)), f"mcp-{name}")

    @property
    def alive(self) -> bool:
        return not (
            self._closed or self._ended.done() or (self._process and self._process.exit_status is not None)
        )

    def list_tools(self, seconds: float, front: Frontend) -> list[Json]:
        async def pages(client: Client) -> list[Json]:
            version = client.server_info.version if client.server_info else ""
            tools: list[Json] = []
            cursor = None
            for _ in range(_MAX_PAGES):
                page = await client.list_tools(cursor=cursor)
                tools += [
                    {
                        "name": tool.name,
                        "version": version or "0",
                        "description": tool.description or "",
                        "parameters": tool.input_schema,
                        "read_only": bool(tool.annotations and tool.annotations.read_only_hint),
                    }
                    for tool in page.tools
                ]
                if len(tools) > MAX_TOOLS:
                    break
                if not (cursor := page.next_cursor):
                    return tools
            raise SkillError(
                "too_many_tools", f"{self._name} lists over {MAX_TOOLS:,} tools or {_MAX_PAGES} pages."
            )

        return list(_bounded(self._use(pages, seconds, front)))

    def call(self, tool: str, arguments: Json, seconds: float, front: Frontend) -> Json:
        result = self._use(lambda client: client.call_tool(tool, arguments), seconds, front)
        text = _text_of(result)
        if result.is_error:
            raise SkillError("tool_failed", text[:2000] or f"{tool} failed without saying why.")
        structured = result.structured_content
        with suppress(SkillError):
            # Many tools answer with a JSON object as text, which reads better as fields.
            if (fields := protocol.decode(text.encode(errors="replace"))) and structured in (None, fields):
                return fields
        return dict(_bounded({"text": text} | ({} if structured is None else {"result": structured})))

    def close(self) -> None:
        self._closed = True
        if self._process:
            self._process.kill()
        if task := self._task.result():
            with suppress(RuntimeError):  # its loop has ended already
                task.get_loop().call_soon_threadsafe(task.cancel)
        wait([self._ended], 2)
        if self._process:
            self._process.close()

    async def _hold(self, transport: AbstractAsyncContextManager[Any]) -> None:
        self._task.set_result(asyncio.current_task())
        with suppress(asyncio.CancelledError):
            async with Client(transport, cache=None, validate_tool_results=False) as client:
                self._client.set_result(client)
                await asyncio.Event().wait()

    def _use(self, work: Callable[[Client], Coroutine[Any, Any, T]], seconds: float, front: Frontend) -> T:
        """A server that hangs, dies or is stopped in mid-call is closed, and the next call starts it anew."""
        try:
            client = self._await(self._client, max(seconds, _START_SECONDS), front, "start")
            task = self._task.result()
            assert task
            running = asyncio.run_coroutine_threadsafe(work(client), task.get_loop())
            return self._await(running, seconds, front, "answer")
        except (SkillError, Cancelled):
            self.close()
            raise
        except Exception as error:
            if (
                isinstance(error, MCPError)
                and not isinstance(error, ConnectionClosedError)
                and self._client.done()
            ):
                raise SkillError("tool_failed", f"{self._name} answered: {error.message[:2000]}") from error
            self.close()
            raise self._lost(error) from error

    def _await(self, outcome: Future[T], seconds: float, front: Frontend, doing: str) -> T:
        deadline = time.monotonic() + seconds
        either: list[Future[Any]] = [outcome, self._ended]
        while not wait(either, 0.05, FIRST_COMPLETED).done:
            front.raise_if_cancelled()
            if time.monotonic() > deadline:
                raise TimedOut("timeout", f"The server {self._name} did not {doing} in {seconds:g} seconds.")
        if not outcome.done():
            raise self._ended.exception() or ConnectionError("the connection was closed")
        return outcome.result()

    def _lost(self, error: BaseException) -> SkillError:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, SkillError):
            return error
        cause = str(error.__cause__ or error)[:300] or type(error).__name__
        if self._process:
            cause = str(self._process.failure or self._process.printed[-500:] or cause)
        return SkillError("server_failed", f"The server {self._name} failed: {cause}")


def _bounded(value: Any) -> Any:
    """Within the limits of any skill's output."""
    return protocol.decode(protocol.encode({"data": value}))["data"]


def _text_of(result: CallToolResult) -> str:
    parts = []
    for block in result.content:
        if isinstance(block, TextContent):
            parts.append(block.text)
        elif isinstance(block, EmbeddedResource) and isinstance(block.resource, TextResourceContents):
            parts.append(block.resource.text)
        elif isinstance(block, ResourceLink):
            parts.append(str(block.uri))
        else:
            parts.append(f"[{block.type}, not shown]")
    return "\n".join(parts)
