"""Fetching a model's files from the hub: resumed after any interruption, and checked by digest."""

import hashlib
import os
import re
import shutil
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import httpx

from deskhand.calls import Cancelled
from deskhand.engine.catalogue import Entry
from deskhand.engine.gateway import Gateway
from deskhand.engine.interface import EngineError, OnProgress

_HUB = "https://huggingface.co"
_REFUSALS = (401, 403, 404, 410, 451)
_SILENCE_SECONDS = 60
_CHUNK = 2**18


class Refused(EngineError):
    """The hub will not serve this model, so trying again is no use."""


@dataclass(frozen=True)
class _Remote:
    address: str
    size: int
    digest: str
    """SHA-256 for a large file; for a small one, git's SHA-1."""

    def matches(self, path: Path) -> bool:
        digest = hashlib.sha256() if len(self.digest) == 64 else hashlib.sha1(b"blob %d\0" % self.size)
        with path.open("rb") as file:
            return hashlib.file_digest(file, lambda: digest).hexdigest() == self.digest


def fetch(entry: Entry, gateway: Gateway, progress: OnProgress, cancel: threading.Event) -> None:
    """Bring all of the entry's files into its staging folder."""
    hub = os.environ.get("HF_ENDPOINT") or _HUB
    try:
        with gateway.client("models", hub, _SILENCE_SECONDS) as client:
            client.headers["Accept-Encoding"] = "identity"
            remotes = {entry.staging / name: _describe(client, entry, name) for name in entry.files}
            total = sum(remote.size for remote in remotes.values())
            _require_space(entry, total)
            done = 0
            for target, remote in remotes.items():
                for received in _download(client, remote, target):
                    if cancel.is_set():
                        raise Cancelled
                    progress(f"Downloading {entry.title}", done + received, total)
                if not remote.matches(target):
                    target.unlink()
                    raise EngineError(
                        "download_corrupt",
                        f"{target.name} of {entry.title} arrived damaged. Download it again.",
                    )
                done += remote.size
    except httpx.HTTPError as error:
        reason = str(error).partition("\n")[0] or "no answer"
        raise EngineError(
            "download_failed",
            f"The download of {entry.title} stopped: {reason}. Try again, and it goes on from there.",
        ) from error


def _describe(client: httpx.Client, entry: Entry, name: str) -> _Remote:
    address = f"{entry.repository}/resolve/main/{name}"
    response = client.head(address)
    if response.status_code in _REFUSALS:
        raise Refused("model_refused", f"The model hub refused {entry.title} (HTTP {response.status_code}).")
    response.raise_for_status()
    # The hub names the digest as it redirects; the ETag of its content network is something else.
    linked = (step.headers.get("x-linked-etag") for step in (*response.history, response))
    digest = re.search(
        "[0-9a-f]{64}|[0-9a-f]{40}", next(filter(None, linked), response.headers.get("etag", ""))
    )
    if not digest or "content-length" not in response.headers:
        raise EngineError("download_failed", f"The model hub gave no checksum for {name} of {entry.title}.")
    return _Remote(address, int(response.headers["content-length"]), digest[0])


def _require_space(entry: Entry, total: int) -> None:
    entry.staging.mkdir(parents=True, exist_ok=True)
    held = sum(path.stat().st_size for path in entry.staging.rglob("*"))
    # Conversion writes the weights once more, and then a third of them.
    needed = total * (2.4 if entry.pre_tokenizer else 1) - held
    if needed > (free := shutil.disk_usage(entry.staging).free):
        raise EngineError(
            "disk_full",
            f"{entry.title} needs {needed / 1e9:.1f} GB of free disk space; there is {free / 1e9:.1f} GB.",
        )


def _download(client: httpx.Client, remote: _Remote, target: Path) -> Iterator[int]:
    """Complete `target`, yielding its size as it grows."""
    target.parent.mkdir(parents=True, exist_ok=True)
    held = target.stat().st_size if target.exists() else 0
    if held >= remote.size:
        return
    with client.stream(
        "GET", remote.address, headers={"Range": f"bytes={held}-"} if held else {}
    ) as response:
        response.raise_for_status()
        with target.open("ab" if response.status_code == httpx.codes.PARTIAL_CONTENT else "wb") as file:
            for chunk in response.iter_bytes(_CHUNK):
                file.write(chunk)
                yield file.tell()
