"""The probe: for a close call, the model reads the request once, and its hidden state decides."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from deskhand.engine.interface import LanguageModel
from deskhand.routing import prompts
from deskhand.routing.caches import Arrays, Floats, Shelf, digest, pack, unpack
from deskhand.routing.head import Head
from deskhand.routing.learning import Lesson, fit_apart, stop_if, unit

_FEWEST = 12
"""A route with fewer examples is left to the head."""

_USABLE = 0.25
"""The part of its examples that must have been read before the probe is used."""

_BATCH = 8
_SHELVED = 12_000


def likeness(these: Floats, those: Floats) -> Floats:
    """The kernel, between standardised hidden states of unit length."""
    kernel: Floats = 2 * np.exp(these @ those.T - 1)
    return kernel


def _reading_list(lessons: Sequence[Lesson]) -> list[int]:
    """The lessons to read, evenly across routes from the first on. No route's depend on another's."""
    by_route = defaultdict(list)
    for row, lesson in enumerate(lessons):
        if not lesson.corrected:
            by_route[lesson.route].append(row)
    turns: list[tuple[float, int]] = []
    for rows in by_route.values():
        if len(rows) >= _FEWEST:
            # 34 of 120, and 151 of 700: reading all of them would take nearly four times as long.
            count = round(0.58 * len(rows) ** 0.85)
            rows.sort(key=lambda row: digest(lessons[row].wording.text))
            turns += [(place / count, row) for place, row in enumerate(rows[:count])]
    corrected = [row for row, lesson in enumerate(lessons) if lesson.corrected and lesson.route in by_route]
    return corrected + [row for _, row in sorted(turns)]


class Probe:
    def __init__(self, llm: LanguageModel, head: Head) -> None:
        self.llm = llm
        self._head = head
        prompt = prompts.read("choose_skill")
        self._prefix = prompts.turns(prompt["system"])
        self._lead: str = prompt["lead"]
        self.model = llm.key
        self._key = digest(self.model, prompt)
        self._keys = {
            row: digest(self._key, head.lessons[row].wording.prompt()) for row in _reading_list(head.lessons)
        }
        self._fit: Arrays = {}
        self._loaded = False

    def load(self, cancel: threading.Event | None) -> None:
        """Fit to the examples that have been read so far, if they are enough."""
        states = self._states()
        if states and len(states) >= _USABLE * len(self._keys):
            lessons = [self._head.lessons[row] for row in states]

            def inputs() -> tuple[Floats, Floats]:
                columns = [self._head.routes.index(route) for route in sorted({one.route for one in lessons})]
                return unpack(list(states.values())), self._head.held_out[list(states)][:, columns]

            self._fit = fit_apart("probe", self._key + self._head.embedder, lessons, inputs, cancel)
        self._loaded = True

    def prepare(self, cancel: threading.Event | None, progress: Callable[..., None]) -> None:
        self.llm.prepare(self._prefix, cancel=cancel)
        states = self._states()
        done = len(states)
        for private in (True, False):
            missing = [
                r for r in self._keys if r not in states and self._head.lessons[r].corrected == private
            ]
            for start in range(0, len(missing), _BATCH):
                stop_if(cancel)
                progress("Reading the skills' examples", done, len(self._keys))
                rows = missing[start : start + _BATCH]
                read = self._read([self._head.lessons[row].wording.prompt() for row in rows], cancel)
                made = {self._keys[row]: pack(state) for row, state in zip(rows, read, strict=True)}
                Shelf("states", _SHELVED, private=private).put(made)
                done += len(rows)
                if not self._fit and done >= _USABLE * len(self._keys):
                    self.load(cancel)
        self.load(cancel)

    def ready(self, cancel: threading.Event | None) -> bool:
        if not self._loaded:
            self.load(cancel)
        return bool(self._fit)

    def logits(self, request: str, scores: Floats, cancel: threading.Event | None) -> Floats:
        """The head's `scores`, with the model's opinion added. The probe must be `ready`."""
        fit, probed = self._fit, scores.copy()
        columns = [self._head.routes.index(route) for route in fit["routes"]]
        standard = (self._read([request], cancel) - fit["mean"]) / fit["spread"]
        probed[columns] = likeness(unit(standard.astype(np.float32)), fit["states"])[0] @ fit["dual"]
        logits: Floats = fit["blend"][0] * scores + fit["blend"][1] * probed
        return logits

    def _read(self, requests: Sequence[str], cancel: threading.Event | None) -> Floats:
        return self.llm.hidden_states(self._prefix, requests, self._lead, cancel=cancel)

    def _states(self) -> dict[int, bytes]:
        keys = list(self._keys.values())
        kept = Shelf("states", _SHELVED).get(keys) | Shelf("states", _SHELVED, private=True).get(keys)
        return {row: kept[key] for row, key in self._keys.items() if key in kept}
