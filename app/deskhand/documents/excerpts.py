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
_EXCERPT_WORDS = 20
"""Shorter lines stay together, since a label or a heading means little alone."""

_CONTEXT_WORDS = 85
_WHOLE_WORDS = 160
"""So little text is given whole, since ranking could only lose some of it."""

_SURE_LOGIT = -4.0


class Bar(NamedTuple):
    """Documents bear on a question if they pass any one of these."""

    logit: float
    cosine: float
    coverage: float


# The more passages there are, the better the best of them matches by chance. Pairs of Chinese characters
# straddle words, so fewer of them ever match; a translation's cosine is lower than a paraphrase's.
_BARS = {
    ("en", "long"): Bar(-5.0, 0.75, 0.7),
    ("en", "short"): Bar(-8.0, 0.70, 0.45),
    ("zh", "long"): Bar(0, 0.76, 0.3),
    ("zh", "short"): Bar(0, 0.71, 0.25),
    ("mixed", "long"): Bar(0, 0.71, 0.45),
    ("mixed", "short"): Bar(0, 0.68, 0.45),
}
_NEAR_COSINE = 0.65


def excerpts(question: str, passages: list[Json], encoder: Encoder | None) -> Json:
    """`excerpts`, best first, if the documents bear on the question; else the `closest` one, if any is close.

    Each is its passage's entry with a shorter `text`, and an `order` to read them in.
    """
    best = passages[:_PASSAGES]
    found = [
        passage | {"text": passage["text"][start:end], "order": [rank, start]}
        for rank, passage in enumerate(best)
        for start, end in packed(passage["text"], list(grouped(passage["text"], 1)), _EXCERPT_WORDS)
    ]
    if not found or not subject(question):
        return {"excerpts": _within_budget(found), "closest": None}
    texts = [flat(excerpt["text"]) for excerpt in found]
    scores, logit, cosine = _shared_wording(question, found), -math.inf, 0.0
    if encoder and all(passage["relevance"] is not None for passage in best):
        logits = encoder.rerank(question, texts)
        logit = max(*logits, best[0]["relevance"])
        scores = [
            own + 0.7 * e["relevance"] + 2 * score
            for own, e, score in zip(logits, found, scores, strict=True)
        ]
        scores = [score / 10 for score in scores]
    if encoder and logit < _SURE_LOGIT:
        asked, *vectors = encoder.embed([question, *texts])
        cosines = [float(vector @ asked) for vector in vectors]
        cosine = max(*cosines, *(passage["similarity"] or 0 for passage in best))
        scores = [score + 3 * own for score, own in zip(scores, cosines, strict=True)]
    ranked = [excerpt for _, excerpt in sorted(zip(scores, found, strict=True), key=lambda pair: -pair[0])]

    language = language_of(question) or "en"
    mixed = language != (language_of(ranked[0]["text"]) or language)
    bar = _BARS["mixed" if mixed else language, "short" if len(passages) < CANDIDATES else "long"]
    coverage = max(passage["coverage"] for passage in best)
    if logit > bar.logit or cosine > bar.cosine or coverage > bar.coverage:
        return {"excerpts": _within_budget(ranked), "closest": None}
    return {"excerpts": [], "closest": ranked[0] if cosine > _NEAR_COSINE else None}


def _within_budget(ranked: list[Json]) -> list[Json]:
    totals = list(accumulate(length_of(excerpt["text"]) for excerpt in ranked))
    if not totals or totals[-1] <= _WHOLE_WORDS:
        return ranked
    return ranked[: max(1, sum(total <= _CONTEXT_WORDS for total in totals))]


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
