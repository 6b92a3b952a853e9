"""Chats, their messages, the call log and settings."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    for statement in (
        """create table chats (
            id integer primary key autoincrement, title text not null, pinned integer not null default 0,
            draft text not null default '', updated real not null, deleted real)""",
        """create table messages (
            id integer primary key autoincrement,
            chat integer not null references chats on delete cascade,
            role text not null, text text not null, request text not null, attachments text not null,
            citations text not null, offers text not null, pending text not null,
            prose text not null, created real not null)""",
        "create index messages_by_chat on messages (chat, id)",
        "create index messages_by_request on messages (request)",
        "create virtual table message_terms using fts5 (terms)",
        """create trigger forget_terms after delete on messages
            begin delete from message_terms where rowid = old.id; end""",
        """create table calls (
            number integer primary key, id text not null unique, skill text not null, request text not null,
            chat integer references chats on delete cascade, parent text, started real not null,
            status text not null, seconds real, process integer not null, made text not null,
            arguments text not null, routing text not null, envelope text not null, shown text)""",
        "create index calls_by_request on calls (request)",
        "create index calls_by_chat on calls (chat)",
        "create index calls_by_status on calls (status)",
        "create table settings (key text primary key, value text not null)",
    ):
        db.execute(statement)
