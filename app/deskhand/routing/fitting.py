"""Fitting the head and the probe: kernel ridge regression, calibrated by leaving each example out in turn.

This runs in a process of its own (see `learning.fit_apart`), so that SciPy and the kernel never weigh on
the window's.
"""

import pickle
import sys
from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import lapack

from deskhand.routing import head
from deskhand.routing.caches import Arrays, Floats
from deskhand.routing.keywords import Vocabulary
from deskhand.routing.learning import Lesson, softmax, unit
from deskhand.routing.probe import likeness

Labels = NDArray[np.intp]

_HEAD_PENALTY = 0.3
_PROBE_PENALTY = 0.2
_COMMON = 60
_BLOCK = 256
_USUAL_EXAMPLES = 90
_CORRECTION_WEIGHT = 30
_SHARPNESS = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 17, 20, 24)


def _solve(
    kernel: Floats, lessons: Sequence[Lesson], labels: Labels, penalty: float
) -> tuple[Floats, Floats]:
    """The dual weights, and the scores that each example would get had it been left out. Spoils `kernel`."""
    # An example of a route that has few counts for more.
    rarity = np.sqrt(_USUAL_EXAMPLES / np.bincount(labels)[labels])
    weights = np.where([lesson.corrected for lesson in lessons], _CORRECTION_WEIGHT, rarity)
    kernel[np.diag_indices_from(kernel)] += penalty / weights
    factor, _ = lapack.spotrf(kernel.T, lower=True, overwrite_a=True)
    root, _ = lapack.strtri(factor, lower=True, overwrite_c=True)
    targets = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    dual = root.T @ (root @ targets)
    return dual, targets - dual / np.einsum("ij,ij->j", root, root)[:, None]


def _calibrate(labels: Labels, *held_out: Floats) -> Floats:
    """A weight for each set of scores, such that the softmax of their sum makes `labels` likeliest."""
    stacked = np.stack(held_out, axis=-1)

    def surprise(weights: tuple[int, ...]) -> float:
        shares = softmax(stacked @ np.array(weights, np.float32))
        return float(-np.log(shares[np.arange(len(labels)), labels] + 1e-3).sum())

    return np.array(min(product(_SHARPNESS, repeat=len(held_out)), key=surprise), np.float32)


def _kernel(embeddings: Floats, features: sparse.csr_array) -> Floats:
    """The upper triangle, which is all that `_solve` reads. Blocks of rows keep the temporaries small."""
    # A sparse product is slow in the features that many lessons share, so those go through a dense one.
    common = np.bincount(features.indices, minlength=features.shape[1]) > _COMMON
    dense, rare = features[:, common].toarray(), features[:, ~common]
    kernel: Floats = (rare @ rare.T).toarray()
    for start in range(0, len(kernel), _BLOCK):
        rows = slice(start, start + _BLOCK)
        kernel[rows, start:] += head.closeness(embeddings[rows], embeddings[start:])
        kernel[rows, start:] += dense[rows] @ dense[start:].T
    return kernel


def fit_head(lessons: Sequence[Lesson], embeddings: Floats) -> Arrays:
    routes, labels = np.unique([lesson.route for lesson in lessons], return_inverse=True)
    vocabularies, matrices = {}, {}
    for name, (extract, _) in head.KEYWORDS.items():
        texts = [extract(lesson.wording.text) for lesson in lessons]
        vocabularies[name] = vocabulary = Vocabulary.of(texts)
        places, values = zip(*map(vocabulary.weigh, texts), strict=True)
        starts = np.cumsum([0, *map(len, places)])
        matrices[name] = sparse.csr_array((np.concatenate(values), np.concatenate(places), starts))
    marked = [lesson.wording.marks() for lesson in lessons]
    marks = sorted({mark for found in marked for mark in found})
    present = np.array([[found.get(mark, 0) for mark in marks] for found in marked], np.float32)
    features = [weight**0.5 * matrices[name] for name, (_, weight) in head.KEYWORDS.items()]
    features.append(sparse.csr_array(head.MARKS**0.5 * present))
    kernel = _kernel(embeddings, sparse.hstack(features, format="csr", dtype=np.float32))
    dual, held_out = _solve(kernel, lessons, labels, _HEAD_PENALTY)
    arrays: Arrays = {
        "routes": routes,
        "embeddings": embeddings.astype(np.float16),
        "dual": dual,
        "marks": np.array(marks, str),
        "mark_weights": head.MARKS * present.T @ dual,
        "held_out": held_out,
        "sharpness": _calibrate(labels, held_out),
    }
    for name, (_, weight) in head.KEYWORDS.items():
        arrays[f"{name}_hashes"] = vocabularies[name].hashes
        arrays[f"{name}_rarity"] = vocabularies[name].rarity
        arrays[f"{name}_weights"] = (weight * (matrices[name].T @ dual)).astype(np.float16)
    return arrays


def fit_probe(lessons: Sequence[Lesson], states: Floats, head_held_out: Floats) -> Arrays:
    """`head_held_out` has a column for each of these lessons' routes, in sorted order."""
    routes, labels = np.unique([lesson.route for lesson in lessons], return_inverse=True)
    mean, spread = states.mean(axis=0), states.std(axis=0) + np.float32(1e-6)
    known = unit((states - mean) / spread)
    dual, held_out = _solve(likeness(known, known), lessons, labels, _PROBE_PENALTY)
    return {
        "routes": routes,
        "mean": mean,
        "spread": spread,
        "states": known,
        "dual": dual,
        "blend": _calibrate(labels, head_held_out, held_out),
    }


if __name__ == "__main__":
    kind, inputs = pickle.load(sys.stdin.buffer)
    pickle.dump(fit_head(*inputs) if kind == "head" else fit_probe(*inputs), sys.stdout.buffer)
