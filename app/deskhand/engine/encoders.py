"""The worker that embeds and reranks, with the ONNX forms of sentence-transformers' models."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cached_property
from pathlib import Path

import filelock
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from deskhand.engine.catalogue import physical_cores
from deskhand.engine.serving import Job, serve
from deskhand.engine.worker import Worker

_BATCH = 8
"""Small enough that Stop is heard within a second."""

_EXPORTED = "exported"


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
            self._tokenizer = Tokenizer.from_file(str(folder / _EXPORTED / "tokenizer.json"))
        self._session = session.result()

    def run(self, texts: Sequence[str | tuple[str, str]]) -> NDArray[np.float32]:
        """One row for each text, or pair of texts."""
        rows = [np.empty((0, self._session.get_outputs()[0].shape[1]), np.float32)]
        for start in range(0, len(texts), _BATCH):
            self._job.raise_if_cancelled()
            encoded = self._tokenizer.encode_batch_fast(list(texts[start : start + _BATCH]))
            inputs = {
                wanted.name: np.array([getattr(text, wanted.name) for text in encoded], np.int64)
                for wanted in self._session.get_inputs()
            }
            rows += self._session.run(None, inputs)
        return np.concatenate(rows)


class Encoders:
    def __init__(self, job: Job, embedders: list[Path], reranker: Path) -> None:
        _export_once([*embedders, reranker])
        self._job = job
        self._reranker_path = reranker
        self._multilingual, self._english = (_Network(job, folder) for folder in embedders)

    @cached_property
    def _reranker(self) -> _Network:
        return _Network(self._job, self._reranker_path)

    def embed(self, texts: list[str], english: bool) -> NDArray[np.float32]:
        return (self._english if english else self._multilingual).run([_encodable(text) for text in texts])

    def rerank(self, query: str, passages: list[str]) -> list[float]:
        pairs = [(_encodable(query), _encodable(passage)) for passage in passages]
        return list(self._reranker.run(pairs)[:, 0].tolist())


def _encodable(text: str) -> str:
    """The tokenizer refuses the lone surrogates that stand for undecodable bytes in file names."""
    return text.strip().encode(errors="replace").decode()


if __name__ == "__main__":
    serve(Encoders)
