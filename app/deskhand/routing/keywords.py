"""Texts as hashed runs of characters and words, weighted by TF-IDF."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from deskhand.routing.caches import Floats
from deskhand.sdk.terms import fold, terms

Hashes = NDArray[np.uint32]

_MULTIPLIER = np.uint32(0x9E3779B1)
_ONE_DIGIT = str.maketrans("123456789", "0" * 9)


def _fold(text: str) -> str:
    return fold(text).translate(_ONE_DIGIT)


def hashed(strings: Iterable[str]) -> Hashes:
    return np.array([zlib.crc32(string.encode(errors="replace")) for string in strings], np.uint32)


def character_runs(text: str, lengths: range) -> Hashes:
    codes = np.frombuffer(f" {_fold(text)} ".encode("utf-32-le", "replace"), np.uint32)
    runs, found = codes, []
    for length in range(1, lengths.stop):
        if length in lengths:
            found.append(runs)
        runs = runs[:-1] * _MULTIPLIER + codes[length:]
    return np.concatenate(found)


def word_parts(text: str) -> Hashes:
    """Runs of three to five characters that stay within a word, so that its other forms match too."""
    return np.concatenate([hashed([]), *map(_parts, terms(_fold(text)))])


def _parts(word: str) -> Hashes:
    padded = f" {word} "
    return hashed(
        padded[start : start + size] for size in (3, 4, 5) for start in range(len(padded) - size + 1)
    )


def words_and_pairs(text: str) -> Hashes:
    words = terms(_fold(text))
    return hashed([*words, *map(" ".join, pairwise(["^", *words, "$"]))])


@dataclass(frozen=True)
class Vocabulary:
    hashes: Hashes
    """Sorted."""

    rarity: Floats

    @classmethod
    def of(cls, texts: Sequence[Hashes]) -> Self:
        hashes, counts = np.unique(np.concatenate([np.unique(text) for text in texts]), return_counts=True)
        return cls(hashes, (1 + np.log((1 + len(texts)) / (1 + counts))).astype(np.float32))

    @cached_property
    def _rarest(self) -> np.float32:
        return np.float32(self.rarity.max())

    def weigh(self, text: Hashes) -> tuple[NDArray[np.intp], Floats]:
        """A unit vector's places and values. What is unknown counts towards its length, as the rarest."""
        hashes, counts = np.unique(text, return_counts=True)
        places = np.minimum(np.searchsorted(self.hashes, hashes), len(self.hashes) - 1)
        known = self.hashes[places] == hashes
        values = (1 + np.log(counts)) * np.where(known, self.rarity[places], self._rarest)
        return places[known], (values[known] / (np.linalg.norm(values) or 1)).astype(np.float32)
