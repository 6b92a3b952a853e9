"""The `generate` service: a skill has the model write text, or a value that fits a schema."""

from typing import Any

from pydantic import Field

from deskhand.engine.interface import Models, Turn
from deskhand.events import TextWritten
from deskhand.runtime.scope import Caller
from deskhand.runtime.services.asked import Asked, parse
from deskhand.sdk import Json
from deskhand.store.secrets import Secrets

_LONGEST_PROMPT = 400_000
_MOST_TOKENS = 4096


class _Generation(Asked):
    prompt: str = Field(max_length=_LONGEST_PROMPT)
    system: str | None = Field(default=None, max_length=_LONGEST_PROMPT)
    max_tokens: int = Field(default=256, gt=0)
    shape: Json | None = Field(default=None, alias="schema")
    stream: bool = False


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
    return models.writer.generate(
        [*prefix, Turn(role="user", content=prompt)],
        max_tokens=max_tokens,
        on_text=(lambda text: front.emit(TextWritten(text))) if wanted.stream else None,
        cancel=front.cancel,
    ).text
