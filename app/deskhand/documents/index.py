"""Passages, found by keyword or by meaning."""

import sqlite3
import threading
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from deskhand.documents.passages import passages
from deskhand.documents.store import Store, listed
from deskhand.sdk.prose.keywords import keywords

if TYPE_CHECKING:
    from deskhand.engine.interface import Encoder, Vectors

_SHIFT = 24
"""A passage's id is its document's id shifted by this, plus its position, so no join is needed to filter."""

_MOST_POSTINGS = 25_000
"""Ranking costs time for each passage that matches, and the commonest terms add the least."""

_AMONG = "in (select value from json_each(?))"
_MATCHING = f"from terms where terms match ? and rowid >> {_SHIFT} {_AMONG}"


@dataclass(frozen=True)
class Passage:
    document: int
    page: int
    text: str


def _ids(document: int) -> tuple[int, int]:
    return document << _SHIFT, ((document + 1) << _SHIFT) - 1


class Index(Store):
    _signs: tuple[Any, Any, Any] = (None, None, None)
    """The state of the store that they were loaded in, passage ids, and the signs of their vectors."""

    def add(self, document: int) -> bool:
        """Index a document, once all its pages are read. Tells whether it can be searched."""
        if self.query("select 1 from documents where id = ? and passage_count is not null", [document]):
            return True
        count, pages = self.pages(document)
        if count != len(pages):
            return False
        rows = [
            (at, *passage) for at, passage in enumerate(passages(list(pages.values())), _ids(document)[0])
        ]
        terms = [(at, " ".join(keywords(text))) for at, _, text in rows]
        with self.write() as db:
            claim = "update documents set passage_count = ? where id = ? and passage_count is null"
            if db.execute(claim, [len(rows), document]).rowcount:
                db.executemany("insert into passages values (?, ?, ?)", rows)
                db.executemany("insert into terms (rowid, keywords) values (?, ?)", terms)
        return True

    def add_text(self, text: str) -> int:
        """Index a text that no file holds. Gives its document's id."""
        with self.write() as db:
            document = db.execute("insert into documents default values").lastrowid or 0
        self.keep(document, 1, {1: text})
        self.add(document)
        return document

    def erase(self) -> None:
        """Remove all that came from files that have changed, gone or been forgotten."""
        self.erase_unlinked(self._unindex)

    @staticmethod
    def _unindex(db: sqlite3.Connection, documents: list[int]) -> None:
        removed = 0
        for ids in map(_ids, documents):
            rows = db.execute("select id, text from passages where id between ? and ?", ids).fetchall()
            db.executemany(
                "insert into terms (terms, rowid, keywords) values ('delete', ?, ?)",
                ((at, " ".join(keywords(text))) for at, text in rows),
            )
            removed += db.execute("delete from passages where id between ? and ?", ids).rowcount
            db.execute("delete from vectors where id between ? and ?", ids)
        if removed:
            # FTS5 only marks terms as deleted; merging its segments drops them.
            db.execute("insert into terms (terms) values ('optimize')")

    def passage(self, at: int) -> Passage | None:
        rows = self.query("select page, text from passages where id = ?", [at])
        return Passage(at >> _SHIFT, *rows[0]) if rows else None

    def openings(self, documents: Collection[int], limit: int) -> list[int]:
        """The first passages of each document, `limit` at most in all."""
        return [_ids(document)[0] + at for document in documents for at in range(limit // len(documents))]

    def by_keywords(self, terms: Collection[str], documents: Collection[int], limit: int) -> list[int]:
        counted = self.query(
            f"select doc, term from vocabulary where term {_AMONG} order by doc", [listed(terms)]
        )
        kept, postings = list[str](), 0
        for count, term in counted:
            postings += count
            if postings > _MOST_POSTINGS and len(kept) >= 2:
                break
            kept.append(f'"{term}"')
        sql = f"select rowid {_MATCHING} order by bm25(terms) limit ?"
        return (
            [row[0] for row in self.query(sql, [" OR ".join(kept), listed(documents), limit])] if kept else []
        )

    def holding(self, query: str, documents: Collection[int]) -> list[int]:
        """For each document, the first passage that holds all the keywords."""
        wanted = " ".join(f'"{term}"' for term in keywords(query)[:64])
        sql = f"select min(rowid) {_MATCHING} group by rowid >> {_SHIFT}"
        return [row[0] for row in self.query(sql, [wanted, listed(documents)])] if wanted else []

    def embed_some(
        self,
        encoder: "Encoder",
        documents: Collection[int],
        limit: int,
        cancel: threading.Event | None = None,
    ) -> int:
        """Embed up to `limit` passages that have no vector from this encoder. Gives how many it did."""
        import numpy as np

        waiting = self.query(
            "select id, iif(encoder is ?, embedded, 0) as done from documents "
            f"where id {_AMONG} and done < passage_count order by id desc limit ?",
            [encoder.key, listed(documents), limit],
        )
        rows: list[Any] = []
        for document, done in waiting:
            first, last = _ids(document)
            sql = "select id, text from passages where id between ? and ? order by id limit ?"
            rows += self.query(sql, [first + done, last, limit - len(rows)])
        if not rows:
            return 0
        vectors = encoder.embed([text for _, text in rows], cancel=cancel)
        with self.write() as db:
            for (at, _), vector in zip(rows, vectors, strict=True):
                document, position = divmod(at, 1 << _SHIFT)
                advance = "update documents set embedded = ?, encoder = ? where id = ?"
                if db.execute(advance, [position + 1, encoder.key, document]).rowcount:
                    if not position:
                        db.execute("delete from vectors where id between ? and ?", _ids(document))
                    blobs = np.packbits(vector > 0).tobytes(), vector.astype(np.float16).tobytes()
                    db.execute("insert or replace into vectors values (?, ?, ?)", [at, *blobs])
        return len(rows)

    def by_meaning(
        self, query: str, encoder: "Encoder", documents: Collection[int], limit: int
    ) -> dict[int, float]:
        """The nearest passages, with their cosines. Signs shortlist them, so few vectors are loaded."""
        import numpy as np

        ids, signs = self._load_signs(encoder.key)
        allowed = np.flatnonzero(np.isin(ids >> _SHIFT, list(documents)))
        if not allowed.size:
            return {}
        vector: Vectors = encoder.embed([query])[0]
        distances = np.bitwise_count(signs[allowed] ^ np.packbits(vector > 0)).sum(axis=1, dtype=np.uint16)
        shortlist = ids[allowed[np.argsort(distances, kind="stable")[:400]]].tolist()
        cosines = {
            at: float(np.frombuffer(blob, np.float16) @ vector)
            for at, blob in self.query(
                f"select id, vector from vectors where id {_AMONG}", [listed(shortlist)]
            )
        }
        return dict(sorted(cosines.items(), key=lambda item: -item[1])[:limit])

    def _load_signs(self, encoder: str) -> tuple[Any, Any]:
        import numpy as np

        state = encoder, self.query("select id, embedded from documents where encoder = ?", [encoder])
        if state != self._signs[0]:
            documents = listed(document for document, _ in state[1])
            rows = self.query(f"select id, signs from vectors where id >> {_SHIFT} {_AMONG}", [documents])
            signs = np.frombuffer(b"".join(row[1] for row in rows), np.uint8)
            self._signs = (
                state,
                np.array([row[0] for row in rows], np.int64),
                signs.reshape(len(rows) or 1, -1),
            )
        return self._signs[1:]
