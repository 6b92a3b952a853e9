"""What was last seen in each skill's folder, its good versions, and how often it was wrongly chosen."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    for statement in (
        """create table skill_folders (
            folder text primary key, stamp text not null, seen text not null, live text, problem text)""",
        """create table skill_versions (
            folder text not null, revision text not null, source text not null, version text not null,
            manifest text not null, added real not null, primary key (folder, revision))""",
        "create table confusions (time real not null, chosen text, meant text)",
        "create index calls_by_start on calls (started)",
    ):
        db.execute(statement)
