"""Choosing a skill, or none. Retrieval settles the clear requests, and the model the close ones."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from deskhand.engine.interface import EngineError, Models
from deskhand.registry.manifest import Manifest
from deskhand.registry.registry import Registry
from deskhand.routing import decision, drafting, odds, wording
from deskhand.routing.descriptions import Descriptions
from deskhand.routing.embeddings import Embeddings
from deskhand.routing.index import CHAT, UNSUPPORTED, Index, built_in
from deskhand.routing.judge import Judge
from deskhand.routing.learning import softmax, stop_if
from deskhand.routing.probe import Probe
from deskhand.routing.query import Candidate, Choice, Query
from deskhand.routing.questions import about_document
from deskhand.store.corrections import Correction, Corrections
from deskhand.store.database import Database

_CLEAR = 0.9
_CAUTION = 1.5
"""Added to the logits of "no skill": real requests stray further from the examples than other examples do."""

_FOLLOW_UPS = ("@amend_request", "@pick_item")
_BARRED = -100
_LONGEST_REQUEST = 500


class _Asking:
    """The model's part in one choice. If it is missing or fails, retrieval's answer stands."""

    def __init__(self, allowed: bool) -> None:
        self.allowed = allowed
        self.seconds: float | None = None

    @contextmanager
    def attempt(self) -> Iterator[None]:
        start = time.perf_counter()
        with suppress(EngineError):
            yield
            self.seconds = (self.seconds or 0) + time.perf_counter() - start


@dataclass(frozen=True)
class _Opinion:
    models: Models
    request: str
    asking: _Asking
    cancel: threading.Event | None

    def preferences(self, rivals: Sequence[Manifest]) -> list[float]:
        with self.asking.attempt():
            return Judge(self.models.llm).preferences(self.request, rivals, self.cancel)
        return [0] * len(rivals)

    def evidence(self, manifest: Manifest) -> float:
        with self.asking.attempt():
            return Judge(self.models.llm).evidence(self.request, manifest, self.cancel)
        return 0


class Selector:
    def __init__(self, registry: Registry, models: Models, database: Database) -> None:
        self._registry = registry
        self._models = models
        self._corrections = Corrections(database)
        self._building = threading.Lock()
        self._built: tuple[object, Index] | None = None
        self._tools: tuple[object, Descriptions] | None = None
        self._probed: tuple[Index, Probe] | None = None

    def choose(
        self,
        query: Query,
        cancel: threading.Event | None = None,
        tools: list[Manifest] | None = None,
        *,
        quick: bool = False,
    ) -> Choice:
        """`tools` replaces the installed skills. A `quick` choice never asks the chat model, nor ties."""
        start = time.perf_counter()
        asking = _Asking(not quick and self._models.state.usable)
        if tools is not None:
            shares = self._among_tools(query, tools, asking, cancel)
            choice = decision.decide(shares, {tool.name for tool in tools}, ties=False)
        else:
            index, enabled = self._index(cancel), self._registry.enabled()
            corrected = index.corrected.get(replace(wording.of_query(query), earlier=()))
            asking.allowed &= not corrected
            shares = self._among_skills(query, index, enabled, asking, cancel)
            if corrected:
                choice = decision.obey(corrected, shares, enabled)
            else:
                choice = decision.decide(shares, enabled, ties=not quick)
                if not quick and query.handles:
                    skills = self._registry.snapshot.skills.items()
                    manifests = {name: skill.manifest for name, skill in skills if name in enabled}
                    choice = about_document(choice, query, manifests)
        stages = {"retrieve": time.perf_counter() - start - (asking.seconds or 0)}
        if asking.seconds is None:
            return replace(choice, stages=stages)
        return replace(choice, decided_by="model", stages=stages | {"choose": asking.seconds})

    def rank(self, query: Query, tools: list[Manifest] | None = None) -> list[Candidate]:
        """The likeliest enabled skills, without the chat model."""
        return self.choose(query, tools=tools, quick=True).candidates

    def correct(self, query: Query, skill: str | None) -> None:
        asked = wording.of_query(query)
        if asked.text or asked.attached:
            self._corrections.add(Correction(asked.text, asked.attached, skill))

    def warm(self) -> None:
        """Load what a first request needs."""
        index = self._index(None)
        index.embeddings.fresh(["hello"])
        if self._models.state.usable:
            self._probe(index).load(None)

    def prepare(
        self, cancel: threading.Event | None = None, progress: Callable[..., None] = lambda *report: None
    ) -> None:
        """The one-off work for the chat model, which resumes where it was cancelled.

        `progress` is given a note, the steps done, and their total.
        """
        stop_if(cancel)
        llm, skills, enabled = self._models.llm, self._registry.snapshot.skills, self._registry.enabled()
        self._probe(self._index(cancel)).prepare(cancel, progress)
        Judge(llm).prepare(built_in(skills.values()), cancel, progress)
        bare = [
            skill.manifest
            for name, skill in skills.items()
            if name in enabled and not skill.manifest.examples
        ]
        if drafting.draft_missing(llm, bare, cancel, progress):
            self._built = None
            self._probe(self._index(cancel)).load(cancel)

    def _among_skills(
        self, query: Query, index: Index, enabled: set[str], asking: _Asking, cancel: threading.Event | None
    ) -> dict[str, float]:
        asked, head = wording.of_query(query), index.head
        embedding = index.embeddings.fresh([asked.text], cancel)[0]
        scores = head.scores(asked, embedding)
        scores[np.isin(head.routes, () if query.previous else _FOLLOW_UPS)] = _BARRED
        prior = np.isin(head.routes, (CHAT, UNSUPPORTED)) * np.float32(_CAUTION)
        logits = head.sharpness * scores + prior

        opinion = self._opinion(asked.text, asking, cancel)
        newcomers = index.newcomers(asked.text, embedding, scores, enabled, opinion)
        rest = 1 - sum(newcomers.values())
        close = rest > 1 - _CLEAR and softmax(logits).max() < _CLEAR
        if close and asking.allowed and (probe := self._probe(index)).ready(cancel):
            with asking.attempt():
                logits = probe.logits(asked.prompt(), scores, cancel) + prior
        shares = dict(zip(head.routes, (rest * softmax(logits)).tolist(), strict=True))
        return shares | {name: share + shares.get(name, 0) for name, share in newcomers.items()}

    def _among_tools(
        self, query: Query, tools: list[Manifest], asking: _Asking, cancel: threading.Event | None
    ) -> dict[str, float]:
        if not tools:
            return {CHAT: 1.0}
        embeddings = self._embeddings()
        wanted = (embeddings.key, list(tools))
        if not (known := self._tools) or known[0] != wanted:
            background = built_in(self._registry.snapshot.skills.values())
            self._tools = known = wanted, Descriptions(wanted[1], background, embeddings, cancel)
        text = query.text[:_LONGEST_REQUEST]
        match = known[1].match(text, embeddings.fresh([text], cancel)[0])
        alone = partial(odds.tool_odds, tools=len(tools))
        shares = odds.shares(text, tools, match, alone, self._opinion(text, asking, cancel))
        return {CHAT: 1 - sum(shares.values())} | shares

    def _opinion(self, request: str, asking: _Asking, cancel: threading.Event | None) -> odds.Opinion | None:
        return _Opinion(self._models, request, asking, cancel) if asking.allowed else None

    def _embeddings(self) -> Embeddings:
        return Embeddings(self._models.encoder if self._models.encoder_state.usable else None)

    def _index(self, cancel: threading.Event | None) -> Index:
        while not self._building.acquire(timeout=0.05):
            stop_if(cancel)
        try:
            snapshot, corrections, embeddings = (
                self._registry.snapshot,
                self._corrections.all(),
                self._embeddings(),
            )
            wanted = (snapshot, corrections, embeddings.key)
            if not (built := self._built) or built[0] != wanted:
                built = wanted, Index(list(snapshot.skills.values()), corrections, embeddings, cancel)
                self._built = built
            return built[1]
        finally:
            self._building.release()

    def _probe(self, index: Index) -> Probe:
        llm = self._models.llm
        if not (probed := self._probed) or probed[0] is not index or probed[1].model != llm.key:
            self._probed = probed = index, Probe(llm, index.head)
        return probed[1]
