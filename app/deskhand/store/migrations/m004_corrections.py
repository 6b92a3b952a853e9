"""The requests that the user re-routed."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    db.execute(
        """create table corrections (
            text text not null, attached text not null, skill text, primary key (text, attached))"""
    )
