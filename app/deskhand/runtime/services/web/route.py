"""The transport of one request: each hop is checked, given its secret, sent and logged."""

import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import Any

import httpx

from deskhand import network
from deskhand.calls import Cancelled
from deskhand.runtime.scope import Caller
from deskhand.runtime.services.web import addresses
from deskhand.sdk import Denied
from deskhand.store import masking

_ADDRESSES_TRIED = 3

Record = Callable[[str, str], Callable[[int | str], None]]
"""Logs a method and an address, and gives the function that logs how the request ended."""


@dataclass(frozen=True)
class Credential:
    value: str = field(repr=False)
    header: str | None
    parameter: str | None

    def add_to(self, request: httpx.Request) -> None:
        if self.parameter:
            request.url = request.url.copy_set_param(self.parameter, self.value)
        elif self.header:
            request.headers[self.header] = self.value
        else:
            # A value with a space brings its own scheme, as "Basic ..." does.
            request.headers["Authorization"] = self.value if " " in self.value else f"Bearer {self.value}"


def check_allowed(caller: Caller, url: httpx.URL, offline: bool) -> None:
    """What can be refused without looking the name up."""
    permissions = caller.skill.manifest.permissions
    hosts = [*permissions.hosts, *(host for host in permissions.secrets.values() if host != "*")]
    if not any(addresses.matches(url, host) for host in hosts):
        raise Denied("host_not_permitted", f"{caller.skill.name} does not declare the host {url.host}.")
    if offline and not network.is_loopback(url.host):
        raise Denied("offline", f"Deskhand is offline, so {url.host} was not contacted.")


class Route(httpx.BaseTransport):
    def __init__(self, caller: Caller, first: httpx.URL, offline: bool, record: Record) -> None:
        self.credential: Credential | None = None
        self.private = False
        """Whether the latest hop went to a private address."""

        self._caller, self._first, self._offline, self._record = caller, first, offline, record
        self._redirected = self._left_site = False
        self._opened = ExitStack()
        self._sockets: list[socket.socket] = []
        self._stopped = threading.Event()

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        url = addresses.parse_url(str(request.url))
        check_allowed(self._caller, url, self._offline)
        self._left_site |= not addresses.same_site(self._first, url)
        proxy = network.proxy_for(url)
        conclude = self._record(request.method, str(url.copy_with(userinfo=b"")))
        status: int | str = "failed"
        try:
            checked = self._guard(url, by_proxy=bool(proxy))
            response = self._send(request, proxy, checked)
            status = response.status_code
            self._redirected |= response.has_redirect_location
            return response
        except Denied:
            status = "refused"
            raise
        finally:
            conclude(status)

    def _guard(self, url: httpx.URL, by_proxy: bool) -> list[str]:
        try:
            found = addresses.resolve(url.raw_host.decode())
        except (OSError, UnicodeError) as error:
            if not by_proxy:
                raise httpx.ConnectError("the name was not found") from error
            found = []
        judged = [addresses.unwrap(address) for address in found]
        tunnelled = bool(judged) and all(address in addresses.TUNNELLED for address in judged)
        private = [address for address in judged if not addresses.is_public(address)]
        # Behind a tunnel, only a certificate tells a public site from a private one in the same range.
        if private and not (tunnelled and url.scheme == "https"):
            supplied = self.private if self._redirected else str(self._first) in self._caller.scope.reachable
            chosen = not self._redirected and addresses.chosen_by_user(self._caller, self._first)
            # A cloud machine's credentials are link-local: not even a private service may lead there.
            if not chosen and (not supplied or any(address.is_link_local for address in private)):
                raise Denied(
                    "private_address",
                    f"{url.host} is a private address that you did not type, so it was not contacted.",
                )
        self.private = bool(private) and len(private) == len(judged) and not tunnelled
        return found

    def _send(self, request: httpx.Request, proxy: str | None, checked: list[str]) -> httpx.Response:
        sent = httpx.Request(request.method, request.url, headers=request.headers, stream=request.stream)
        sent.extensions = {**request.extensions, "trace": self._trace}
        if self.credential and not self._left_site:
            if request.url.scheme != "https" and (proxy or not self.private):
                raise Denied("insecure_secret", f"A secret is sent to {request.url.host} only over HTTPS.")
            self.credential.add_to(sent)
        transport = self._opened.enter_context(network.transport(proxy, request.url.scheme))
        if proxy:
            return transport.handle_request(sent)
        # Connecting by number: a second lookup could give another address than the one that was checked.
        sent.extensions["sni_hostname"] = request.url.raw_host.decode()
        *earlier, last = checked[:_ADDRESSES_TRIED]
        for address in earlier:
            sent.url = sent.url.copy_with(host=address)
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return transport.handle_request(sent)
        sent.url = sent.url.copy_with(host=last)
        return transport.handle_request(sent)

    def _trace(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):
            # A duplicate, because TLS detaches the socket that it wraps.
            self._sockets.append(
                self._opened.enter_context(details["return_value"].get_extra_info("socket").dup())
            )
        if event.endswith("send_request_headers.started"):
            self.pause(0)

    def echoes(self) -> list[str]:
        return masking.spellings([self.credential.value] if self.credential else [])

    def pause(self, seconds: float) -> None:
        if self._stopped.wait(seconds):
            raise Cancelled

    def stop(self) -> None:
        """From another thread: end whatever waits on the network, and send nothing more."""
        self._stopped.set()
        for connection in self._sockets:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._opened.close()
