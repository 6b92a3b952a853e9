"""From turns to a prompt, through the model's own chat template."""

import re
from collections.abc import Sequence
from typing import Any, cast

import jinja2
from llama_cpp.llama_chat_format import CHATML_CHAT_TEMPLATE, Jinja2ChatFormatter

from deskhand.engine.interface import EngineError, Turn

SEAM = "\U0010fffd"
"""Where a prompt is cut before it is tokenized, so that a marker which a user typed stays text."""

_REQUEST = "\U0010fffc"


class ChatTemplate:
    def __init__(
        self, source: str | None, bos: str, eos: str, needs_bos: bool, markers: Sequence[str]
    ) -> None:
        self._formatter = Jinja2ChatFormatter(source or CHATML_CHAT_TEMPLATE, eos_token=eos, bos_token=bos)
        self._opening = bos if needs_bos else ""
        self._marker_start = re.compile(f"(?={'|'.join(map(re.escape, markers)) or '(?!)'}).", re.DOTALL)

    def render(self, turns: Sequence[Turn]) -> str:
        """The prompt, up to where the model's answer begins."""
        defused = [
            Turn(role=turn["role"], content=self._marker_start.sub(rf"\g<0>{SEAM}", turn["content"]))
            for turn in turns
        ]
        try:
            prompt = self._apply(defused)
        except (ValueError, jinja2.TemplateError):
            try:
                prompt = self._apply(_alternating(defused))
            except (ValueError, jinja2.TemplateError) as error:
                raise EngineError("model_failed", f"This model's chat template failed: {error}") from error
        return prompt if prompt.startswith(self._opening) else self._opening + prompt

    def head(self, prefix: Sequence[Turn]) -> str:
        """What every prompt shares that has a user's turn after `prefix`."""
        return self.render([*prefix, Turn(role="user", content=_REQUEST)]).rpartition(_REQUEST)[0]

    def _apply(self, turns: list[Turn]) -> str:
        return str(self._formatter(messages=cast(Any, turns), enable_thinking=False).prompt)


def _alternating(turns: list[Turn]) -> list[Turn]:
    """For templates that know no system role, and insist that the user and the model take turns."""
    merged = [Turn(role="user", content="")]
    for turn in turns:
        if (turn["role"] == "assistant") == (merged[-1]["role"] == "assistant"):
            merged[-1]["content"] = f"{merged[-1]['content']}\n\n{turn['content']}".lstrip()
        else:
            merged.append(
                Turn(role="assistant" if turn["role"] == "assistant" else "user", content=turn["content"])
            )
    return merged
