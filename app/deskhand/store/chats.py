"""Chats and their messages."""

import json
import re
import time
from dataclasses import asdict, dataclass, replace
from itertools import count
from pathlib import Path

from deskhand.events import Message
from deskhand.sdk import Json, SkillError
from deskhand.sdk.terms import terms
from deskhand.store.database import Database

_JSON_FIELDS = ("attachments", "citations", "offers", "pending", "prose")
_TITLE_CHARS = 48


@dataclass(frozen=True)
class Chat:
    id: int
    title: str
    pinned: bool
    draft: str
    updated: float


def _chat(row: Json) -> Chat:
    return Chat(row["id"], row["title"], bool(row["pinned"]), row["draft"], row["updated"])


def _message(row: Json) -> Message:
    return Message(**row | {name: json.loads(row[name]) for name in _JSON_FIELDS})


def _storable(text: str) -> str:
    """A file's name need not be valid Unicode, and SQLite takes no text that is not."""
    return text.encode(errors="replace").decode()


class Chats:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self) -> int:
        with self._database.write() as db:
            return (
                db.execute("insert into chats (title, updated) values ('', ?)", [time.time()]).lastrowid or 0
            )

    def get(self, chat: int) -> Chat:
        rows = self._database.query("select * from chats where id = ? and deleted is null", [chat])
        if not rows:
            raise SkillError("no_such_chat", f"There is no chat {chat}.")
        return _chat(rows[0])

    def all(self, limit: int = -1, titled: str = "") -> list[Chat]:
        """Pinned first, then the most recent. `titled` is any part of a title."""
        rows = self._database.query(
            "select * from chats where deleted is null and instr(lower(title), lower(?))"
            " order by pinned desc, updated desc limit ?",
            [titled, limit],
        )
        return [_chat(row) for row in rows]

    def _update(self, chat: int, column: str, value: object) -> None:
        with self._database.write() as db:
            db.execute(f"update chats set {column} = ? where id = ?", [value, chat])

    def rename(self, chat: int, title: str) -> None:
        self._update(chat, "title", title)

    def pin(self, chat: int, pinned: bool) -> None:
        self._update(chat, "pinned", pinned)

    def save_draft(self, chat: int, draft: str) -> None:
        self._update(chat, "draft", draft)

    def delete(self, chat: int) -> None:
        """Hide a chat. It can be restored until it is purged."""
        self._update(chat, "deleted", time.time())

    def restore(self, chat: int) -> None:
        self._update(chat, "deleted", None)

    def deleted(self) -> list[int]:
        return [row["id"] for row in self._database.query("select id from chats where deleted is not null")]

    def purge(self, chat: int) -> None:
        """Erase a chat, with its messages and calls."""
        with self._database.write() as db:
            # A branch shows the calls of the turns that it copied, so those pass to it.
            heir = "select max(chat) from messages where request = calls.request and chat != :chat"
            db.execute(f"update calls set chat = coalesce(({heir}), chat) where chat = :chat", {"chat": chat})
            db.execute("delete from chats where id = ?", [chat])
            # FTS5 keeps deleted terms until its segments are merged.
            db.execute("insert into message_terms (message_terms) values ('optimize')")
        self._database.erase_deleted()

    def add(self, message: Message) -> Message:
        """Save a message. The first one names its chat."""
        message = replace(message, text=_storable(message.text))
        row = asdict(message)
        del row["id"]
        row |= {name: json.dumps(row[name]) for name in _JSON_FIELDS}
        names = _storable(", ".join(Path(path).name for path in message.attachments))
        title, words = " ".join(message.text[:1000].split()) or names, " ".join(terms(message.text))
        if len(title) > _TITLE_CHARS:
            title = title[: _TITLE_CHARS - 1].rstrip() + "…"
        with self._database.write() as db:
            insert = (
                f"insert into messages ({', '.join(row)}) values ({', '.join(':' + name for name in row)})"
            )
            number = db.execute(insert, row).lastrowid or 0
            db.execute("insert into message_terms (rowid, terms) values (?, ?)", [number, words])
            db.execute(
                "update chats set updated = ?, title = iif(title = '', ?, title) where id = ?",
                [message.created, title, message.chat],
            )
        return replace(message, id=number)

    def messages(self, chat: int, *, limit: int = -1, before: int | None = None) -> list[Message]:
        """The last `limit` messages ahead of the message `before`, oldest first."""
        rows = self._database.query(
            "select * from messages where chat = ? and id < ? order by id desc limit ?",
            [chat, before or 2**62, limit],
        )
        return [_message(row) for row in reversed(rows)]

    def of_request(self, request: str) -> list[Message]:
        rows = self._database.query("select * from messages where request = ? order by id", [request])
        return [_message(row) for row in rows]

    def attachments(self, chat: int) -> list[str]:
        """Every file attached in a chat, newest first."""
        rows = self._database.query(
            "select attachments from messages where chat = ? and attachments != '[]' order by id desc",
            [chat],
        )
        return list(dict.fromkeys(path for row in rows for path in json.loads(row["attachments"])))

    def search(self, words: str, limit: int = 50) -> list[Message]:
        """Messages that hold all of `words`, newest first. The last word may be unfinished."""
        wanted = " ".join(f'"{term}"' for term in terms(words))
        if not wanted:
            return []
        rows = self._database.query(
            """select messages.* from message_terms
            cross join messages on messages.id = message_terms.rowid
            cross join chats on chats.id = messages.chat
            where message_terms match ? and deleted is null
            order by message_terms.rowid desc limit ?""",
            [wanted + "*", limit],
        )
        return [_message(row) for row in rows]

    def branch(self, message: Message) -> int:
        """A new chat with all that precedes `message`, so that an edit loses nothing."""
        with self._database.write():
            chat = self.create()
            title = re.sub(r" \(\d+\)$", "", self.get(message.chat).title)
            taken = {other.title for other in self.all(titled=title)}
            self.rename(chat, next(name for n in count(2) if (name := f"{title} ({n})") not in taken))
            for earlier in self.messages(message.chat, before=message.id):
                self.add(replace(earlier, chat=chat))
        return chat
