"""The worker that has sentence-transformers export a model, with its pooling and its tokenizer, as ONNX.

Importing that library takes five seconds and 400 MB, which only this one run then pays.
"""

import shutil
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from deskhand.engine.serving import serve

_SAMPLES = ["One short text.", "And another, which is somewhat longer."]


def export(source: Path, target: Path) -> None:
    import sentence_transformers
    import torch

    # Weights that are stored in 16 bits run far slower that way on most CPUs.
    options = {"device": "cpu", "model_kwargs": {"dtype": torch.float32, "attn_implementation": "eager"}}
    embeds = (source / "modules.json").exists()
    load = sentence_transformers.SentenceTransformer if embeds else sentence_transformers.CrossEncoder
    model = load(str(source), **options).eval()

    class Pipeline(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, ids: Any, attention_mask: Any, type_ids: Any) -> Any:
            output = self.model(
                {"input_ids": ids, "attention_mask": attention_mask, "token_type_ids": type_ids}
            )
            return torch.nn.functional.normalize(output["sentence_embedding"]) if embeds else output["scores"]

    sample = model.tokenizer(_SAMPLES, padding=True, return_token_type_ids=True, return_tensors="pt")
    inputs = (sample["input_ids"], sample["attention_mask"], sample["token_type_ids"])
    any_size = dict.fromkeys((0, 1), torch.export.Dim.DYNAMIC)
    partial = target.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    torch.onnx.export(
        Pipeline().eval(), inputs, partial / "model.onnx", dynamic_shapes=[any_size] * len(inputs)
    )

    tokenizer = model.tokenizer.backend_tokenizer
    tokenizer.enable_truncation(model.max_seq_length)
    tokenizer.enable_padding(pad_id=model.tokenizer.pad_token_id, pad_token=model.tokenizer.pad_token)
    tokenizer.save(str(partial / "tokenizer.json"), pretty=False)
    partial.rename(target)


if __name__ == "__main__":
    serve(lambda job: SimpleNamespace(export=export))
