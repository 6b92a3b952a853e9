"""The local models as the host sees them: each method is a call to a worker."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from deskhand import paths
from deskhand.engine.catalogue import Catalogue
from deskhand.engine.interface import Completion, EngineError, Extract, Turn
from deskhand.engine.worker import Worker
from deskhand.sdk import Json

if TYPE_CHECKING:
    from deskhand.engine.interface import Vectors

NO_ENCODER = "The search models are not downloaded yet. They come with any chat model: get one in Settings."

_FINGERPRINT_SAMPLES = 16
_FINGERPRINT_BYTES = 2**16
_TEXTS_AT_ONCE = 32
"""So that a request's query waits behind no more than this much background work."""


def _fingerprint(path: Path) -> str:
    """From samples spread through the file: hashing gigabytes would hold up every start."""
    size = path.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for sample in range(_FINGERPRINT_SAMPLES):
            file.seek(size * sample // _FINGERPRINT_SAMPLES)
            digest.update(file.read(_FINGERPRINT_BYTES))
    return digest.hexdigest()[:16]


class LocalModel:
    def __init__(
        self,
        path: Path,
        title: str,
        thresholds: dict[str, float],
        idle_seconds: float | None,
        on_change: Callable[[], None],
    ) -> None:
        self.key = _fingerprint(path)
        self.thresholds = thresholds
        self.worker = Worker(
            "deskhand.engine.llama.model",
            title,
            {"path": path, "key": self.key, "states": paths.cache() / "prompts"},
            idle_seconds,
            on_change,
        )

    @cached_property
    def context_tokens(self) -> int:
        return int(self.worker.call("context_tokens"))

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        return list(self.worker.call("count_tokens", texts=list(texts)))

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
        options = {"max_tokens": max_tokens, "temperature": temperature, "conversation": conversation}
        return cast(Completion, self.worker.call("generate", cancel, on_text, turns=turns, **options))

    def prepare(self, prefix: Sequence[Turn], *, cancel: threading.Event | None = None) -> None:
        self.worker.call("prepare", cancel, prefix=prefix)

    def fill(
        self,
        prefix: Sequence[Turn],
        request: str,
        schema: Json,
        *,
        history: Sequence[Turn] = (),
        lead: str = "",
        cache: bool = True,
        max_tokens: int = 512,
        cancel: threading.Event | None = None,
    ) -> Any:
        options: Json = {"history": history, "lead": lead, "cache": cache, "max_tokens": max_tokens}
        return self.worker.call("fill", cancel, prefix=prefix, request=request, schema=schema, **options)

    def hidden_states(
        self,
        prefix: Sequence[Turn],
        requests: Sequence[str],
        lead: str,
        *,
        cancel: threading.Event | None = None,
    ) -> "Vectors":
        states = self.worker.call("hidden_states", cancel, prefix=prefix, requests=list(requests), lead=lead)
        return cast("Vectors", states)

    def score(
        self,
        prefix: Sequence[Turn],
        request: str,
        lead: str,
        options: Sequence[str],
        *,
        cache: bool = True,
        cancel: threading.Event | None = None,
    ) -> list[float]:
        asked: Json = {"request": request, "lead": lead, "options": list(options), "cache": cache}
        return list(self.worker.call("score", cancel, prefix=prefix, **asked))


class LocalEncoder:
    def __init__(
        self, catalogue: Catalogue, idle_seconds: float | None, on_change: Callable[[], None]
    ) -> None:
        self.key = f"{catalogue.embedder.id}+{catalogue.english_embedder.id}"
        self._catalogue = catalogue
        embedders = {"embedders": [catalogue.embedder.path, catalogue.english_embedder.path]}
        self.worker = Worker(
            "deskhand.engine.encoders",
            "The embedding model",
            embedders | {"reranker": catalogue.reranker.path, "reader": catalogue.reader.path},
            idle_seconds,
            on_change,
        )

    @property
    def present(self) -> bool:
        return all(entry.present for entry in self._catalogue.encoders)

    def embed(
        self, texts: Sequence[str], *, english: bool = False, cancel: threading.Event | None = None
    ) -> "Vectors":
        import numpy as np

        # Texts of like length share a batch, so that little of it is padding.
        order = sorted(range(len(texts)), key=lambda index: len(texts[index]))
        ordered = [texts[index] for index in order]
        batches = [
            self._call("embed", cancel, texts=ordered[start : start + _TEXTS_AT_ONCE], english=english)
            for start in range(0, max(len(texts), 1), _TEXTS_AT_ONCE)
        ]
        return cast("Vectors", np.concatenate(batches)[np.argsort(order)])

    def rerank(self, query: str, passages: Sequence[str]) -> list[float]:
        return list(self._call("rerank", None, query=query, passages=list(passages))) if passages else []

    def extract(self, question: str, passage: str) -> Extract | None:
        if self._catalogue.reader.present:
            with suppress(EngineError):
                return cast(Extract, self._call("extract", None, question=question, passage=passage))
        return None

    def _call(self, method: str, cancel: threading.Event | None, **arguments: Any) -> Any:
        if not self.present:
            raise EngineError("no_model", NO_ENCODER)
        return self.worker.call(method, cancel, **arguments)
