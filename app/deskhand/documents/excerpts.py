"""The few sentences worth giving the model, or none if the documents do not bear on the question."""

import math
from collections import Counter
from itertools import accumulate
from typing import NamedTuple

from deskhand.documents.search import CANDIDATES, subject
from deskhand.engine.interface import Encoder
from deskhand.sdk import Json
from deskhand.sdk.language import language_of
from deskhand.sdk.prose.keywords import keywords
from deskhand.sdk.prose.sentences import flat, grouped, length_of, packed

_PASSAGES = 3
_OUTRANKED_LOGITS = 3.0
_EXCERPT_WORDS = 20
"""Shorter lines stay together, since a label or a heading means little alone."""

_CONTEXT_WORDS = 85
_RIVAL = 0.6
"""An excerpt that scores this much below the best seldom holds the answer, and costs as much to read."""

_WEAK_LOGIT = -4.0
"""Below this, the embedder is asked too."""


class Bar(NamedTuple):
    """How well documents match a question. It is enough to pass in any one respect."""

    logit: float
    cosine: float
    coverage: float

    def passes(self, bar: "Bar") -> bool:
        return any(own > least for own, least in zip(self, bar, strict=True))


# The more passages there are, the better the best of them matches by chance. Pairs of Chinese characters
# straddle words, so fewer of them ever match; a translation's cosine is lower than a paraphrase's.
_BARS = {
    ("en", "long"): Bar(-2.8, 0.75, 0.7),
    ("en", "short"): Bar(-8.0, 0.70, 0.45),
    ("zh", "long"): Bar(0, 0.8, 0.3),
    ("zh", "short"): Bar(0, 0.71, 0.25),
    ("mixed", "long"): Bar(0, 0.71, 0.45),
    ("mixed", "short"): Bar(0, 0.65, 0.45),
}
_SURE = Bar(0.0, 0.8, 0.7)
_NEAR_COSINE = 0.68


def excerpts(question: str, passages: list[Json], encoder: Encoder | None) -> Json:
    """`excerpts`, best first, if the documents bear on the question; else the `closest` one, if any is close.

    Each is its passage's entry with a shorter `text`, and an `order` to read them in. `sure` tells whether
    the excerpts fit the question well enough to stand as its answer by themselves.
    """
    best = [passage for passage in passages[:_PASSAGES] if not _outranked(passage, passages[0])]
    found: list[Json] = [
        passage | {"text": passage["text"][start:end], "order": [rank, start], "score": 0}
        for rank, passage in enumerate(best)
        for start, end in packed(passage["text"], list(grouped(passage["text"], 1)), _EXCERPT_WORDS)
    ]
    if not found or not subject(question):
        return {"excerpts": _within_budget(found), "closest": None, "sure": True}
    logit, cosine = _score(question, found, encoder)
    ranked = sorted(found, key=lambda excerpt: -excerpt["score"])

    language = language_of(question) or "en"
    mixed = language != (language_of(ranked[0]["text"]) or language)
    bar = _BARS["mixed" if mixed else language, "short" if len(passages) < CANDIDATES else "long"]
    match = Bar(logit, cosine, max(passage["coverage"] for passage in passages[:_PASSAGES]))
    if not match.passes(bar):
        return {"excerpts": [], "closest": ranked[0] if cosine > _NEAR_COSINE else None, "sure": False}
    sure = match.passes(_SURE if logit > -math.inf else bar)
    return {"excerpts": _within_budget(ranked), "closest": None, "sure": sure}


def _outranked(passage: Json, best: Json) -> bool:
    logits = passage["relevance"], best["relevance"]
    return None not in logits and logits[0] < logits[1] - _OUTRANKED_LOGITS


def _score(question: str, found: list[Json], encoder: Encoder | None) -> tuple[float, float]:
    """Give each excerpt a `score`. Tells the best logit and the best cosine."""
    texts = [flat(excerpt["text"]) for excerpt in found]
    scores, logit, cosine = _shared_wording(question, found), -math.inf, 0.0
    if encoder and all(excerpt["relevance"] is not None for excerpt in found):
        logits = encoder.rerank(question, texts)
        logit = max(*logits, found[0]["relevance"])
        scores = [
            (own + 0.7 * excerpt["relevance"] + 2 * score) / 10
            for own, excerpt, score in zip(logits, found, scores, strict=True)
        ]
    if encoder and logit < _WEAK_LOGIT:
        asked, *vectors = encoder.embed([question, *texts])
        cosines = [float(vector @ asked) for vector in vectors]
        cosine = max(*cosines, *(excerpt["similarity"] or 0 for excerpt in found))
        scores = [score + 3 * own for score, own in zip(scores, cosines, strict=True)]
    for excerpt, score in zip(found, scores, strict=True):
        excerpt["score"] = score
    return logit, cosine


def _within_budget(ranked: list[Json]) -> list[Json]:
    rivals = [e for e in ranked if e["score"] >= ranked[0]["score"] - _RIVAL]
    totals = accumulate(length_of(excerpt["text"]) for excerpt in rivals)
    return rivals[: max(1, sum(total <= _CONTEXT_WORDS for total in totals))]


def _shared_wording(question: str, found: list[Json]) -> list[float]:
    """What few of the excerpts share with the question counts most. Chinese shares single characters too."""

    def parts(text: str) -> set[str]:
        words = keywords(flat(text))
        return {*words, *(letter for word in words if not word.isascii() for letter in word)}

    wanted = parts(question)
    shared = [parts(excerpt["text"]) & wanted for excerpt in found]
    counts = Counter(part for own in shared for part in own)
    weights = {part: math.log(1 + len(found) / count) * min(len(part), 2) for part, count in counts.items()}
    total = sum(weights.values()) or 1
    return [
        sum(weights[part] for part in own) / total + excerpt["coverage"] / 2 - excerpt["order"][0] / 100
        for own, excerpt in zip(shared, found, strict=True)
    ]
