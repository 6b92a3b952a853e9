"""The list of every request that Deskhand sent."""

import time
from dataclasses import dataclass

from deskhand.store.database import Database
from deskhand.store.masking import mask_text


@dataclass(frozen=True)
class Sent:
    time: float
    skill: str
    method: str
    url: str
    status: str
    """The HTTP status, or in a word why there was none."""


class Outbound:
    def __init__(self, database: Database) -> None:
        self._database = database

    def record(self, skill: str, method: str, url: str, status: int | str | None) -> int:
        """Gives the entry's number. Record a request before it is sent, so that no kill can hide it."""
        with self._database.write() as db:
            added = db.execute(
                "insert into outbound (time, skill, method, url, status) values (?, ?, ?, ?, ?)",
                [time.time(), skill, method, mask_text(url), str(status or "")],
            )
            return added.lastrowid or 0

    def record_direct(self, skill: str) -> None:
        """A call that opens its own sockets is one entry, without its destinations."""
        self.record(skill, "DIRECT", "(its own connections, which are not checked)", None)

    def conclude(self, entry: int, status: int | str) -> None:
        with self._database.write() as db:
            db.execute("update outbound set status = ? where id = ?", [str(status), entry])

    def latest(self, limit: int = 200) -> list[Sent]:
        rows = self._database.query(
            "select time, skill, method, url, status from outbound order by id desc limit ?", [limit]
        )
        return [Sent(**row) for row in rows]

    def clear(self) -> None:
        with self._database.write() as db:
            db.execute("delete from outbound")
        self._database.erase_deleted()
