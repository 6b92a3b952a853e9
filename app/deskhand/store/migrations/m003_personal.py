"""Notes and reminders."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    for statement in (
        """create table notes (
            id integer primary key autoincrement, text text not null, created real not null)""",
        """create table reminders (
            id integer primary key autoincrement, text text not null, due real not null,
            repeat text, first real not null, zone text not null, fired real)""",
    ):
        db.execute(statement)
