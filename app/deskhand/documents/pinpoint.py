"""The very words that answer a question, where the reading model is sure of them."""

import math
import re

from deskhand.engine.interface import Encoder, Extract
from deskhand.sdk import Json
from deskhand.sdk.language import language_of
from deskhand.sdk.prose.keywords import is_english, keywords
from deskhand.sdk.prose.sentences import flat, grouped

_SURE_MARGIN = 2.0
_WIDEST_MARGIN = 15.0
"""The reader is seldom surer, so a passage that would need more to win is not read."""

_OUTRANKED_LOGITS = 9.0


def pinpoint(question: str, passages: list[Json], encoder: Encoder) -> Json:
    """Either `pinpointed`, or whether it is `doubted` that the passages answer at all.

    The first is a passage's entry with the `answer`, and with the sentence that holds it as its `text`.
    """
    if language_of(question) != "en" or not (best := _best(question, passages, encoder)):
        return {}
    passage, (start, end, margin) = best
    text = passage["text"]
    answer = flat(text[start:end])
    # Words of the question itself, as in "Is it refundable?", could be read as a yes.
    if margin < _SURE_MARGIN or not set(keywords(answer)) - set(keywords(question)):
        return {"doubted": margin < -_SURE_MARGIN}
    held = [span for span in grouped(text, 1) if span[0] < end and start < span[1]]
    return {"pinpointed": passage | {"text": text[held[0][0] : held[-1][1]], "answer": answer}}


def _best(question: str, passages: list[Json], encoder: Encoder) -> tuple[Json, Extract] | None:
    """The reranker knows which passage is on the subject, and the reader which one answers."""
    if not passages or not is_english(passages[0]["text"]):  # It knows prose, and no tables or forms.
        return None
    best, score = None, -math.inf
    leading = max((p["relevance"] for p in passages if p["relevance"] is not None), default=-math.inf)
    for passage in passages:
        if not is_english(passage["text"]):
            continue
        if (relevance := passage["relevance"]) is None:
            [relevance] = encoder.rerank(question, [flat(passage["text"])])
        if relevance < max(score - _WIDEST_MARGIN, leading - _OUTRANKED_LOGITS):
            continue
        # Each character keeps its place, so that the extract is a slice of the page.
        if not (extract := encoder.extract(question, re.sub(r"\s", " ", passage["text"]))):
            return None
        if relevance + extract.margin > score:
            best, score = (passage, extract), relevance + extract.margin
    return best
