"""Plain chat: the history that fits the model, and its answer."""

from collections.abc import Callable
from pathlib import Path

from deskhand import paths
from deskhand.assistant.core import Core
from deskhand.engine.interface import Turn
from deskhand.events import Frontend, Message

_REPLY_TOKENS = 768
_TURN_OVERHEAD = 8
_RECEIPT_CHARS = 1000
_COLD_TOKENS = 600
"""The history read after a restart, where every token delays the first word."""


def prompt(name: str) -> Turn:
    text = (paths.bundled("resources") / "prompts" / f"{name}.txt").read_text(encoding="utf-8")
    return {"role": "system", "content": text.strip()}


class Conversation:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._first_message: dict[int, int] = {}

    def warm(self) -> None:
        """Have the model read the system prompt before the first message comes."""
        self._core.models.llm.generate([prompt("conversation")], max_tokens=0, conversation=True)

    def answer(self, chat: int, done: str, on_text: Callable[[str], None], front: Frontend) -> None:
        """Answer the chat's last message. `done` is what this turn's earlier steps gave."""
        writer = self._core.models.writer
        reply_tokens = min(_REPLY_TOKENS, writer.context_tokens // 4)
        system = prompt("conversation")
        budget = writer.context_tokens - reply_tokens - writer.count_tokens([system["content"]])[0] - 64
        reply = writer.generate(
            [system, *self._history(chat, done, budget)],
            max_tokens=reply_tokens,
            temperature=0.3,
            conversation=True,
            on_text=on_text,
            cancel=front.cancel,
        )
        if not reply.finished:
            on_text(" […]")

    def _content(self, message: Message, budget: int) -> str:
        text = message.text
        if message.role == "assistant" and not message.prose:
            return str(self._core.secrets.mask(text[: 2 * _RECEIPT_CHARS]))[:_RECEIPT_CHARS]
        names = ", ".join(Path(path).name for path in message.attachments[:10])
        return str(
            self._core.secrets.mask(f"{text[: 8 * budget]}\n[{names}]" if names else text[: 8 * budget])
        ).strip()

    def _history(self, chat: int, done: str, budget: int) -> list[Turn]:
        """The history grows until it no longer fits, then drops to a third at once.

        Dropping a little each turn would change the prompt's start, and so cost its whole state, each turn.
        """
        count = self._core.models.writer.count_tokens
        first = self._first_message.get(chat)
        messages = [m for m in self._core.chats.messages(chat, limit=400) if m.id >= (first or 0)]
        while messages and messages[-1].role != "user":
            messages.pop()
        texts = [self._content(message, budget) for message in messages]
        if done:
            texts[-1] = f"{self._core.secrets.mask(done)[: 2 * _RECEIPT_CHARS]}\n\n{texts[-1]}"
        sizes = [size + _TURN_OVERHEAD for size in count(texts)]
        while sizes[-1] > budget:
            keep = int(len(texts[-1]) * budget / sizes[-1] * 0.45)
            texts[-1] = f"{texts[-1][:keep]} […] {texts[-1][-keep:]}"
            sizes[-1] = count(texts[-1:])[0] + _TURN_OVERHEAD
        start = 0
        if first is None or sum(sizes) > budget:
            allowed = min(budget // 3, _COLD_TOKENS) if first is None else budget // 3
            start = len(sizes) - 1
            while start > 0 and sum(sizes[start - 1 : -1]) <= min(allowed, budget - sizes[-1]):
                start -= 1
            while messages[start].role != "user":
                start += 1
            self._first_message[chat] = messages[start].id
        turns: list[Turn] = []
        for message, text in zip(messages[start:], texts[start:], strict=True):
            # Some chat templates refuse two turns in a row from one side.
            if turns and turns[-1]["role"] == message.role:
                turns[-1]["content"] += f"\n\n{text}"
            else:
                turns.append({"role": message.role, "content": text})
        return turns
