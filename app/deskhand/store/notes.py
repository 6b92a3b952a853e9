"""What the user asked Deskhand to remember."""

import time
from dataclasses import dataclass

from deskhand.store.database import Database


@dataclass(frozen=True)
class Note:
    id: int
    text: str
    created: float


class Notes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Note]:
        """Newest first."""
        return [Note(**row) for row in self._database.query("select * from notes order by id desc")]

    def add(self, text: str) -> Note:
        """Saving the same words again keeps one note."""
        with self._database.write() as db:
            db.execute("delete from notes where text = ?", [text])
            now = time.time()
            added = db.execute("insert into notes (text, created) values (?, ?)", [text, now])
            return Note(added.lastrowid or 0, text, now)

    def replace(self, note: int, text: str) -> Note:
        """The correction gets a new id, so that whatever indexed the old words drops them."""
        with self._database.write() as db:
            db.execute("delete from notes where id = ?", [note])
            corrected = self.add(text)
        self._database.erase_deleted()
        return corrected

    def delete(self, note: int) -> None:
        with self._database.write() as db:
            db.execute("delete from notes where id = ?", [note])
        self._database.erase_deleted()
