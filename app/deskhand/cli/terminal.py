"""Printing results, and talking to the user at a terminal."""

import getpass
import json
import re
import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from deskhand.calls import Cancelled
from deskhand.events import Approval, Event, Frontend, Progress, TextWritten
from deskhand.sdk import SkillError

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    """A document or a page must not be able to drive the terminal."""
    return _CONTROLS.sub(lambda found: "\n" if found[0] == "\f" else "", text)


def show(args: Namespace, value: Any, readable: str) -> int:
    """Print `value` under --json, and otherwise its readable form."""
    if args.json:
        print(json.dumps(value, ensure_ascii=False, default=str), flush=True)
    elif readable:
        print(plain(readable), flush=True)
    return 0


def fail(args: Namespace, error: SkillError) -> int:
    print(f"deskhand: {plain(error.message)}", file=sys.stderr)
    show(args, {"status": "error", "error": error.as_json()}, "")
    return 1


def table(rows: Iterable[Sequence[object]]) -> str:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=False)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def progress(note: str, done: float = 0, total: float | None = None) -> None:
    """One line on standard error that overwrites itself; an empty `note` clears it."""
    if sys.stderr.isatty():
        share = f" {done / total:.0%}" if total else ""
        print(f"\r\x1b[K{plain(note)[:70]}{share}", end="", file=sys.stderr, flush=True)


class Terminal:
    """One request's front end. With neither --yes nor a terminal, nothing is approved."""

    def __init__(self, *, yes: bool = False, stream: bool = False) -> None:
        self._yes = yes
        self._stream = stream
        self._prompting: threading.Thread | None = None
        self.streamed = ""
        self.lacked_approval = False
        self.front = Frontend(self._emit, self.approve, self._ask_password)

    @contextmanager
    def stoppable(self) -> Iterator[None]:
        """Ctrl-C acts as Stop, so that the call ends in an envelope. A second one interrupts as usual."""

        def stop(*signalled: object) -> None:
            signal.signal(signal.SIGINT, usual)
            self.front.cancel.set()
            if self._prompting is threading.current_thread():  # else Python would resume the read
                raise Cancelled

        usual = signal.signal(signal.SIGINT, stop)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, usual)

    @contextmanager
    def _prompt(self) -> Iterator[None]:
        self._prompting = threading.current_thread()
        try:
            self.front.raise_if_cancelled()
            yield
        finally:
            self._prompting = None

    def _emit(self, event: Event) -> None:
        if isinstance(event, TextWritten) and self._stream:
            if not self.streamed:
                progress("")
            self.streamed += event.text
            print(plain(event.text), end="", flush=True)
        elif isinstance(event, Progress) and (not self.streamed or self.streamed.endswith("\n")):
            progress(event.note, event.done, event.total)

    def approve(self, approval: Approval) -> bool:
        if self._yes:
            return True
        progress("")
        print(plain("\n  ".join([approval.title, *approval.lines])), file=sys.stderr)
        if not (sys.stdin and sys.stdin.isatty()):
            print("Not done. Run it again with --yes to agree.", file=sys.stderr)
            self.lacked_approval = True
            return False
        with self._prompt():
            print("Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
            return sys.stdin.readline().strip().lower() in ("y", "yes")

    def _ask_password(self, prompt: str) -> str | None:
        with self._prompt():
            return getpass.getpass(f"{plain(prompt)} ") if sys.stdin and sys.stdin.isatty() else None
