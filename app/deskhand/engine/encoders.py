"""The worker that embeds and reranks."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deskhand.engine.catalogue import physical_cores
from deskhand.engine.serving import Job, serve

_BATCH = 8
"""Small enough that Stop is heard within a second."""


class Encoders:
    def __init__(self, job: Job, embedders: list[Path], reranker: Path) -> None:
        import sentence_transformers
        import torch

        torch.set_num_threads(physical_cores())
        self._job = job
        self._library = sentence_transformers
        self._reranker_path = reranker
        # Weights that are stored in 16 bits run far slower that way on most CPUs.
        self._multilingual, self._english = (
            sentence_transformers.SentenceTransformer(str(path), model_kwargs={"dtype": torch.float32})
            for path in embedders
        )

    @cached_property
    def _reranker(self) -> Any:
        return self._library.CrossEncoder(str(self._reranker_path), activation_fn=lambda logits: logits)

    def embed(self, texts: list[str], english: bool) -> NDArray[np.float32]:
        embedder = self._english if english else self._multilingual
        vectors = [np.empty((0, embedder.get_embedding_dimension()), np.float32)]
        for start in range(0, len(texts), _BATCH):
            self._job.raise_if_cancelled()
            batch = [_encodable(text) for text in texts[start : start + _BATCH]]
            vectors.append(embedder.encode(batch, normalize_embeddings=True))
        return np.concatenate(vectors)

    def rerank(self, query: str, passages: list[str]) -> list[float]:
        pairs = [(_encodable(query), _encodable(passage)) for passage in passages]
        return list(self._reranker.predict(pairs, batch_size=_BATCH).tolist())


def _encodable(text: str) -> str:
    """The tokenizer refuses the lone surrogates that stand for undecodable bytes in file names."""
    return text.encode(errors="replace").decode()


if __name__ == "__main__":
    serve(Encoders)
