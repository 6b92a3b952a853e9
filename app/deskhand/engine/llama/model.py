"""The worker that runs the chat model. Its methods are those of `interface.LanguageModel`."""

import codecs
import json
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np

from deskhand.engine.interface import Completion, EngineError, Turn
from deskhand.engine.llama.choosers import Constrained, Free
from deskhand.engine.llama.context import Context, Floats
from deskhand.engine.llama.decoding import Copier, write
from deskhand.engine.llama.states import States
from deskhand.engine.llama.template import SEAM
from deskhand.engine.llama.weights import Weights
from deskhand.engine.serving import Job, serve
from deskhand.sdk import Json

_CONTEXT_TOKENS = 4096
_BRANCHES = 16
_PROSE_MATCH_BYTES = 14
"""Prose repeats short phrases by chance, and a wrong guess costs time."""


class Model:
    def __init__(self, job: Job, path: Path, key: str, states: Path) -> None:
        self._job = job
        self._weights = Weights(path)
        self._template = self._weights.chat_template()
        self._states = States(states, key)
        self._work = Context(self._weights, self.context_tokens(), job.cancel, _BRANCHES)

    @cached_property
    def _chat(self) -> Context:
        return Context(self._weights, self.context_tokens(), self._job.cancel)

    def context_tokens(self) -> int:
        return min(_CONTEXT_TOKENS, self._weights.trained_context)

    def count_tokens(self, texts: list[str]) -> list[int]:
        return [len(self._weights.tokenize(text)) for text in texts]

    def generate(
        self, turns: Sequence[Turn], max_tokens: int, temperature: float, conversation: bool
    ) -> Completion:
        context = self._chat if conversation else self._work
        if conversation and not context.tokens and turns[0]["role"] == "system":
            self._begin_with(turns[:1], context)
        if not max_tokens:
            context.read(context.resume(self._tokens(self._template.head(turns))))
            return Completion("", finished=False)
        chooser = Free(self._weights, temperature)
        copier = Copier([turns[-1]["content"]], _PROSE_MATCH_BYTES)
        prompt = self._tokens(self._template.render(turns))
        text = ""
        decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")
        for piece in write(self._weights, context, prompt, chooser, copier, max_tokens):
            if characters := decoder.decode(piece):
                text += characters
                self._job.stream(characters)
        return Completion(text, chooser.finished)

    def prepare(self, prefix: Sequence[Turn]) -> None:
        if not self._states.touch(self._tokens(self._template.head(prefix))):
            self._begin_with(prefix, self._work)

    def fill(
        self,
        prefix: Sequence[Turn],
        request: str,
        schema: Json,
        lead: str,
        cache: bool,
        max_tokens: int,
        history: Sequence[Turn] = (),
    ) -> Any:
        # A space that ends the lead shares a token with the start of the value.
        chooser = Constrained(self._weights.tokenizer, schema, opening=lead[len(lead.rstrip()) :])
        if cache:
            self._begin_with(prefix, self._work)
        answers = [turn["content"] for turn in (*history, *prefix) if turn["role"] == "assistant"]
        copier = Copier([f'{request}"}}', *answers], shortest_match=2)
        prompt = self._prompt([*prefix, *history], request, lead.rstrip())
        text = b"".join(write(self._weights, self._work, prompt, chooser, copier, max_tokens))
        if not chooser.finished:
            raise EngineError(
                "unfinished", f"The model did not finish its answer within {max_tokens} tokens."
            )
        return json.loads(text)

    def hidden_states(self, prefix: Sequence[Turn], requests: list[str], lead: str) -> Floats:
        if not requests:
            return np.empty((0, self._weights.width), np.float32)
        shared = self._begin_with(prefix, self._work)
        # Each ending is tokenized apart from the head, so that a state does not depend on its neighbours.
        head = len(self._template.head(prefix))
        prompts = [self._template.render([*prefix, Turn(role="user", content=text)]) for text in requests]
        self._work.rewind(shared)
        return self._work.hidden_states([self._tokens(prompt[head:] + lead) for prompt in prompts])

    def score(
        self, prefix: Sequence[Turn], request: str, lead: str, options: list[str], cache: bool
    ) -> list[float]:
        if cache:
            self._begin_with(prefix, self._work)
        # An option is tokenized with the lead, since the two may share a token.
        opening = self._prompt(prefix, request, "")
        answers = [self._weights.tokenize(lead + option) for option in options]
        agreed = zip(self._weights.tokenize(lead), *(answer[:-1] for answer in answers), strict=False)
        shared = sum(1 for _ in takewhile(lambda tokens: len(set(tokens)) == 1, agreed))
        [first] = self._work.read(self._work.resume(opening + answers[0][:shared]))
        endings = [answer[shared:] for answer in answers]
        scores = _log_probabilities(first)[[ending[0] for ending in endings]].tolist()
        following = [(index, token) for index, ending in enumerate(endings) for token in ending[1:]]
        along = self._work.logits_along([ending[:-1] for ending in endings if ending[1:]])
        for (index, token), logits in zip(following, along, strict=True):
            scores[index] += float(_log_probabilities(logits)[token])
        return list(scores)

    def _begin_with(self, prefix: Sequence[Turn], context: Context) -> int:
        """Have the context begin with the prefix, whose length this gives, and have that on disk."""
        tokens = self._tokens(self._template.head(prefix))
        held = context.reusable(tokens) == len(tokens)
        if not (self._states.touch(tokens) if held else self._states.restore(context, tokens)):
            context.read(context.resume(tokens))
            self._states.save(context)
        return len(tokens)

    def _prompt(self, prefix: Sequence[Turn], request: str, lead: str) -> list[int]:
        return self._tokens(self._template.render([*prefix, Turn(role="user", content=request)]) + lead)

    def _tokens(self, prompt: str) -> list[int]:
        return [token for part in prompt.split(SEAM) for token in self._weights.tokenize(part, special=True)]


def _log_probabilities(logits: Floats) -> Floats:
    shifted: Floats = logits - logits.max()
    shifted -= np.log(np.exp(shifted).sum())
    return shifted


if __name__ == "__main__":
    serve(Model)
