"""The log of calls."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from deskhand.calls import Call, Envelope
from deskhand.sdk import Json, SkillError
from deskhand.store.database import Database

_PLAIN = ("id", "skill", "request", "chat", "parent", "started")


@dataclass(frozen=True)
class Entry:
    """A line of the log, without the call's result."""

    number: int
    id: str
    skill: str
    request: str
    chat: int | None
    parent: str | None
    started: float
    status: str
    seconds: float | None


def _call(row: Json, shown: str | None = None) -> Call:
    envelope = json.loads(row["envelope"])
    if shown:
        envelope["data"] = json.loads(shown)
    return Call(
        arguments=json.loads(row["arguments"]),
        routing=json.loads(row["routing"]),
        envelope=envelope and Envelope(**envelope),
        **{name: row[name] for name in _PLAIN},
    )


def bare_meta(skill: str) -> Json:
    """The `meta` of a call that did not run to its end."""
    return {"skill": skill, "version": None, "seconds": 0}


def _is_alive(process: int) -> bool:
    import psutil

    return psutil.pid_exists(process)


class CallLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, call: Call, shown: Any = None) -> None:
        """Add a call, or record how it ended. `shown` is its data for the card, where masking altered it."""
        meta = call.envelope.meta if call.envelope else {}
        row = {name: getattr(call, name) for name in _PLAIN} | {
            "status": call.status,
            "seconds": meta.get("seconds"),
            "process": os.getpid(),
            "made": json.dumps(meta.get("made", [])),
            "arguments": json.dumps(call.arguments),
            "shown": None if shown is None else json.dumps(shown),
            "routing": json.dumps(call.routing),
            "envelope": json.dumps(call.envelope and call.envelope.as_json()),
        }
        columns, values = ", ".join(row), ", ".join(f":{name}" for name in row)
        with self._database.write() as db:
            db.execute(
                f"insert into calls ({columns}) values ({values})"
                f" on conflict (id) do update set ({columns}) = ({values})",
                row,
            )

    def _select(self, clause: str, parameters: Sequence[Any] = ()) -> list[Call]:
        return [_call(row) for row in self._database.query(f"select * from calls {clause}", parameters)]

    def get(self, call: str) -> Call | None:
        return next(iter(self._select("where id = ?", [call])), None)

    def of_request(self, request: str, *, nested: bool = True) -> list[Call]:
        """In the order that they began. Without `nested`, these are the cards: their data is as shown."""
        if nested:
            return self._select("where request = ? order by number", [request])
        rows = self._database.query(
            "select * from calls where request = ? and parent is null order by number", [request]
        )
        return [_call(row, row["shown"]) for row in rows]

    def made_in(self, chat: int) -> set[Path]:
        """The files that a chat's calls made or moved."""
        rows = self._database.query("select made from calls where chat = ? and made != '[]'", [chat])
        return {Path(path) for row in rows for path in json.loads(row["made"])}

    def argument_values(self, chat: int, name: str) -> set[str]:
        """What a chat's calls were given as one argument."""
        rows = self._database.query(
            "select json_extract(arguments, ?) as value from calls where chat = ?", [f"$.{name}", chat]
        )
        return {row["value"] for row in rows if isinstance(row["value"], str)}

    def latest(self, limit: int = -1) -> list[Call]:
        return self._select("order by number desc limit ?", [limit])

    def entries(
        self,
        *,
        skill: str = "",
        status: str | None = None,
        chat: int | None = None,
        request: str | None = None,
        before: int | None = None,
        limit: int = 200,
    ) -> list[Entry]:
        """Newest first. `skill` is any part of a name; `before` is an entry's number, for paging."""
        filters = {
            "instr(skill, ?)": skill or None,
            "status = ?": status,
            "chat = ?": chat,
            "request = ?": request,
            "number < ?": before,
        }
        used = {test: value for test, value in filters.items() if value is not None}
        rows = self._database.query(
            f"select {', '.join(Entry.__annotations__)} from calls where {' and '.join(used) or 1}"
            " order by number desc limit ?",
            [*used.values(), limit],
        )
        return [Entry(**row) for row in rows]

    def close_abandoned(self) -> None:
        """End the calls whose process died while they ran."""
        error = SkillError("interrupted", "Deskhand was closed while this call ran.").as_json()
        for row in self._database.query("select * from calls where status = 'running'"):
            if not _is_alive(row["process"]):
                ended = Envelope("cancelled", None, error, bare_meta(row["skill"]))
                self.save(replace(_call(row), envelope=ended))
