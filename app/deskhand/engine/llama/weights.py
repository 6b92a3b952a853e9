"""A loaded GGUF: its weights, its tokenizer and what it says about itself."""

import ctypes
from pathlib import Path
from typing import Any

import llama_cpp
from llguidance.llamacpp import lltokenizer_from_vocab

from deskhand.engine.interface import EngineError
from deskhand.engine.llama.template import ChatTemplate

_LOG_ERROR = 4
_errors: list[str] = []


def _log(level: int, text: bytes, _: Any) -> None:
    if level == _LOG_ERROR:
        _errors.append(text.decode(errors="replace").strip())


_LOG = llama_cpp.llama_log_callback(_log)


class Weights:
    def __init__(self, path: Path) -> None:
        llama_cpp.llama_log_set(_LOG, None)
        llama_cpp.llama_backend_init()
        options = llama_cpp.llama_model_default_params()
        options.n_gpu_layers = -1 if llama_cpp.llama_supports_gpu_offload() else 0
        # The CPU backend repacks the weights, so mapping the file would hold them in memory twice.
        options.load_mode = llama_cpp.LLAMA_LOAD_MODE_NONE
        self.handle = llama_cpp.llama_model_load_from_file(str(path).encode(), options)
        if not self.handle:
            raise EngineError(
                "model_corrupt",
                f"{path.name} is damaged, or is not a model that this llama.cpp can run"
                f"{f' ({_errors[0][:200]})' if _errors else ''}. "
                "Remove it and download it again, or choose another model.",
            )
        self.vocab = llama_cpp.llama_model_get_vocab(self.handle)
        self.tokenizer = lltokenizer_from_vocab(self.vocab)
        self.vocabulary: int = llama_cpp.llama_vocab_n_tokens(self.vocab)
        self.width: int = llama_cpp.llama_model_n_embd(self.handle)
        self.trained_context: int = llama_cpp.llama_model_n_ctx_train(self.handle)
        self.rewinds = not (
            llama_cpp.llama_model_is_hybrid(self.handle) or llama_cpp.llama_model_is_recurrent(self.handle)
        )
        """Whether its state can be taken back to an earlier token."""

    def tokenize(self, text: str, special: bool = False) -> list[int]:
        data = text.encode(errors="replace")
        tokens = (llama_cpp.llama_token * (len(data) + 1))()
        count = llama_cpp.llama_tokenize(self.vocab, data, len(data), tokens, len(tokens), False, special)
        return list(tokens[:count])

    def continuation(self, text: bytes) -> list[int]:
        """The tokens of text that goes on from other text, which may end or begin inside a character."""
        return list(self.tokenizer.tokenize_bytes(text))

    def piece(self, token: int) -> bytes:
        """Nothing, for a control token."""
        buffer = ctypes.create_string_buffer(1024)
        length = llama_cpp.llama_token_to_piece(self.vocab, token, buffer, len(buffer), 0, False)
        return buffer.raw[:length]

    def ends_turn(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_is_eog(self.vocab, token))

    def markers(self) -> list[str]:
        """The spellings of the tokens that give a prompt its structure."""
        found = []
        for token in range(self.vocabulary):
            kind = llama_cpp.llama_vocab_get_attr(self.vocab, token)
            if kind & (llama_cpp.LLAMA_TOKEN_ATTR_CONTROL | llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED):
                found.append(self.spelling(token))
        return [marker for marker in found if len(marker.strip()) > 1]

    def spelling(self, token: int) -> str:
        return (
            str(llama_cpp.llama_vocab_get_text(self.vocab, token).decode(errors="replace"))
            if token >= 0
            else ""
        )

    def chat_template(self) -> ChatTemplate:
        source = llama_cpp.llama_model_chat_template(self.handle, None)
        first, last = llama_cpp.llama_vocab_bos(self.vocab), llama_cpp.llama_vocab_eos(self.vocab)
        return ChatTemplate(
            source.decode() if source else None,
            bos=self.spelling(first),
            eos=self.spelling(last),
            needs_bos=llama_cpp.llama_vocab_get_add_bos(self.vocab),
            markers=self.markers(),
        )
