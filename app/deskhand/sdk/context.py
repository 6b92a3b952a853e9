"""The `ctx` that an executor is given."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deskhand.sdk.errors import Json

if TYPE_CHECKING:
    from deskhand.sdk.http import Http


@dataclass
class Context:
    scratch: Path
    """The only folder that the skill can write to. It is removed after the call."""

    context: Json
    """The context fields that the manifest declares."""

    sources: dict[str, list[str | None]]
    """For each `format: text` argument, the file or URL that each of its values was read from."""

    send: Callable[[str, Json], Any]

    def request(self, service: str, /, **arguments: Any) -> Any:
        """Ask one of the host's services. Its refusal is raised here as a `SkillError`."""
        return self.send(service, arguments)

    @cached_property
    def http(self) -> "Http":
        from deskhand.sdk.http import Http

        return Http(self)

    def generate(
        self,
        prompt: str,
        *,
        system: str | None = None,
        max_tokens: int = 256,
        words: int | None = None,
        schema: Json | None = None,
        stream: bool = False,
    ) -> Any:
        """Have the model write text or, given a `schema`, a value that is valid for it.

        A text ends with the sentence that brings it to `words`. With `stream`, the user sees it arrive.
        """
        return self.request(
            "generate",
            prompt=prompt,
            system=system,
            max_tokens=max_tokens,
            words=words,
            schema=schema,
            stream=stream,
        )

    def progress(self, done: float | str = 0, total: float | None = None, note: str = "") -> None:
        """Report progress, as a count or in words, which also renews the timeout."""
        count, words = (0, done) if isinstance(done, str) else (done, note)
        self.request("progress", done=count, total=total, note=words)

    def show(self, text: str) -> None:
        """Show part of the reply before the call has ended."""
        self.request("show", text=text)
