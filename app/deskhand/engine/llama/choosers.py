"""How the next token is chosen: freely, or under a JSON Schema."""

import json
from typing import Protocol

import numpy as np
from llguidance import LLMatcher, LLTokenizer

from deskhand.engine.interface import EngineError
from deskhand.engine.llama.context import Floats
from deskhand.engine.llama.weights import Weights
from deskhand.sdk import Json

_LAYOUT = {
    "whitespace_flexible": False,
    "item_separator": ", ",
    "key_separator": ": ",
    "lenient": True,
    "coerce_one_of": True,
}
_MIN_P = 0.1
"""A token is never sampled if the likeliest is more than ten times as likely."""


class Chooser(Protocol):
    finished: bool

    def forced(self) -> list[int]:
        """Take the tokens that leave no choice."""

    def expected(self) -> bytes:
        """Text that must come next, though it could be tokenized in several ways."""

    def allowed(self, draft: list[int]) -> list[int]:
        """As much of the draft as could come next."""

    def choose(self, logits: Floats) -> int:
        """Take the next token."""


class Free:
    def __init__(self, weights: Weights, temperature: float) -> None:
        self.finished = False
        self._weights = weights
        self._temperature = temperature
        self._random = np.random.default_rng()

    def forced(self) -> list[int]:
        return []

    def expected(self) -> bytes:
        return b""

    def allowed(self, draft: list[int]) -> list[int]:
        return draft

    def choose(self, logits: Floats) -> int:
        token = int(logits.argmax())
        if self._temperature > 0:
            likely = np.flatnonzero(logits >= logits[token] + np.log(_MIN_P))
            noise = self._random.gumbel(size=len(likely))
            token = int(likely[(logits[likely] / self._temperature + noise).argmax()])
        self.finished = self._weights.ends_turn(token)
        return token


class Constrained:
    def __init__(self, tokenizer: LLTokenizer, schema: Json, opening: str) -> None:
        self.finished = False
        start = f"{json.dumps(opening)} " if opening else ""
        grammar = f"start: {start}%json {json.dumps(schema | {'x-guidance': _LAYOUT}, default=str)}"
        self._matcher = LLMatcher(tokenizer, grammar, log_level=0)
        self._tokenizer = tokenizer
        self._in_number = False
        self._take([])

    def forced(self) -> list[int]:
        return [] if self.finished else self._take(self._matcher.compute_ff_tokens())

    def expected(self) -> bytes:
        return self._matcher.compute_ff_bytes()

    def allowed(self, draft: list[int]) -> list[int]:
        return draft[: self._matcher.validate_tokens(draft)]

    def choose(self, logits: Floats) -> int:
        token = int(logits.argmax())
        if not self._matcher.validate_tokens([token]):
            permitted = np.frombuffer(self._matcher.compute_logit_bias(), np.uint8)
            options = np.flatnonzero(permitted[: len(logits)])
            ranked = options[np.argsort(-logits[options])].tolist()
            # A model that meant to end its number must not be left to lengthen it: 2021 is not 20210.
            endings = (option for option in ranked if not self._is_digits(option))
            token = next(endings, ranked[0]) if self._in_number else ranked[0]
        return self._take([token])[0]

    def _is_digits(self, token: int) -> bool:
        return self._tokenizer.decode_bytes([token]).strip().isdigit()

    def _take(self, tokens: list[int]) -> list[int]:
        if not self._matcher.consume_tokens(tokens) or self._matcher.is_error():
            reason = self._matcher.get_error().splitlines()[0]
            raise EngineError("invalid_schema", f"No value can be written for this schema: {reason}")
        self.finished = self._matcher.is_stopped()
        if tokens:
            self._in_number = self._is_digits(tokens[-1])
        return tokens
