"""A call while it runs."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from deskhand.calls import Call
from deskhand.registry.registry import Snapshot
from deskhand.runtime.scope import Scope
from deskhand.sdk import Json

Question = TypeVar("Question")
Answer = TypeVar("Answer")


@dataclass
class Job:
    call: Call
    scope: Scope
    logged: bool
    meta: Json
    snapshot: Snapshot
    """The skills as they were when the outermost call began."""

    passwords: list[str] = field(default_factory=list)
    _turns: threading.Lock = field(default_factory=threading.Lock)
    """A workflow's nested calls may run at once."""

    @property
    def amendable(self) -> bool:
        """Whether a follow-up ("shorter") may run it again from its logged arguments."""
        return self.logged and self.call.parent is None

    def spent(self, stage: str, seconds: float) -> None:
        stages = self.meta.setdefault("stages", {})
        stages[stage] = round(stages.get(stage, 0) + seconds, 4)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self.spent(name, time.perf_counter() - started)

    def inner_scope(self) -> Scope:
        """With the files that the host has made for this call, and one question to the user at a time."""
        front = self.scope.front
        approve, ask_password = self._in_turn(front.approve), self._in_turn(front.ask_password)
        made = {Path(path).resolve() for path in self.meta.get("made", [])}
        front = replace(front, approve=approve, ask_password=ask_password)
        return replace(self.scope, paths=self.scope.paths | made, front=front)

    def adopt(self, nested: Call) -> None:
        """What a nested call changed, this one changed."""
        meta = nested.envelope.meta if nested.envelope else {}
        if meta.get("changed"):
            with self._turns:
                self.meta.update(changed=True, made=[*self.meta.get("made", []), *meta.get("made", [])])

    def _in_turn(self, ask: Callable[[Question], Answer]) -> Callable[[Question], Answer]:
        def ask_alone(question: Question) -> Answer:
            with self._turns:
                self.scope.front.raise_if_cancelled()
                return ask(question)

        return ask_alone
