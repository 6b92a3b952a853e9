"""The passages that best answer a question."""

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
    english = [passage for passage in found if language_of(passage["text"]) != "zh"]
    if encoder and english and language_of(question) == "en":
        logits = encoder.rerank(question, [flat(passage["text"]) for passage in english])
        for passage, logit in zip(english, logits, strict=True):
            passage["relevance"] = logit
        found.sort(key=lambda passage: -passage["relevance"] if passage["relevance"] is not None else 0)
    return found
