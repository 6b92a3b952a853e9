"""Reminders. They are rows with a time, so a restart or a sleep only makes them late."""

from dataclasses import dataclass
from datetime import datetime
from itertools import count
from typing import Literal
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from deskhand.sdk import Json
from deskhand.store.database import Database

Repeat = Literal["hourly", "daily", "weekdays", "weekly", "monthly", "yearly"]

_STEPS = {
    "hourly": relativedelta(hours=1),
    "daily": relativedelta(days=1),
    "weekdays": relativedelta(days=1),
    "weekly": relativedelta(weeks=1),
    "monthly": relativedelta(months=1),
    "yearly": relativedelta(years=1),
}
_SATURDAY = 5


@dataclass(frozen=True)
class Reminder:
    id: int
    text: str
    due: float
    repeat: str | None = None
    fired: float | None = None
    """When it last went off."""


def _reminder(row: Json) -> Reminder:
    return Reminder(row["id"], row["text"], row["due"], row["repeat"], row["fired"])


def _occurrence(first: float, zone: str, repeat: str, after: float) -> float:
    """Counted from the first, on the wall clock: 9:00 outlasts a clock change, and the 31st February."""
    start = datetime.fromtimestamp(first, ZoneInfo(zone))
    times = (start + _STEPS[repeat] * number for number in count())
    return next(
        time.timestamp()
        for time in times
        if time.timestamp() > after and (repeat != "weekdays" or time.weekday() < _SATURDAY)
    )


class Reminders:
    """A reminder is waiting while it is due later than it last fired."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, text: str, due: float, repeat: str | None = None, zone: str = "UTC") -> Reminder:
        first, due = due, _occurrence(due, zone, repeat, due - 1) if repeat else due
        with self._database.write() as db:
            added = db.execute(
                "insert into reminders (text, due, repeat, first, zone) values (?, ?, ?, ?, ?)",
                [text, due, repeat, first, zone],
            )
            return Reminder(added.lastrowid or 0, text, due, repeat)

    def waiting(self) -> list[Reminder]:
        """Soonest first."""
        rows = self._database.query("select * from reminders where due > coalesce(fired, 0) order by due, id")
        return [_reminder(row) for row in rows]

    def fired_since(self, time: float) -> list[Reminder]:
        """Latest first."""
        rows = self._database.query("select * from reminders where fired >= ? order by fired desc", [time])
        return [_reminder(row) for row in rows]

    def next_due(self) -> float | None:
        return next((reminder.due for reminder in self.waiting()), None)

    def due(self, now: float) -> list[Reminder]:
        """Those to show now, marked as fired. A repeat that was missed several times shows once."""
        with self._database.write() as db:
            rows = self._database.query(
                "select * from reminders where due > coalesce(fired, 0) and due <= ? order by due, id", [now]
            )
            for row in rows:
                due = (
                    _occurrence(row["first"], row["zone"], row["repeat"], now)
                    if row["repeat"]
                    else row["due"]
                )
                db.execute("update reminders set fired = ?, due = ? where id = ?", [now, due, row["id"]])
        return [_reminder(row) for row in rows]

    def snooze(self, reminder: int, until: float) -> None:
        """A repeating reminder goes back to its schedule afterwards."""
        with self._database.write() as db:
            db.execute("update reminders set due = ?, fired = null where id = ?", [until, reminder])

    def cancel(self, reminder: int) -> None:
        with self._database.write() as db:
            db.execute("delete from reminders where id = ?", [reminder])
