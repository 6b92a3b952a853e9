"""From how well a description matches to the odds that it is meant, with the model's say in close calls.

The constants are logistic fits, which depend on the embedders and not on the chat model.
"""

import math
import re
from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from deskhand.registry.manifest import Manifest
from deskhand.routing.caches import Floats
from deskhand.routing.learning import sigmoid, softmax
from deskhand.sdk.numbers import to_digits

_LEADERS = 5
_SHARPNESS = 16.0
_MISSING_NUMBER = 0.2
_RIVAL = 0.1
_MOST_RIVALS = 3
_SURE_RIVAL = 0.45
"""Past this score, the head has recognised the request: "remind me about the meeting" books no room."""

_UNSURE = 1.3
"""Log-odds nearer to even than this are worth a model call."""

_NUMBER = re.compile(r"\d[\d,.]*")


class Opinion(Protocol):
    """The model's say on one request."""

    def preferences(self, rivals: Sequence[Manifest]) -> list[float]:
        """What it adds to the logit of each."""

    def evidence(self, manifest: Manifest) -> float:
        """What it adds to the log-odds that a skill fits at all."""


def _crowd(count: int) -> float:
    """The more descriptions there are, the better the best of them matches by chance."""
    return 0.5 * math.log(max(count / 20, 1))


def tool_odds(match: float, tools: int) -> float:
    """The log-odds that the best of some tools fits, when nothing else is on offer."""
    return 7 * (match - 0.7) + (3.2 - _crowd(tools) if tools > 1 else 0)


def with_examples(match: float, own: float, skill: float) -> float:
    """The match of a described skill that the head knows too, from its `own` score and the best rival's."""
    return 0.7 * match + 1.6 * own - 0.2 * skill + 0.03


def newcomer_odds(match: float, newcomers: int, skill: float, familiarity: float) -> float:
    """The log-odds that the best of the described skills is meant, and no route that the head knows.

    `skill` is the head's best score for a skill. Its score for `unsupported` is no rival: that is what
    requests for a newcomer look like.
    """
    rivalry = 2.2 * skill + 20 * max(skill - _SURE_RIVAL, 0)
    return 11 * match - rivalry - 23 * (familiarity - 0.8) - 6.6 - _crowd(newcomers)


def _missing_numbers(request: str, manifest: Manifest) -> int:
    schemas = [manifest.properties.get(name, {}) for name in manifest.required]
    items = [s["items"] if isinstance(s.get("items"), dict) else s for s in schemas]
    needed = sum(schema.get("type") in ("integer", "number") for schema in items)
    return min(max(needed - len(_NUMBER.findall(to_digits(request))), 0), 2)


def shares(
    request: str,
    manifests: Sequence[Manifest],
    match: Floats,
    odds: Callable[[float], float],
    opinion: Opinion | None,
) -> dict[str, float]:
    """The probability of each of the leading manifests. What is left is that of none of them."""
    rows = np.argsort(-match, kind="stable")[: 2 * _LEADERS]
    leaders = [manifests[row] for row in rows]
    fit = match[rows] - _MISSING_NUMBER * np.array(
        [_missing_numbers(request, m) for m in leaders], np.float32
    )
    logits, chance = (_SHARPNESS * fit).astype(np.float32), odds(float(fit.max()))
    if opinion and chance > -_UNSURE:
        among = softmax(logits)
        close = [row for row in np.argsort(-among)[:_MOST_RIVALS] if among[row] >= _RIVAL * among.max()]
        if len(close) > 1:
            preferences = np.array(opinion.preferences([leaders[row] for row in close]))
            logits[close] += preferences - preferences.mean()
        if chance < _UNSURE:
            chance += opinion.evidence(leaders[logits.argmax()])
    # A list of tools may hold a name twice.
    found: dict[str, float] = {}
    for manifest, share in zip(leaders, softmax(logits).tolist(), strict=True):
        found[manifest.name] = found.get(manifest.name, 0) + sigmoid(chance) * share
    return found
