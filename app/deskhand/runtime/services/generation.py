"""The `generate` service: a skill has the model write text, or a value that fits a schema."""

from typing import Any

from pydantic import Field

from deskhand.engine.interface import Models, Turn
from deskhand.events import TextWritten
from deskhand.runtime.scope import Caller
from deskhand.runtime.services.asked import Asked, parse
from deskhand.sdk import Json
from deskhand.sdk.prose.sentences import length_of, sentences
from deskhand.store.secrets import Secrets

_LONGEST_PROMPT = 400_000
_MOST_TOKENS = 4096


class _Generation(Asked):
    prompt: str = Field(max_length=_LONGEST_PROMPT)
    system: str | None = Field(default=None, max_length=_LONGEST_PROMPT)
    max_tokens: int = Field(default=256, gt=0)
    words: int | None = Field(default=None, gt=0)
    shape: Json | None = Field(default=None, alias="schema")
    stream: bool = False


class _Enough(Exception):
    """Ends the writing, with its whole sentences."""


def serve(models: Models, secrets: Secrets, caller: Caller, asked: Json) -> Any:
    caller.require("generate")
    wanted = parse(_Generation, asked)
    front = caller.scope.front
    prefix = [Turn(role="system", content=secrets.mask(wanted.system))] if wanted.system else []
    prompt = secrets.mask(wanted.prompt)
    max_tokens = min(wanted.max_tokens, _MOST_TOKENS)
    if wanted.shape is not None:
        # A skill may put a document into `system`, so its state never goes to the disk.
        return models.llm.fill(
            prefix, prompt, wanted.shape, cache=False, max_tokens=max_tokens, cancel=front.cancel
        )
    written = ""

    def take(piece: str) -> None:
        nonlocal written
        begun = sentences(written + piece) if wanted.words else []
        if wanted.words and sum(map(length_of, begun[:-1])) >= wanted.words:
            raise _Enough((written + piece).rpartition(begun[-1])[0])
        written += piece
        if wanted.stream:
            front.emit(TextWritten(piece))

    turns = [*prefix, Turn(role="user", content=prompt)]
    try:
        return models.writer.generate(turns, max_tokens=max_tokens, on_text=take, cancel=front.cancel).text
    except _Enough as enough:
        return str(enough).rstrip()
