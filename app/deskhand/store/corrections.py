"""What the user said that a request should have run. Each is an example for routing, and a test case."""

import json
from dataclasses import dataclass

from deskhand.store.database import Database


@dataclass(frozen=True)
class Correction:
    text: str
    attached: tuple[str, ...]
    """The kinds of what came with it, such as `pdf`; never a file's name."""

    skill: str | None
    """None for a request that needs no skill."""


class Corrections:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, correction: Correction) -> None:
        """Replaces an earlier correction of the same request."""
        with self._database.write() as db:
            db.execute(
                "insert or replace into corrections values (?, ?, ?)",
                [correction.text, json.dumps(correction.attached), correction.skill],
            )

    def all(self) -> list[Correction]:
        """Oldest first."""
        rows = self._database.query("select * from corrections order by rowid")
        return [Correction(row["text"], tuple(json.loads(row["attached"])), row["skill"]) for row in rows]
