"""What a skill may ask of the network, and how long the host waits for it."""

import re
import time
import uuid
from collections.abc import Callable
from concurrent.futures import wait
from functools import partial
from typing import Annotated, Any, Literal

import httpx
from pydantic import Field, StringConstraints

from deskhand.background import in_background
from deskhand.events import Progress
from deskhand.runtime.scope import Caller
from deskhand.runtime.services.approval import confirm
from deskhand.runtime.services.asked import Asked, parse
from deskhand.runtime.services.web import addresses
from deskhand.runtime.services.web.route import Credential, Route, check_allowed
from deskhand.runtime.services.web.transfer import Transfer
from deskhand.sdk import Denied, Json, SkillError
from deskhand.store import masking
from deskhand.store.outbound import Outbound
from deskhand.store.secrets import Secrets
from deskhand.store.settings import Settings

PAGE_BYTES, PAGE_SECONDS = 100 * 10**6, 120
DOWNLOAD_BYTES, DOWNLOAD_SECONDS = 2000 * 10**6, 3 * 3600
_DEFAULT_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; Deskhand)",
    "Accept": "*/*",
    "Accept-Encoding": "gzip",
}
# These could send the request to another site, or as another method, than the one that was checked.
_RESERVED_HEADER = re.compile(
    r"host|content-length|transfer-encoding|connection|upgrade|proxy-.*|x-.*method.*"
)

_HeaderName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]+$")]


class _Request(Asked):
    method: Literal["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"]
    url: str
    params: dict[str, str | int | float | bool] | None = None
    headers: dict[_HeaderName, Annotated[str, StringConstraints(pattern=r"^[ -~]*$")]] | None = None
    json_: Any = Field(default=None, alias="json")
    body: str | None = None
    secret: str | None = None
    secret_header: _HeaderName | None = None
    secret_param: str | None = None
    download: bool = False

    def build(self, url: httpx.URL) -> httpx.Request:
        for name in [*(self.headers or {}), self.secret_header or ""]:
            if _RESERVED_HEADER.fullmatch(name.lower()):
                raise SkillError("bad_request", f"A skill cannot set the {name} header.")
        if self.method == "GET" and (self.body or self.json_ is not None):
            raise SkillError("bad_request", "A GET request has no body.")
        headers = httpx.Headers(_DEFAULT_HEADERS)
        headers.update(self.headers)
        try:
            full = url.copy_merge_params(self.params) if self.params else url
            return httpx.Request(self.method, full, headers=headers, content=self.body, json=self.json_)
        except (httpx.InvalidURL, ValueError) as error:
            raise SkillError("bad_request", f"The request cannot be sent: {error}.") from error


class Web:
    def __init__(self, settings: Settings, secrets: Secrets, outbound: Outbound) -> None:
        self._settings, self._secrets, self._outbound = settings, secrets, outbound

    def serve(self, caller: Caller, asked: Json) -> Json:
        wanted = parse(_Request, asked)
        url, offline = addresses.parse_url(wanted.url), self._settings.offline
        request = wanted.build(url)
        secret = self._secret_for(caller, wanted.secret, url)
        check_allowed(caller, url, offline)
        if wanted.method != "GET":
            lines = [f"{wanted.method} {request.url}", *request.content.decode().splitlines()]
            lines += [f"{name}: {value}" for name, value in (wanted.headers or {}).items()]
            confirm(
                caller,
                "Send this request?",
                "发送这个请求吗？",
                lines + ([f"Secret: {secret}"] if secret else []),
            )

        def record(method: str, address: str) -> Callable[[int | str], None]:
            entry = self._outbound.record(caller.skill.name, method, self._secrets.mask(address), None)
            return partial(self._outbound.conclude, entry)

        route = Route(caller, url, offline, record)
        transfer = Transfer(
            route, caller.scratch / uuid.uuid4().hex, DOWNLOAD_BYTES if wanted.download else PAGE_BYTES
        )

        def work() -> httpx.Response:
            if secret:
                route.credential = Credential(
                    self._secrets.get(secret), wanted.secret_header, wanted.secret_param
                )
            return transfer.run(request)

        def hidden(text: str) -> str:
            return masking.hide_known(text, route.echoes())

        try:
            response = _watch(work, caller, transfer, wanted.download)
        except SkillError as error:
            raise type(error)(error.code, hidden(error.message), error.field) from None
        except OSError as error:
            raise SkillError("disk", f"The answer could not be stored: {error.strerror}.") from error
        if route.private:
            caller.scope.reachable.update(addresses.addresses_in(bytes(transfer.opening)))
        return {
            "status": response.status_code,
            "reason": hidden(response.reason_phrase),
            "headers": {name: hidden(value) for name, value in response.headers.items()},
            "url": hidden(str(response.url.copy_with(userinfo=b""))),
            "path": str(transfer.path),
        }

    def _secret_for(self, caller: Caller, name: str | None, url: httpx.URL) -> str | None:
        """The secret to send: both the manifest and the user must have tied it to this host."""
        declared = caller.skill.manifest.permissions.secrets
        here = [secret for secret, host in declared.items() if addresses.matches(url, host)]
        name = name or next((secret for secret in here if secret != "*"), None)
        if not name:
            return None
        if name not in here and "*" not in here:
            raise Denied("not_permitted", f"{caller.skill.name} does not declare {name} for {url.host}.")
        hosts = self._secrets.names().get(name)
        if hosts is None:
            raise SkillError("missing_secret", f"There is no secret named {name}. Add it in Settings.")
        if not any(addresses.matches(url, host) for host in hosts):
            raise Denied(
                "secret_not_bound", f"{name} may be sent only to {', '.join(hosts)}, not to {url.host}."
            )
        return name


def _watch(
    work: Callable[[], httpx.Response], caller: Caller, transfer: Transfer, download: bool
) -> httpx.Response:
    """Work on another thread, since neither a name lookup nor the keyring can be interrupted."""
    outcome = in_background(work, "http")
    front, limit = caller.scope.front, DOWNLOAD_SECONDS if download else PAGE_SECONDS
    deadline = time.monotonic() + limit
    try:
        while not wait([outcome], 0.2).done:
            front.raise_if_cancelled()
            if time.monotonic() > deadline:
                raise SkillError(
                    "network_timeout", f"The answer was still not complete after {limit} seconds."
                )
            if download:
                front.emit(Progress("Downloading", transfer.received, transfer.expected))
        response = outcome.result()
        if download:
            front.emit(Progress("Downloading", transfer.received, transfer.received))
        return response
    finally:
        transfer.route.stop()
