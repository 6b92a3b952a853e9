"""The passages that best answer a question."""

import math
import threading
from collections import Counter
from dataclasses import dataclass

from deskhand import paths
from deskhand.documents.index import Index
from deskhand.engine.interface import Encoder
from deskhand.sdk import Json
from deskhand.sdk.language import language_of
from deskhand.sdk.prose.keywords import keywords
from deskhand.sdk.prose.sentences import flat

CANDIDATES = 10
_RERANK_AT_ONCE = 4
_PLAIN_LOGIT = 3.0
_EMBED_AT_ONCE = 256
"""How many passages a question may wait for, when keywords have found nothing good."""


_FRAMING = frozenset(keywords((paths.bundled("resources") / "question_framing.txt").read_text("utf-8")))
"""Words with which a question points at the documents, rather than at what is in them."""


def subject(question: str) -> set[str]:
    return set(keywords(question)) - _FRAMING


@dataclass(frozen=True)
class Shelf:
    """Some documents of one index."""

    index: Index
    names: dict[int, str]


def candidates(question: str, shelf: Shelf, encoder: Encoder | None) -> list[Json]:
    """Keyword and vector results, fused by rank. A short document is there whole."""
    index, documents, wanted = shelf.index, shelf.names.keys(), subject(question)
    cosines = index.by_meaning(question, encoder, documents, CANDIDATES) if encoder else {}
    fused: Counter[int] = Counter()
    for ranking in (index.by_keywords(wanted, documents, CANDIDATES), cosines):
        fused.update({at: 1000 // (rank + 3) for rank, at in enumerate(ranking)})
    fused.update(dict.fromkeys(index.openings(documents, CANDIDATES), 0))
    return [
        {
            "file": shelf.names[passage.document],
            "page": passage.page,
            "text": passage.text,
            "rank": rank,
            "coverage": len(wanted.intersection(keywords(passage.text))) / len(wanted) if wanted else 1,
            "similarity": cosines.get(at),
            "relevance": None,
        }
        for rank, (at, _) in enumerate(fused.most_common(CANDIDATES))
        if (passage := index.passage(at))
    ]


def search(
    question: str, shelves: list[Shelf], encoder: Encoder | None, cancel: threading.Event
) -> list[Json]:
    """Best first. `relevance` is the reranker's logit, `coverage` the share of the question's keywords."""

    if not subject(question):  # "What is this about?" is best answered by the opening.
        encoder = None

    def gather() -> list[Json]:
        return [found for shelf in shelves for found in candidates(question, shelf, encoder)]

    found = gather()
    if encoder and all(passage["coverage"] < 0.5 for passage in found):
        for shelf in shelves:
            shelf.index.embed_some(encoder, shelf.names.keys(), _EMBED_AT_ONCE, cancel)
        found = gather()
    found.sort(key=lambda passage: passage["rank"] / 20 - passage["coverage"])
    if encoder and language_of(question) == "en":
        _rerank(question, found, encoder)
    return found


def _rerank(question: str, found: list[Json], encoder: Encoder) -> None:
    """A few at a time, until one plainly answers."""
    english = [passage for passage in found if language_of(passage["text"]) != "zh"]
    for start in range(0, len(english), _RERANK_AT_ONCE):
        batch = english[start : start + _RERANK_AT_ONCE]
        logits = encoder.rerank(question, [flat(passage["text"]) for passage in batch])
        for passage, logit in zip(batch, logits, strict=True):
            passage["relevance"] = logit
        if max(logits) > _PLAIN_LOGIT:
            break

    def standing(passage: Json) -> float:
        # The reranker cannot judge Chinese, which therefore stands between its yes and its no.
        unjudged = -math.inf if passage in english else 0
        return unjudged if passage["relevance"] is None else float(passage["relevance"])

    found.sort(key=standing, reverse=True)
