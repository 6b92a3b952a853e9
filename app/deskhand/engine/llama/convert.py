"""From a Llama-layout safetensors model to a Q4_0 GGUF. Runs in a worker."""

import ctypes
import json
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import gguf
import llama_cpp
import numpy as np
from numpy.typing import NDArray

from deskhand.engine.catalogue import physical_cores
from deskhand.engine.interface import EngineError
from deskhand.engine.serving import serve
from deskhand.sdk import Json


def convert(folder: Path, target: Path, title: str, pre_tokenizer: str) -> None:
    unquantized = folder / "unquantized.gguf"
    config = _read(folder / "config.json")
    writer = gguf.GGUFWriter(unquantized, "llama")
    writer.add_name(title)
    _add_shape(writer, config)
    _add_tokenizer(writer, folder, config, pre_tokenizer)
    _write_weights(writer, folder / "model.safetensors", config)

    options = llama_cpp.llama_model_quantize_default_params()
    options.ftype = llama_cpp.LLAMA_FTYPE_MOSTLY_Q4_0
    options.nthread = physical_cores()
    failed = llama_cpp.llama_model_quantize(
        str(unquantized).encode(), str(target).encode(), ctypes.byref(options)
    )
    unquantized.unlink()
    if failed:
        raise EngineError("conversion_failed", f"{title} could not be converted. Is the disk full?")


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _add_shape(writer: Any, config: Json) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])


def _add_tokenizer(writer: Any, folder: Path, config: Json, pre_tokenizer: str) -> None:
    tokenizer = _read(folder / "tokenizer.json")
    vocabulary = tokenizer["model"]["vocab"] | {t["content"]: t["id"] for t in tokenizer["added_tokens"]}
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    tokens = sorted(vocabulary, key=vocabulary.__getitem__)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_read(folder / "tokenizer_config.json")["chat_template"])


def _write_weights(writer: Any, source: Path, config: Json) -> None:
    """One tensor at a time, so that conversion needs little memory."""
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with gguf.utility.SafetensorsLocal(source) as tensors:
        for name, tensor in tensors.items():
            # llama.cpp wants its norms in 32 bits.
            matrix = len(tensor.shape) == 2
            writer.add_tensor_info(
                names.get_name(name, try_suffixes=(".weight",)),
                tensor.shape,
                np.dtype(np.float32),
                tensor.data_range.size * (1 if matrix else 2),
                raw_dtype=gguf.GGMLQuantizationType.BF16 if matrix else None,
            )
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for name, tensor in tensors.items():
            bfloat16 = tensor.mmap_bytes().view(np.uint16).reshape(tensor.shape)
            if bfloat16.ndim == 1:
                writer.write_tensor_data((bfloat16.astype(np.uint32) << 16).view(np.float32))
            else:
                writer.write_tensor_data(_interleave(bfloat16, heads.get(name.split(".")[-2])))
    writer.close()


def _interleave(weights: NDArray[np.uint16], heads: int | None) -> NDArray[np.uint16]:
    """llama.cpp rotates neighbouring rows of q and k, where transformers rotates a head's two halves."""
    if heads is None:
        return weights
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


if __name__ == "__main__":
    serve(lambda job: SimpleNamespace(convert=convert))
