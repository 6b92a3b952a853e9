"""The embedding index: each text is embedded once."""

import threading
from collections.abc import Sequence

import numpy as np

from deskhand.engine.interface import Encoder
from deskhand.routing.caches import Floats, Shelf, digest, pack, unpack
from deskhand.sdk.language import language_of

_SHELVED = 50_000
_BATCH = 256


class Embeddings:
    """Each text has two vectors: the multilingual embedder's, and the English one's (zero for Chinese).

    With no embedder, both are empty.
    """

    def __init__(self, encoder: Encoder | None) -> None:
        self._encoder = encoder
        self.key = encoder.key if encoder else ""

    def fresh(self, texts: Sequence[str], cancel: threading.Event | None = None) -> Floats:
        """Shaped (texts, 2, width), and kept nowhere."""
        if not self._encoder or not texts:
            return np.zeros((len(texts), 2, 0), np.float32)
        multilingual = self._encoder.embed(texts, cancel=cancel)
        english = np.zeros_like(multilingual)
        if rows := [row for row, text in enumerate(texts) if language_of(text) != "zh"]:
            english[rows] = self._encoder.embed([texts[row] for row in rows], english=True, cancel=cancel)
        return np.stack([multilingual, english], axis=1)

    def kept(
        self,
        texts: Sequence[str],
        cancel: threading.Event | None = None,
        private: frozenset[str] = frozenset(),
    ) -> Floats:
        """As `fresh`, through the index. Those of `texts` that are `private` go to the user's own."""
        if not self._encoder or not texts:
            return self.fresh(texts)
        keys = {text: digest(self.key, text) for text in texts}
        found: dict[str, bytes] = {}
        for own in (False, True):
            shelf = Shelf("embeddings", _SHELVED, private=own)
            wanted = [text for text in keys if (text in private) == own]
            found |= shelf.get([keys[text] for text in wanted])
            missing = sorted((text for text in wanted if keys[text] not in found), key=len)
            for start in range(0, len(missing), _BATCH):
                batch = missing[start : start + _BATCH]
                made = {keys[t]: pack(v) for t, v in zip(batch, self.fresh(batch, cancel), strict=True)}
                shelf.put(made)
                found |= made
        return unpack([found[keys[text]] for text in texts]).reshape(len(texts), 2, -1)
