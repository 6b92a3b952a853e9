"""One llama.cpp context, and the tokens whose state it holds."""

import ctypes
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from deskhand.calls import Cancelled
from deskhand.engine.catalogue import physical_cores
from deskhand.engine.interface import EngineError
from deskhand.engine.llama.weights import Weights

Floats = NDArray[np.float32]
Row = tuple[int, int, int]
"""A token, its position and its sequence."""

ROWS = 4
"""llama.cpp's CPU kernels multiply this many tokens at once, and the remainder one by one."""

_BATCH = 256
_FIRST_CELLS = 1024
"""llama.cpp clears a context's memory as it makes it, which takes longer than most requests do."""

_ABORTED = 2


class Context:
    """Sequence 0 is `tokens`. The other `branches` exist only while several endings are tried."""

    def __init__(self, weights: Weights, size: int, cancel: threading.Event, branches: int = 0) -> None:
        self.size = size
        self.tokens: list[int] = []
        self._weights = weights
        self._branches = branches
        self._batch = llama_cpp.llama_batch_init(_BATCH, 0, 1)
        self._abort = llama_cpp.ggml_abort_callback(lambda _: cancel.is_set())
        self._open(min(size, _FIRST_CELLS))

    def _open(self, cells: int) -> None:
        options = llama_cpp.llama_context_default_params()
        options.n_ctx = cells
        options.n_batch = options.n_ubatch = _BATCH
        options.n_seq_max = self._branches + 1
        options.kv_unified = True
        options.n_threads = options.n_threads_batch = physical_cores()
        options.abort_callback = self._abort
        if not llama_cpp.llama_supports_gpu_offload():
            # On a CPU, flash attention takes half as long again once a prompt has 700 tokens.
            options.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
            options.type_k = llama_cpp.GGML_TYPE_Q8_0
        # Keys in eight bits are smaller and quicker, but not every model's shape allows them.
        for precision in (options.type_k, llama_cpp.GGML_TYPE_F16):
            options.type_k = precision
            if handle := llama_cpp.llama_init_from_model(self._weights.handle, options):
                break
        else:
            raise EngineError("model_failed", "There is not enough memory to run this model.")
        self._handle, self._memory, self._cells = handle, llama_cpp.llama_get_memory(handle), cells

    def reusable(self, tokens: Sequence[int]) -> int:
        """How many of `tokens`, from the first, need not be read again."""
        shared = sum(
            1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(self.tokens, tokens, strict=False))
        )
        return shared if self._weights.rewinds or shared == len(self.tokens) else 0

    def rewind(self, length: int) -> None:
        if length < len(self.tokens):
            llama_cpp.llama_memory_seq_rm(self._memory, 0, length, -1)
            del self.tokens[length:]

    def resume(self, tokens: Sequence[int]) -> list[int]:
        """Keep what is shared with `tokens`, and give the rest: at least one, since its logits are wanted."""
        self.rewind(self.reusable(tokens[:-1]))
        return list(tokens[len(self.tokens) :])

    def read(self, tokens: Sequence[int], outputs: int = 1) -> list[Floats]:
        """Append `tokens`. Gives the logits after each of the last `outputs`, valid until the next call."""
        self._make_room(len(tokens))
        # The last batch is the full one, so that all the outputs are in it.
        for end in range(len(tokens), 0, -_BATCH)[::-1]:
            part = tokens[max(0, end - _BATCH) : end]
            padding = self._padding(part)
            self._decode(self._rows([*part, *padding], 0), outputs if end == len(tokens) else 0, len(padding))
            self.tokens += [*part, *padding]
            self.rewind(len(self.tokens) - len(padding))
        return self._logits(outputs)

    def hidden_states(self, endings: Sequence[Sequence[int]]) -> Floats:
        """The last hidden state that each ending would give after `tokens`, which stay as they are."""
        states = []
        for branches in self._branched(endings):
            # With embeddings on, llama.cpp computes logits for every token: so only the last ones go so.
            body = [row for rows in branches for row in rows[:-1]]
            for first in range(0, len(body), _BATCH):
                self._decode(body[first : first + _BATCH], 0)
            self._decode([rows[-1] for rows in branches], len(branches), embeddings=True)
            for index in range(len(branches)):
                state = llama_cpp.llama_get_embeddings_ith(self._handle, index)
                states.append(np.ctypeslib.as_array(state, (self._weights.width,)).copy())
        return np.stack(states)

    def logits_along(self, endings: Sequence[Sequence[int]]) -> Iterator[Floats]:
        """The logits after every token of every short ending, in order. `tokens` stay as they are."""
        for branches in self._branched(endings):
            rows = [row for rows in branches for row in rows]
            for first in range(0, len(rows), _BATCH):
                part = rows[first : first + _BATCH]
                self._decode(part, len(part))
                yield from self._logits(len(part))

    def save(self, path: Path) -> bool:
        tokens = (llama_cpp.llama_token * len(self.tokens))(*self.tokens)
        return bool(
            llama_cpp.llama_state_seq_save_file(self._handle, str(path).encode(), 0, tokens, len(tokens))
        )

    def load(self, path: Path, length: int) -> bool:
        self.rewind(0)
        self._make_room(length)
        tokens, count = (llama_cpp.llama_token * self.size)(), ctypes.c_size_t()
        loaded = llama_cpp.llama_state_seq_load_file(
            self._handle, str(path).encode(), 0, tokens, self.size, ctypes.byref(count)
        )
        self.tokens = tokens[: count.value] if loaded else []
        return bool(loaded)

    def _make_room(self, count: int) -> None:
        if (needed := len(self.tokens) + count) > self.size:
            raise EngineError(
                "too_long", f"That is more than the model can hold at once ({self.size} tokens)."
            )
        if needed > self._cells:
            self._grow(min(self.size, 1 << (needed - 1).bit_length()))

    def _grow(self, cells: int) -> None:
        old = self._handle
        state = (ctypes.c_uint8 * llama_cpp.llama_state_seq_get_size(old, 0))()
        llama_cpp.llama_state_seq_get_data(old, state, len(state), 0)
        self._open(cells)
        llama_cpp.llama_free(old)
        if self.tokens and not llama_cpp.llama_state_seq_set_data(self._handle, state, len(state), 0):
            self.tokens = []
            raise EngineError("model_failed", "There is not enough memory to run this model.")

    def _padding(self, tokens: Sequence[int]) -> list[int]:
        """Tokens to read and then forget, since four take less time than two or three."""
        count = -len(tokens) % ROWS
        fits = len(self.tokens) + len(tokens) + count <= self._cells
        return [tokens[-1]] * count if count < ROWS - 1 and fits and self._weights.rewinds else []

    def _rows(self, tokens: Sequence[int], sequence: int) -> list[Row]:
        return [(token, position, sequence) for position, token in enumerate(tokens, len(self.tokens))]

    def _logits(self, count: int) -> list[Floats]:
        pointers = (llama_cpp.llama_get_logits_ith(self._handle, index) for index in range(-count, 0))
        return [np.ctypeslib.as_array(pointer, (self._weights.vocabulary,)) for pointer in pointers]

    def _branched(self, endings: Sequence[Sequence[int]]) -> Iterator[list[list[Row]]]:
        """Give each ending a branch, about a batch at a time: a token pays for other branches' cells."""
        waiting = deque(endings)
        while waiting:
            group = [waiting.popleft()]
            while waiting and len(group) < self._branches and sum(map(len, [*group, waiting[0]])) <= _BATCH:
                group.append(waiting.popleft())
            self._make_room(sum(map(len, group)))
            for branch in range(1, len(group) + 1):
                llama_cpp.llama_memory_seq_cp(self._memory, 0, branch, -1, -1)
            try:
                yield [self._rows(ending, branch) for branch, ending in enumerate(group, 1)]
            finally:
                for branch in range(1, len(group) + 1):
                    llama_cpp.llama_memory_seq_rm(self._memory, branch, -1, -1)

    def _decode(self, rows: list[Row], outputs: int, padding: int = 0, embeddings: bool = False) -> None:
        llama_cpp.llama_set_embeddings(self._handle, embeddings)
        batch = self._batch
        batch.n_tokens = len(rows)
        for index, (token, position, sequence) in enumerate(rows):
            batch.token[index] = token
            batch.pos[index] = position
            batch.n_seq_id[index] = 1
            batch.seq_id[index][0] = sequence
            batch.logits[index] = 0 < len(rows) - padding - index <= outputs
        if not (status := llama_cpp.llama_decode(self._handle, batch)):
            return
        # llama.cpp takes back the cells of a batch that failed, but a recurrent state is half updated.
        self.rewind(len(self.tokens) if self._weights.rewinds else 0)
        if status == _ABORTED:
            raise Cancelled
        raise EngineError("model_failed", f"llama.cpp could not run the model (error {status}).")
