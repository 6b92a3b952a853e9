"""What the head and the probe share: labelled examples, and a fit that is done once."""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np

from deskhand.calls import Cancelled
from deskhand.routing import caches
from deskhand.routing.caches import Arrays, Floats
from deskhand.routing.wording import Wording
from deskhand.sdk import SkillError

_RECIPE = 3
"""Part of every fit's key: raise it when features or penalties change."""


@dataclass(frozen=True)
class Lesson:
    wording: Wording
    route: str
    corrected: bool = False
    """From the user's own request, rather than from a manifest."""


def softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32(1e-6))
    return scaled


def sigmoid(logit: float) -> float:
    return float(0.5 + 0.5 * np.tanh(logit / 2))


def stop_if(cancel: threading.Event | None) -> None:
    if cancel and cancel.is_set():
        raise Cancelled


def fit_apart(
    kind: Literal["head", "probe"],
    models: str,
    lessons: Sequence[Lesson],
    inputs: Callable[[], tuple[Floats, ...]],
    cancel: threading.Event | None,
) -> Arrays:
    """What `fitting` makes of `lessons` and `inputs`, which are asked for only if no cache has the answer."""

    def fit() -> Arrays:
        with tempfile.TemporaryFile() as asked, tempfile.TemporaryFile() as answer:
            pickle.dump((kind, (lessons, *inputs())), asked)
            asked.seek(0)
            with subprocess.Popen(
                [sys.executable, "-P", "-m", "deskhand.routing.fitting"],
                stdin=asked,
                stdout=answer,
                # OpenBLAS's threads spin while they wait, which is slow beside any other busy process.
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            ) as process:
                try:
                    while process.poll() is None:
                        stop_if(cancel)
                        with suppress(subprocess.TimeoutExpired):
                            process.wait(0.05)
                finally:
                    process.kill()
            if process.returncode:
                raise SkillError("routing_failed", "Deskhand could not learn from the skills' examples.")
            answer.seek(0)
            arrays: Arrays = pickle.load(answer)
            return arrays

    private = any(lesson.corrected for lesson in lessons)
    return caches.fitted(kind, caches.digest(_RECIPE, models, lessons), fit, private=private)
