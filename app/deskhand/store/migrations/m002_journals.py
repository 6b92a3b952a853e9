"""The list of outbound requests, and the journal of file changes."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    for statement in (
        """create table outbound (
            id integer primary key, time real not null, skill text not null, method text not null,
            url text not null, status text not null)""",
        """create table batches (
            id integer primary key autoincrement, request text not null,
            state text not null check (state in ('open', 'done')))""",
        "create index batches_by_request on batches (request)",
        "create index batches_by_state on batches (state)",
        # Paths are bytes, since a file's name need not be valid Unicode.
        """create table steps (
            id integer primary key, batch integer not null references batches on delete cascade,
            kind text not null, source blob not null, target blob not null, fingerprint text not null)""",
        "create index steps_by_batch on steps (batch)",
    ):
        db.execute(statement)
