"""The cheap head: a score for each route that has examples, from embeddings, keywords and attachments."""

import threading
from collections.abc import Callable, Collection, Sequence
from functools import partial

import numpy as np

from deskhand.routing.caches import Floats
from deskhand.routing.embeddings import Embeddings
from deskhand.routing.keywords import Hashes, Vocabulary, character_runs, words_and_pairs
from deskhand.routing.learning import Lesson, fit_apart
from deskhand.routing.wording import Wording

KEYWORDS: dict[str, tuple[Callable[[str], Hashes], float]] = {
    "characters": (partial(character_runs, lengths=range(1, 5)), 1.0),
    "words": (words_and_pairs, 0.5),
}
"""Each kind of keyword, and its weight in the kernel."""

MARKS = 0.2
_USUAL_FAMILIARITY = 0.78


def closeness(these: Floats, those: Floats) -> Floats:
    """The embeddings' part of the kernel. It falls off steeply: a route's requests form many clusters."""
    kernel: Floats = 3 * np.exp(4 * (these[:, 0] @ those[:, 0].T - 1))
    english = np.exp(1.5 * (these[:, 1] @ those[:, 1].T - 1))
    kernel += english * np.outer(these[:, 1].any(axis=1), those[:, 1].any(axis=1))
    return kernel


class Head:
    def __init__(
        self, lessons: Sequence[Lesson], embeddings: Embeddings, cancel: threading.Event | None
    ) -> None:
        def inputs() -> tuple[Floats]:
            private = frozenset(lesson.wording.text for lesson in lessons if lesson.corrected)
            return (embeddings.kept([lesson.wording.text for lesson in lessons], cancel, private),)

        self.lessons = lessons
        self.embedder = embeddings.key
        self._fit = fit = fit_apart("head", embeddings.key, lessons, inputs, cancel)
        self._examples = fit.pop("embeddings").astype(np.float32)
        self._marks = dict(zip(fit["marks"].tolist(), fit["mark_weights"], strict=True))
        self.routes: list[str] = fit["routes"].tolist()
        self._labels = np.searchsorted(fit["routes"], [lesson.route for lesson in lessons])
        self.sharpness = float(fit["sharpness"][0])
        """Scores times this are logits."""
        self.held_out: Floats = fit["held_out"]
        """For each lesson, the scores of a head that had not seen it."""

    def scores(self, wording: Wording, embedding: Floats) -> Floats:
        """Near 1 for a route whose examples the request resembles, and near 0 for the others."""
        fit = self._fit
        scores: Floats = closeness(embedding[None], self._examples)[0] @ fit["dual"]
        for name, (extract, _) in KEYWORDS.items():
            places, values = Vocabulary(fit[f"{name}_hashes"], fit[f"{name}_rarity"]).weigh(
                extract(wording.text)
            )
            scores += values @ fit[f"{name}_weights"][places].astype(np.float32)
        for mark, value in wording.marks().items():
            scores += value * self._marks.get(mark, 0)
        return scores

    def familiarity(self, embedding: Floats, routes: Collection[str]) -> float:
        """The cosine of the nearest example of any of `routes`."""
        if not embedding.size:
            return _USUAL_FAMILIARITY
        counted = np.array([route in routes for route in self.routes])[self._labels]
        return float((self._examples[:, 0] @ embedding[0])[counted].max(initial=0.5))
