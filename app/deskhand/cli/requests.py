"""What `ask` and `route` share: one request or a batch, timed apart from loading."""

import io
import json
import threading
import time
import traceback
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from deskhand.assistant import upkeep
from deskhand.assistant.core import Core
from deskhand.cli.terminal import progress
from deskhand.sdk import Json, SkillError
from deskhand.sdk.decoding import decode


def add_request_arguments(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("text", nargs="?", metavar="TEXT", help="the request")
    source.add_argument("--batch", type=Path, metavar="FILE", help="JSON Lines of id, query and attachments")
    parser.add_argument(
        "--attach", action="append", default=[], metavar="PATH", help="a file or folder; repeatable"
    )


def read_lines(path: Path, needed: str) -> list[Json]:
    """The objects of a JSON Lines file, each of which has text under the key `needed`."""
    found = []
    for number, line in enumerate(io.StringIO(decode(path.read_bytes()), newline=None), 1):
        if line.strip():
            try:
                value = json.loads(line)
            except ValueError as error:
                raise SkillError("invalid_json", f"{path}, line {number}, is not JSON: {error}") from error
            if not isinstance(value, dict) or not isinstance(value.get(needed), str):
                raise SkillError("invalid_json", f'{path}, line {number}, has no "{needed}".')
            found.append(value)
    return found


def load_models(core: Core, *, chat_model: bool = True, prepared: bool = False) -> None:
    """A model that fails to load is reported by the request that needs it."""
    progress("Loading models")
    with suppress(SkillError):
        if chat_model:
            core.models.start()
        core.selector.warm()
        if chat_model and core.models.state.usable:
            core.models.llm.count_tokens([""])
            if prepared:
                upkeep.prepare(core, threading.Event(), progress)
    progress("")


def seconds_since(start: float) -> Json:
    return {"seconds": round(time.perf_counter() - start, 4)}


def run_batch(cases: list[Json], work: Callable[[Json], Json]) -> int:
    """A line that fails gets an `error`, and the rest go on."""
    failed = False
    for case in cases:
        start = time.perf_counter()
        try:
            result = work(case) | seconds_since(start)
        except SkillError as error:
            result, failed = {"error": error.as_json()}, True
        except Exception as error:
            traceback.print_exc()
            result, failed = {"error": SkillError("internal", repr(error)).as_json()}, True
        progress("")
        print(json.dumps({"id": case.get("id")} | result, ensure_ascii=False), flush=True)
    return int(failed)


def attachments_of(case: Json, args: Namespace) -> list[str]:
    listed = case.get("attachments") or []
    return [*args.attach, *map(str, listed if isinstance(listed, list) else [listed])]
