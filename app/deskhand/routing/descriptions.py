"""Retrieval by what a manifest says, for skills and tools that have few examples or none."""

import re
import threading
from collections import Counter
from collections.abc import Sequence

import numpy as np

from deskhand.registry.manifest import Manifest
from deskhand.routing.caches import Floats
from deskhand.routing.embeddings import Embeddings
from deskhand.routing.keywords import Hashes, Vocabulary, word_parts
from deskhand.routing.learning import unit
from deskhand.sdk.terms import terms

_ENGLISH = 0.8
_KEYWORDS = 0.95
"""The weights of the English embedder and of keywords, where the multilingual embedder's is 1."""

_UNRELATED = 0.53
"""The multilingual embedder's cosine for texts that have nothing in common."""

_BOTH_CHINESE = 1.6
_ACROSS_LANGUAGES = 2.6
"""The further weight of the multilingual embedder, as it stands in for the English one and keywords."""

_KEYWORDS_ALONE = 3.0
_EXAMPLES = 0.5
_NOT_WHEN = 0.5
_SMALL_GROUP = 20
_SHARED_BY = 8
_SHARE = 0.04
_LONGEST = 600
_JOINTS = re.compile(r"[_.\-]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def _spelled_out(name: str) -> str:
    return _JOINTS.sub(" ", name)


def _in_full(manifest: Manifest) -> str:
    parameters = (
        f" {_spelled_out(name)}: {str(schema.get('description', ''))[:80]}"
        for name, schema in list(manifest.properties.items())[:6]
    )
    return f"{_spelled_out(manifest.name)}: {manifest.description[:_LONGEST]}{''.join(parameters)}"


def _without_boilerplate(manifests: Sequence[Manifest]) -> list[str]:
    """Each description less the words that many of them share; nothing, if no word is that common."""
    worded = [dict.fromkeys(terms(f"{_spelled_out(m.name)} {m.description[:_LONGEST]}")) for m in manifests]
    counts = Counter(word for words in worded for word in words)
    common = {word for word, count in counts.items() if count >= max(_SHARED_BY, _SHARE * len(manifests))}
    return [" ".join(word for word in words if word not in common) for words in worded] if common else []


def _uses(manifest: Manifest) -> list[str]:
    texts = (manifest.use_when, *(example.text for example in manifest.examples))
    return [text[:_LONGEST] for text in texts if text]


def _keywords(manifest: Manifest) -> Hashes:
    return word_parts(
        " ".join([_spelled_out(manifest.name), manifest.description[:_LONGEST], *_uses(manifest)[:6]])
    )


def _meaning(texts: Floats, request: Floats) -> Floats:
    """About 0 for unrelated texts. Where either is Chinese, the multilingual embedder speaks for both."""
    multilingual, english = texts[:, 0] @ request[0] - _UNRELATED, texts[:, 1] @ request[1]
    across = texts[:, 1].any(axis=1) != request[1].any()
    stand_in = np.where(across, _ACROSS_LANGUAGES, _BOTH_CHINESE).astype(np.float32) * multilingual
    meaning: Floats = multilingual + np.where(english, _ENGLISH * english, stand_in)
    return meaning


class Descriptions:
    def __init__(
        self,
        manifests: Sequence[Manifest],
        background: Sequence[Manifest],
        embeddings: Embeddings,
        cancel: threading.Event | None,
    ) -> None:
        """`background` shows which keywords are common, however few `manifests` there are."""
        self.manifests = manifests

        def embedded(texts: list[list[str]]) -> tuple[Floats, list[int]]:
            owners = [owner for owner, own in enumerate(texts) for _ in own]
            return embeddings.kept([text for own in texts for text in own], cancel), owners

        views = [[m.description[:_LONGEST] for m in manifests], [_in_full(m) for m in manifests]]
        if distinctive := _without_boilerplate(manifests):
            views.append(distinctive)
        self._vectors = unit(np.sum([embeddings.kept(texts, cancel) for texts in views], axis=0))
        self._uses = embedded([_uses(m) for m in manifests])
        self._exceptions = embedded([[m.not_when[:_LONGEST]] if m.not_when else [] for m in manifests])
        _, self._groups = np.unique([m.group for m in manifests], return_inverse=True)

        texts = [_keywords(manifest) for manifest in manifests]
        self._vocabulary = Vocabulary.of([*texts, *map(_keywords, background)])
        rows = [self._vocabulary.weigh(text) for text in texts]
        places = np.concatenate([places for places, _ in rows])
        order = np.argsort(places)
        self._starts = np.searchsorted(places[order], np.arange(len(self._vocabulary.hashes) + 1))
        self._owners = np.repeat(np.arange(len(rows), dtype=np.int32), [len(p) for p, _ in rows])[order]
        self._values = np.concatenate([values for _, values in rows])[order]

    def match(self, text: str, embedding: Floats) -> Floats:
        """For each manifest: about 0 if it is unrelated to the request, above 0.7 if plainly meant."""
        keywords = np.zeros(len(self.manifests), np.float32)
        for place, value in zip(*self._vocabulary.weigh(word_parts(text)), strict=True):
            postings = slice(self._starts[place], self._starts[place + 1])
            keywords[self._owners[postings]] += value * self._values[postings]
        if not embedding.size:
            return _KEYWORDS_ALONE * keywords

        meaning = _meaning(self._vectors, embedding)
        meaning += _EXAMPLES * self._excess(*self._uses, embedding, meaning)
        meaning -= _NOT_WHEN * self._excess(*self._exceptions, embedding, meaning)
        groups = np.bincount(self._groups, meaning) / np.bincount(self._groups)
        # The skills of a group that is far from the request fall back, the more so the larger it is.
        sizes = np.bincount(self._groups)
        shortfall = np.maximum(meaning.mean() - groups, 0) * sizes / (sizes + _SMALL_GROUP)
        match: Floats = meaning + _KEYWORDS * keywords - shortfall[self._groups]
        return match

    @staticmethod
    def _excess(texts: Floats, owners: list[int], request: Floats, meaning: Floats) -> Floats:
        """By how much each manifest's best of `texts` is nearer to the request than its `meaning`."""
        best = meaning.copy()
        if owners:
            np.maximum.at(best, owners, _meaning(texts, request))
        return best - meaning
