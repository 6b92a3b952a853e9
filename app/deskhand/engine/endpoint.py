"""An OpenAI-compatible server, such as llama-server, Ollama or vLLM, as the writer of prose."""

import json
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import httpx

from deskhand import network
from deskhand.calls import Cancelled
from deskhand.engine.gateway import Gateway
from deskhand.engine.interface import Completion, EngineError, Turn
from deskhand.sdk import Json
from deskhand.store.secrets import Secrets
from deskhand.store.settings import Settings

KEY_NAME = "ENDPOINT_KEY"

_DEFAULT_CONTEXT = 4096
_SILENCE_SECONDS = 300
"""A server may load its model, and then read a long prompt, before it says anything."""

_BYTES_PER_TOKEN = 3
_POLL_SECONDS = 0.05
_ADVICE = {
    401: f"Save its key as the secret {KEY_NAME}, for that host.",
    403: f"Check the secret {KEY_NAME}.",
    404: "Check endpoint.url, which usually ends in /v1, and endpoint.model.",
}


class Endpoint:
    def __init__(self, settings: Settings, secrets: Secrets, gateway: Gateway) -> None:
        self._settings = settings
        self._secrets = secrets
        self._gateway = gateway

    @property
    def url(self) -> httpx.URL:
        typed = str(self._settings.get("endpoint.url"))
        with suppress(httpx.InvalidURL):
            url = httpx.URL(typed.strip().rstrip("/").removesuffix("/chat/completions"))
            if url.scheme in ("http", "https") and url.host:
                return url if url.path != "/" else url.copy_with(path="/v1")
        raise EngineError(
            "endpoint_invalid", f"endpoint.url is {typed}, but it should look like http://localhost:8080/v1."
        )

    @property
    def remote_host(self) -> str | None:
        with suppress(EngineError):
            return None if network.is_loopback(self.url.host) else self.url.host
        return None

    @property
    def context_tokens(self) -> int:
        return int(self._settings.get("endpoint.context", _DEFAULT_CONTEXT))

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        """An estimate on the high side: the protocol has no way to count."""
        return [-(-len(text.encode(errors="replace")) // _BYTES_PER_TOKEN) for text in texts]

    def generate(
        self,
        turns: Sequence[Turn],
        *,
        max_tokens: int,
        temperature: float = 0.0,
        conversation: bool = False,
        on_text: Callable[[str], None] | None = None,
        cancel: threading.Event | None = None,
    ) -> Completion:
        if not max_tokens:
            return Completion("", finished=False)
        body = {
            "model": self._settings.get("endpoint.model", ""),
            "messages": self._secrets.mask(list(turns)),
            "max_tokens": max_tokens,
            "temperature": temperature,
            "stream": True,
        }
        text = ""
        for choice in self._choices(body, cancel or threading.Event()):
            if piece := (choice.get("delta") or {}).get("content"):
                text += piece
                if on_text:
                    on_text(piece)
            if reason := choice.get("finish_reason"):
                return Completion(text, finished=reason != "length")
        raise self._failure(
            "ended without finishing its answer. Is endpoint.url an OpenAI-compatible address?"
        )

    def _choices(self, body: Json, cancel: threading.Event) -> Iterator[Json]:
        try:
            with (
                self._gateway.client("endpoint", str(self.url), _SILENCE_SECONDS) as client,
                _hang_up_on(cancel) as trace,
                client.stream(
                    "POST",
                    "chat/completions",
                    json=body,
                    headers=self._authorization(),
                    follow_redirects=False,  # the window names one host as the place where text goes
                    extensions={"trace": trace},
                ) as response,
            ):
                if not response.is_success:
                    response.read()
                    reason = _reason(response.text) or response.reason_phrase
                    advice = _ADVICE.get(response.status_code, "")
                    raise self._failure(f"answered {response.status_code}: {reason}. {advice}".strip())
                for line in response.iter_lines():
                    if line.startswith("data:") and (data := line[5:].strip()) != "[DONE]":
                        if reason := _reason(data):
                            raise self._failure(f"failed: {reason}.")
                        yield from json.loads(data).get("choices") or []
        except httpx.ConnectError as error:
            raise self._failure(f"cannot be reached ({error}). Start it, or clear endpoint.url.") from error
        except (httpx.HTTPError, json.JSONDecodeError) as error:
            if not cancel.is_set():
                raise self._failure(f"broke off its answer ({error}).") from error
        if cancel.is_set():
            raise Cancelled

    def _authorization(self) -> dict[str, str]:
        if self.url.host not in self._secrets.names().get(KEY_NAME, []):
            return {}
        return {"Authorization": f"Bearer {self._secrets.get(KEY_NAME)}"}

    def _failure(self, what: str) -> EngineError:
        message = f"The model server at {self.url.netloc.decode()} {what}"
        return EngineError("endpoint_failed", self._secrets.mask(message))


def _reason(body: str) -> str:
    """The message of an error in the protocol's shape, if that is what `body` holds."""
    with suppress(ValueError, TypeError, KeyError):
        error = json.loads(body)["error"]
        return str(error["message"] if isinstance(error, dict) else error)[:300].rstrip(".")
    return ""


@contextmanager
def _hang_up_on(cancel: threading.Event) -> Iterator[Callable[[str, Json], None]]:
    """Gives httpx's `trace` hook. Only closing the socket wakes a blocked read and stops the server."""
    streams: list[Any] = []
    over = threading.Event()

    def trace(event: str, details: Json) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            streams.append(details["return_value"])

    def watch() -> None:
        while not over.wait(_POLL_SECONDS):
            if cancel.is_set() and streams:
                with suppress(OSError):
                    streams[-1].get_extra_info("socket").shutdown(socket.SHUT_RDWR)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield trace
    finally:
        over.set()
