"""`ctx.http`: requests that the host checks, makes and logs."""

import json
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from deskhand.sdk.context import Context
from deskhand.sdk.errors import SkillError


@dataclass(frozen=True)
class Response:
    status: int
    reason: str
    headers: dict[str, str]
    """With names in lower case."""

    url: str
    """The address that answered, after redirects."""

    path: Path
    """The body, as a file in the scratch folder."""

    def _header(self, name: str) -> Message:
        message = Message()
        message[name] = self.headers.get(name, "")
        return message

    @property
    def media_type(self) -> str:
        return self._header("content-type").get_content_type()

    @property
    def filename(self) -> str:
        """The name that the server suggests, without any folder; it may be empty."""
        name = self._header("content-disposition").get_filename() or unquote(urlsplit(self.url).path)
        return PurePosixPath(name.replace("\\", "/")).name

    @property
    def content(self) -> bytes:
        return self.path.read_bytes()

    @property
    def text(self) -> str:
        """As a browser reads it, except that UTF-8 under another label is not garbled."""
        from w3lib.encoding import html_to_unicode

        body = self.content
        with suppress(UnicodeDecodeError):
            if not body.isascii():
                return body.decode("utf-8-sig")
        return html_to_unicode(self.headers.get("content-type"), body)[1]

    def json(self) -> Any:
        try:
            return json.loads(self.text)
        except ValueError as error:
            raise SkillError(
                "bad_response", f"{urlsplit(self.url).hostname} did not answer in JSON."
            ) from error

    def raise_for_status(self) -> "Response":
        host = urlsplit(self.url).hostname
        if self.status == 429:
            raise SkillError("rate_limited", f"{host} is limiting requests (429). Try again later.")
        if self.status >= 300:
            raise SkillError("http_error", f"{host} answered {self.status} {self.reason}".strip() + ".")
        return self


class Http:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx

    def request(self, method: str, url: str, **options: Any) -> Response:
        """Options: `params`, `headers`, `json` or `body` (text), and `secret`.

        A secret is named, never seen. The host sends it as a bearer token, or else in the header
        `secret_header` or the query parameter `secret_param`. One that the manifest declares for the
        host is sent without being named. The user confirms every method but GET.
        """
        reply = self._ctx.request("http", method=method, url=url, **options)
        return Response(**reply | {"path": Path(reply["path"])})

    def get(self, url: str, **options: Any) -> Response:
        return self.request("GET", url, **options)

    def download(self, url: str, **options: Any) -> Response:
        """A GET that may be large and slow, and whose progress the user sees."""
        return self.get(url, download=True, **options)
