"""What the rest of Deskhand asks of models. Every method may be called from any thread.

Calls wait for a model that is loading. They raise `EngineError` if there is none or its worker died, and
`Cancelled` soon after `cancel` is set.
"""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypedDict

from deskhand.sdk import Json, SkillError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]

OnProgress = Callable[[str, float, float | None], None]
"""Takes a note, how much is done, and of how much."""


class EngineError(SkillError):
    """A model is missing or failed; the message says what to do."""


class Turn(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Completion:
    text: str
    finished: bool
    """False if `max_tokens` cut it short."""


class Writer(Protocol):
    """Writes prose."""

    @property
    def context_tokens(self) -> int: ...

    def count_tokens(self, texts: Sequence[str]) -> list[int]: ...

    def generate(
        self,
        turns: Sequence[Turn],
        *,
        max_tokens: int,
        temperature: float = 0.0,
        conversation: bool = False,
        on_text: Callable[[str], None] | None = None,
        cancel: threading.Event | None = None,
    ) -> Completion:
        """Write the next turn. A `conversation` keeps its own prompt state, which other work leaves alone.

        With `max_tokens=0` the turns are only read, so that a later call which begins with them is quick.
        """


class LanguageModel(Writer, Protocol):
    """The local model. A `prefix` holds none of the user's content: its state is cached on disk."""

    @property
    def key(self) -> str:
        """Differs between model files; safe in a file name."""

    @property
    def thresholds(self) -> dict[str, float]:
        """What the catalogue records for routing; nothing for a model that it does not list."""

    def prepare(self, prefix: Sequence[Turn], *, cancel: threading.Event | None = None) -> None:
        """Put the state of `prefix` in the cache, unless it is there."""

    def fill(
        self,
        prefix: Sequence[Turn],
        request: str,
        schema: Json,
        *,
        history: Sequence[Turn] = (),
        lead: str = "",
        cache: bool = True,
        max_tokens: int = 512,
        cancel: threading.Event | None = None,
    ) -> Any:
        """Answer `request` with `lead`, then a value that is valid for `schema`.

        `history` comes between the prefix and the request, and never goes to the disk.
        """

    def hidden_states(
        self,
        prefix: Sequence[Turn],
        requests: Sequence[str],
        lead: str,
        *,
        cancel: threading.Event | None = None,
    ) -> "Vectors":
        """For each request, the last hidden state once the model's answer has begun with `lead`."""

    def score(
        self,
        prefix: Sequence[Turn],
        request: str,
        lead: str,
        options: Sequence[str],
        *,
        cache: bool = True,
        cancel: threading.Event | None = None,
    ) -> list[float]:
        """The log-probability of each option, as what follows `lead` in the model's answer."""


class Extract(NamedTuple):
    """The stretch of a passage that is likeliest to answer a question."""

    start: int
    end: int
    margin: float
    """By how many logits that is likelier than the passage holding no answer."""


class Encoder(Protocol):
    @property
    def key(self) -> str:
        """Differs between embedding models; safe in a file name."""

    def embed(
        self, texts: Sequence[str], *, english: bool = False, cancel: threading.Event | None = None
    ) -> "Vectors":
        """One unit vector for each text. `english` asks a second model, which has a space of its own."""

    def rerank(self, query: str, passages: Sequence[str]) -> list[float]:
        """The reranker's logit for each passage. English only."""

    def extract(self, question: str, passage: str) -> Extract | None:
        """English only. None if the reading model is absent, or fails."""


@dataclass(frozen=True)
class ModelState:
    phase: Literal["missing", "idle", "loading", "ready", "failed"]
    """`idle` is present but not loaded."""

    detail: str = ""
    """For the user: the model's name, or why there is none."""

    @property
    def usable(self) -> bool:
        return self.phase not in ("missing", "failed")


class Models(Protocol):
    """All the models together. Workers start on first use."""

    @property
    def llm(self) -> LanguageModel: ...

    @property
    def writer(self) -> Writer:
        """The local model, or the endpoint that the user chose for prose."""

    @property
    def encoder(self) -> Encoder: ...

    @property
    def state(self) -> ModelState:
        """Of the local chat model."""

    @property
    def encoder_state(self) -> ModelState: ...
