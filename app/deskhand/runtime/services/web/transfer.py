"""One request from start to end: redirects, retries and a body of bounded size."""

import ssl
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import httpx

from deskhand import network
from deskhand.runtime.services.web.addresses import same_site
from deskhand.runtime.services.web.route import Route
from deskhand.sdk import Denied, SkillError
from deskhand.store import masking

MOST_REDIRECTS = 10
RETRY_PAUSES = (0.5, 1.5)
_LONGEST_PAUSE = 5
_OPENING_BYTES = 2 * 10**6
_PASSING_FAULTS = (429, 500, 502, 503, 504)
_PLAIN_HEADERS = ("host", "accept", "accept-encoding", "accept-language", "user-agent", "cookie")


@dataclass
class Transfer:
    route: Route
    path: Path
    most_bytes: int
    received: int = 0
    expected: int | None = None
    opening: bytearray = field(default_factory=bytearray)
    """The start of the body. The file is the skill's to change, so the host never reads it back."""

    def run(self, request: httpx.Request) -> httpx.Response:
        request.extensions["timeout"] = httpx.Timeout(network.SILENCE).as_dict()
        try:
            with httpx.Client(transport=self.route) as client:
                for _ in range(MOST_REDIRECTS + 1):
                    response = self._with_retries(client, request)
                    if not response.next_request:
                        self._save(response)
                        return response
                    response.close()
                    request = _redirected(request, response.next_request)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, ssl.SSLError) as error:
            raise _explained(error, request.url.host) from None
        raise SkillError("too_many_redirects", f"The address redirects more than {MOST_REDIRECTS} times.")

    def _with_retries(self, client: httpx.Client, request: httpx.Request) -> httpx.Response:
        for pause in RETRY_PAUSES if request.method == "GET" else ():
            response = client.send(request, stream=True)
            # Retry-After may be a date, which is taken to be further off than is worth waiting.
            wanted = response.headers.get("retry-after", "0")
            if (
                response.status_code not in _PASSING_FAULTS
                or not wanted.isdecimal()
                or float(wanted) > _LONGEST_PAUSE
            ):
                return response
            response.close()
            self.route.pause(max(pause, float(wanted)))
        return client.send(request, stream=True)

    def _save(self, response: httpx.Response) -> None:
        too_large = SkillError(
            "too_large", f"The answer is over the limit of {self.most_bytes // 10**6:,} MB."
        )
        # Stacked or newer codings could unpack one chunk to gigabytes before its size is seen.
        coding = response.headers.get("content-encoding", "").lower()
        if "," in coding or coding in ("br", "zstd"):
            raise SkillError(
                "bad_response", f"The answer is compressed in a way that was not asked for ({coding})."
            )
        length = response.headers.get("content-length", "")
        self.expected = int(length) if length.isdecimal() and response.request.method != "HEAD" else None
        if (self.expected or 0) > self.most_bytes:
            raise too_large
        # "x" follows no link that the skill may have put there.
        with self.path.open("xb") as file:
            for chunk in _without(self.route.echoes(), response.iter_bytes()):
                self.received += len(chunk)
                if self.received > self.most_bytes:
                    raise too_large
                self.opening += chunk[: _OPENING_BYTES - len(self.opening)]
                file.write(chunk)


def _without(echoes: list[str], chunks: Iterator[bytes]) -> Iterator[bytes]:
    """A server may repeat the secret that it was sent, and a skill's process must not hold it."""
    held, reach = b"", max((len(echo.encode()) for echo in echoes), default=0)
    for chunk in chunks:
        held += chunk
        for echo in echoes:
            held = held.replace(echo.encode(), masking.MASK.encode())
        ready = max(len(held) - reach, 0)
        yield held[:ready]
        held = held[ready:]
    yield held


def _redirected(request: httpx.Request, following: httpx.Request) -> httpx.Request:
    if not same_site(request.url, following.url):
        if following.method not in ("GET", "HEAD"):
            raise Denied(
                "not_approved",
                f"{request.url.host} passed it on to {following.url.host}, which you did not approve.",
            )
        for name in [name for name in following.headers if name not in _PLAIN_HEADERS]:
            del following.headers[name]
    return following


def _explained(error: Exception, host: str) -> SkillError:
    if isinstance(error, httpx.TimeoutException):
        return SkillError("network_timeout", f"{host} was silent for {network.SILENCE:.0f} seconds.")
    return SkillError("network", f"The request to {host} failed: {str(error) or 'the connection was cut'}.")
