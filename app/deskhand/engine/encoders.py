"""The worker that embeds, reranks and finds answers in passages, with the ONNX forms of its models."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path

import filelock
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from deskhand.engine.catalogue import physical_cores
from deskhand.engine.interface import EngineError, Extract
from deskhand.engine.serving import Job, serve
from deskhand.engine.worker import Worker

_BATCH = 8
"""Small enough that Stop is heard within a second."""

_EXPORTED = "exported"
_LONGEST_ANSWER_TOKENS = 40


def _export_once(folders: list[Path]) -> None:
    with closing(Worker("deskhand.engine.export", "The export of the search models", {})) as exporter:
        for folder in folders:
            if not (folder / _EXPORTED).exists():
                # The window and a command may both get here first.
                with filelock.FileLock(folder / f"{_EXPORTED}.lock"):
                    if not (folder / _EXPORTED).exists():
                        exporter.call("export", source=folder, target=folder / _EXPORTED)


class _Network:
    def __init__(self, job: Job, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = physical_cores()
        # Spinning threads would take the cores from the chat model, and an arena never gives memory back.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = False
        self._job = job
        with ThreadPoolExecutor(1) as beside:
            session = beside.submit(onnxruntime.InferenceSession, folder / _EXPORTED / "model.onnx", options)
            self.tokenizer = Tokenizer.from_file(str(folder / _EXPORTED / "tokenizer.json"))
        self._session = session.result()

    def run(self, texts: Sequence[str | tuple[str, str]]) -> NDArray[np.float32]:
        """One row for each text, or pair of texts."""
        rows = [np.empty((0, self._session.get_outputs()[0].shape[1]), np.float32)]
        for start in range(0, len(texts), _BATCH):
            rows += self.outputs(self.tokenizer.encode_batch_fast(list(texts[start : start + _BATCH])))
        return np.concatenate(rows)

    def outputs(self, encoded: list[Encoding]) -> list[NDArray[np.float32]]:
        self._job.raise_if_cancelled()
        inputs = {
            wanted.name: np.array([getattr(text, wanted.name) for text in encoded], np.int64)
            for wanted in self._session.get_inputs()
        }
        return list(self._session.run(None, inputs))


class Encoders:
    def __init__(self, job: Job, embedders: list[Path], reranker: Path, reader: Path) -> None:
        _export_once([*embedders, reranker])
        if reader.exists():
            with suppress(EngineError):
                _export_once([reader])
        self._job = job
        self._reranker_path = reranker
        self._reader_path = reader
        self._multilingual, self._english = (_Network(job, folder) for folder in embedders)

    @cached_property
    def _reranker(self) -> _Network:
        return _Network(self._job, self._reranker_path)

    @cached_property
    def _reader(self) -> _Network:
        _export_once([self._reader_path])  # It may have arrived after the others.
        return _Network(self._job, self._reader_path)

    def embed(self, texts: list[str], english: bool) -> NDArray[np.float32]:
        return (self._english if english else self._multilingual).run([_encodable(text) for text in texts])

    def rerank(self, query: str, passages: list[str]) -> list[float]:
        pairs = [(_encodable(query), _encodable(passage)) for passage in passages]
        return list(self._reranker.run(pairs)[:, 0].tolist())

    def extract(self, question: str, passage: str) -> Extract:
        encoded = self._reader.tokenizer.encode(_encodable(question), _encodable(passage))
        [starts], [ends] = self._reader.outputs([encoded])
        own = np.flatnonzero([sequence == 1 for sequence in encoded.sequence_ids])
        lengths = own - own[:, None]
        spans = np.where(
            (lengths >= 0) & (lengths < _LONGEST_ANSWER_TOKENS), starts[own, None] + ends[own], -np.inf
        )
        first, last = own[list(np.unravel_index(spans.argmax(), spans.shape))]
        # The model points at the first token to say that there is no answer.
        margin = float(spans.max() - starts[0] - ends[0])
        return Extract(encoded.offsets[first][0], encoded.offsets[last][1], margin)


def _encodable(text: str) -> str:
    """The tokenizer refuses the lone surrogates that stand for undecodable bytes in file names."""
    return text.strip().encode(errors="replace").decode()


if __name__ == "__main__":
    serve(Encoders)
