"""Models that say what a test tells them to, and record what they were asked."""

import zlib
from dataclasses import dataclass

import numpy as np

from deskhand.calls import Cancelled
from deskhand.engine.interface import Completion, EngineError, ModelState
from deskhand.sdk.terms import terms

_WIDTH = 384


@dataclass(frozen=True)
class Prompt:
    method: str
    turns: list
    schema: dict | None = None

    @property
    def text(self):
        return "\n".join(turn["content"] for turn in self.turns)


def _vectors(texts):
    """Texts that share words are alike."""
    vectors = np.full((len(texts), _WIDTH), 1e-3, np.float32)
    for row, text in zip(vectors, texts, strict=True):
        for term in terms(text):
            row[zlib.crc32(term.encode()) % _WIDTH] += 1
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _overlap(one, other):
    return float(len(set(terms(one)) & set(terms(other))))


class ScriptedModel:
    """`replies` answer `generate`, and `values` answer `fill`, in order.

    Either may instead be a function of the `Prompt`. An exception among them is raised.
    """

    key = "scripted"
    context_tokens = 4096

    def __init__(self, replies=(), values=()):
        self.replies = replies if callable(replies) else list(replies)
        self.values = values if callable(values) else list(values)
        self.thresholds = {}
        self.prompts = []
        self.prepared = []

    def count_tokens(self, texts):
        return [len(text.encode()) // 4 + 1 for text in texts]

    def generate(self, turns, *, max_tokens, temperature=0.0, conversation=False, on_text=None, cancel=None):
        if not max_tokens:
            return Completion("", finished=False)
        reply = self._next(self.replies, Prompt("generate", list(turns)), cancel)
        completion = reply if isinstance(reply, Completion) else Completion(reply, finished=True)
        for start in range(0, len(completion.text) if on_text else 0, 4):
            on_text(completion.text[start : start + 4])
        return completion

    def prepare(self, prefix, *, cancel=None):
        self.prepared.append(list(prefix))

    def fill(self, prefix, request, schema, *, history=(), cancel=None, **options):
        turns = [*prefix, *history, {"role": "user", "content": request}]
        return self._next(self.values, Prompt("fill", turns, schema), cancel)

    def hidden_states(self, prefix, requests, lead, *, cancel=None):
        self._record(
            Prompt("hidden_states", [{"role": "user", "content": text} for text in requests]), cancel
        )
        return _vectors(requests)

    def score(self, prefix, request, lead, options, *, cache=True, cancel=None):
        self._record(Prompt("score", [*prefix, {"role": "user", "content": request}]), cancel)
        return [-1 / (1 + _overlap(request, option)) for option in options]

    def _record(self, prompt, cancel):
        if cancel and cancel.is_set():
            raise Cancelled
        self.prompts.append(prompt)

    def _next(self, script, prompt, cancel):
        self._record(prompt, cancel)
        assert script, f"The script has no answer left for: {prompt.text[-300:]}"
        answer = script(prompt) if callable(script) else script.pop(0)
        if isinstance(answer, Exception):
            raise answer
        return answer


class ScriptedEncoder:
    key = "scripted"

    def __init__(self):
        self.embedded = []

    def embed(self, texts, *, english=False, cancel=None):
        if cancel and cancel.is_set():
            raise Cancelled
        self.embedded += texts
        return _vectors(texts)

    def rerank(self, query, passages):
        return [3 * _overlap(query, passage) - 6 for passage in passages]

    def extract(self, question, passage):
        return None


class ScriptedModels:
    """Set `state` to an unusable one to be without a chat model."""

    remote_host = None

    def __init__(self, replies=(), values=()):
        self.model = ScriptedModel(replies, values)
        self.prompts = self.model.prompts
        self.encoder = ScriptedEncoder()
        self.state = self.encoder_state = ModelState("ready", "Scripted")

    @property
    def llm(self):
        if not self.state.usable:
            raise EngineError("no_model", self.state.detail)
        return self.model

    writer = llm

    def start(self):
        """Nothing needs loading."""

    def subscribe(self, callback):
        """Nothing changes by itself."""


def script(core, replies=(), values=()):
    """Give `core` scripted models. Call it before any part that uses models has been touched."""
    vars(core)["models"] = models = ScriptedModels(replies, values)
    return models
