"""The worker that exports a search model, with its pooling and its tokenizer, as ONNX.

Importing sentence-transformers takes five seconds and 400 MB, which only this one run then pays.
"""

import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from deskhand.engine.serving import serve

_SAMPLES = ["One short text.", "And another, which is somewhat longer."]
# Weights that are stored in 16 bits run far slower that way on most CPUs.
_LOADING = {"dtype": "float32", "attn_implementation": "eager"}
_READER_TOKENS = 384


@dataclass(frozen=True)
class _Loaded:
    model: Any
    tokenizer: Any
    longest: int
    run: Callable[[dict[str, Any]], Any]


def _search_model(source: Path) -> _Loaded:
    import sentence_transformers
    from torch.nn.functional import normalize

    embeds = (source / "modules.json").exists()
    load = sentence_transformers.SentenceTransformer if embeds else sentence_transformers.CrossEncoder
    model = load(str(source), device="cpu", model_kwargs=dict(_LOADING))

    def run(inputs: dict[str, Any]) -> Any:
        return normalize(model(inputs)["sentence_embedding"]) if embeds else model(inputs)["scores"]

    return _Loaded(model, model.tokenizer, model.max_seq_length, run)


def _reader(source: Path) -> _Loaded:
    from transformers import AutoModelForQuestionAnswering, AutoTokenizer

    model = AutoModelForQuestionAnswering.from_pretrained(source, **_LOADING)
    tokenizer = AutoTokenizer.from_pretrained(source)
    return _Loaded(model, tokenizer, _READER_TOKENS, lambda inputs: model(**inputs, return_dict=False))


def export(source: Path, target: Path) -> None:
    import torch

    [architecture] = json.loads((source / "config.json").read_bytes())["architectures"]
    reads = architecture.endswith("ForQuestionAnswering")
    loaded = _reader(source) if reads else _search_model(source)

    class Pipeline(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.model = loaded.model

        def forward(self, ids: Any, attention_mask: Any, type_ids: Any) -> Any:
            return loaded.run(
                {"input_ids": ids, "attention_mask": attention_mask, "token_type_ids": type_ids}
            )

    sample = loaded.tokenizer(_SAMPLES, padding=True, return_token_type_ids=True, return_tensors="pt")
    inputs = (sample["input_ids"], sample["attention_mask"], sample["token_type_ids"])
    any_size = dict.fromkeys((0, 1), torch.export.Dim.DYNAMIC)
    partial = target.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    torch.onnx.export(
        Pipeline().eval(), inputs, partial / "model.onnx", dynamic_shapes=[any_size] * len(inputs)
    )

    tokenizer = loaded.tokenizer.backend_tokenizer
    tokenizer.enable_truncation(loaded.longest)
    tokenizer.enable_padding(pad_id=loaded.tokenizer.pad_token_id, pad_token=loaded.tokenizer.pad_token)
    tokenizer.save(str(partial / "tokenizer.json"), pretty=False)
    partial.rename(target)


if __name__ == "__main__":
    serve(lambda job: SimpleNamespace(export=export))
