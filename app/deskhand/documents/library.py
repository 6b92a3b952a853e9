"""The user's documents: what has been read of them, and the folders that are kept searchable."""

import base64
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from deskhand import paths
from deskhand.calls import Call, Cancelled
from deskhand.documents import scanning
from deskhand.documents.cache import READER, Cache
from deskhand.documents.excerpts import excerpts
from deskhand.documents.index import Index
from deskhand.documents.pinpoint import pinpoint
from deskhand.documents.search import Shelf, search, subject
from deskhand.documents.upkeep import Deadline, Upkeep
from deskhand.engine.interface import Encoder, Models
from deskhand.events import Frontend
from deskhand.registry.loading import load_skill
from deskhand.runtime.exchange import data_of
from deskhand.runtime.grants import may_read
from deskhand.runtime.runner import Runner
from deskhand.runtime.scope import Caller, Scope
from deskhand.sdk import Denied, Json, SkillError
from deskhand.store.notes import Notes
from deskhand.store.settings import Settings

_WAIT_FOR_FILES, _WAIT_SECONDS = 20, 10.0
"""How long a question waits for changed files. A backlog, or a long scan, is left to the background."""


@dataclass(frozen=True)
class Status:
    folders: list[Path]
    indexed: int
    waiting: int
    failed: dict[Path, str]
    """Each file that could not be read, with the reason."""


class Library:
    def __init__(self, settings: Settings, runner: Runner, models: Models, notes: Notes) -> None:
        self._settings, self._runner, self._models, self._notes = settings, runner, models, notes
        self.index = Index(paths.home() / "library.db")
        self._cache = Cache(self.index)
        self._upkeep = Upkeep(self._catch_up, lambda: settings.folders, scanning.is_document)
        self._waiting: dict[Path, str] = {}

    def add(self, folder: Path) -> None:
        """Grant a folder. Adding it again gives the files that failed another try."""
        folder = folder.resolve()
        if not folder.is_dir():
            raise SkillError("not_found", f"There is no folder at {folder}.")
        self._settings.set(
            "folders", [str(path) for path in dict.fromkeys([*self._settings.folders, folder])]
        )
        self.index.unlink(path for path, file in self.index.files(folder).items() if file.error)
        self._upkeep.wake()

    def remove(self, folder: Path) -> None:
        folder = folder.resolve()
        if folder not in self._settings.folders:
            raise SkillError("not_found", f"{folder} is not one of the library's folders.")
        with self.pause():
            self._settings.set("folders", [str(path) for path in self._settings.folders if path != folder])
            self.forget([folder])
            self._upkeep.wake()

    def forget(self, removed: Iterable[Path]) -> None:
        """Erase the text of these files and folders, except what the library's folders hold."""
        folders = self._settings.folders
        for root in map(Path.resolve, removed):
            self._cache.memory.unlink(self._cache.memory.files(root))
            self.index.unlink(path for path in self.index.files(root) if not scanning.is_kept(path, folders))
        self._cache.memory.erase()
        self.index.erase()

    def start(self) -> None:
        self._upkeep.start()

    def pause(self) -> AbstractContextManager[None]:
        return self._upkeep.pause()

    def close(self) -> None:
        self._upkeep.close()
        self._cache.memory.close()
        self.index.close()

    def sync(self, front: Frontend) -> Status:
        """Make the folders searchable by keyword now."""
        folders = self._settings.folders
        try:
            self._waiting, _ = scanning.scan(self.index, folders, front)
            self._index(
                self._waiting, front, lambda path: not {*self._settings.folders}.isdisjoint(path.parents)
            )
        finally:
            # A folder that was removed meanwhile, perhaps by another process, must leave nothing behind.
            if removed := set(folders) - set(self._settings.folders):
                self._waiting = {}
                self.forget(removed)
        return self.status()

    def status(self) -> Status:
        folders = self._settings.folders
        files = {path: file for folder in folders for path, file in self.index.files(folder).items()}
        failed = {path: file.error for path, file in files.items() if file.error}
        return Status(folders, sum(file.indexed for file in files.values()), len(self._waiting), failed)

    def page_image(self, path: Path, page: int, quote: str) -> bytes:
        """A PNG. Raises `SkillError` for a file that has no fixed pages, needs a password or is gone."""
        renderer = load_skill(paths.bundled("resources") / "internal" / "mark_page", "builtin")
        arguments = {"path": str(path), "page": page, "quote": quote}
        call = self._runner.run(
            renderer, arguments, Scope(paths=frozenset({Path(path).resolve()})), logged=False
        )
        return base64.b64decode(data_of(call)["png"])

    def serve(self, caller: Caller, asked: Json) -> Any:
        """The `documents` service."""
        operations = {
            "recall": self._cache.recall,
            "keep": self._cache.keep,
            "search": self._search,
            "find": self._find,
        }
        if asked.get("op") not in operations:
            raise SkillError("bad_request", f"The documents service takes an op: {', '.join(operations)}.")
        return operations[asked["op"]](caller, asked)

    @property
    def _encoder(self) -> Encoder | None:
        return self._models.encoder if self._models.encoder_state.usable else None

    def _catch_up(self, cancel: threading.Event) -> None:
        front = Frontend(cancel=cancel)
        self.sync(front)
        documents = {file.document for file in self.index.files().values() if file.document and file.indexed}
        while documents and not self._upkeep.due and (encoder := self._encoder):
            front.raise_if_cancelled()
            started = time.monotonic()
            if not self.index.embed_some(encoder, documents, 16, cancel):
                break
            # The encoder also serves requests, so it cannot run at low priority: it rests half the time.
            cancel.wait(time.monotonic() - started)

    def _index(
        self, waiting: dict[Path, str], front: Frontend, wanted: Callable[[Path], bool] = lambda path: True
    ) -> None:
        def read(path: Path) -> Call:
            scope = Scope(
                Frontend(cancel=front.cancel), paths=frozenset({path}), context={"background": True}
            )
            return self._runner.run(READER, {"path": str(path)}, scope, logged=False)

        scanning.index_files(self.index, waiting, read, front, wanted)
        self.index.erase()

    def _shelves(self, caller: Caller, given: list[str]) -> tuple[list[Shelf], list[str]]:
        """The documents at the given paths, or in the library; and the names of those left out."""
        caller.require("documents")
        named = [Path(path).resolve() for path in given]
        if not all(may_read(caller.scope, path) for path in named):
            raise Denied("not_granted", "A skill may search only what you attach or name, and the library.")
        folders = [path for path in named if path.is_dir()] if named else self._settings.folders
        found: dict[Index, dict[int, str]] = {self.index: {}, self._cache.memory: {}}
        unread = []
        for path in (path for path in named if path not in folders):
            try:
                index, document = self._attached(caller, path)
                found[index][document] = str(path)
            except SkillError as failure:
                if len(named) == 1 or failure.code == "disabled":
                    raise
                unread.append(path.name)
        if folders:
            unread += self._gather(caller, folders, found[self.index])
        return [Shelf(index, names) for index, names in found.items() if names], unread

    def _gather(self, caller: Caller, folders: list[Path], names: dict[int, str]) -> list[str]:
        front = caller.scope.front
        waiting, files = scanning.scan(self.index, folders, front)
        changed, refusal = list(waiting), None
        in_background = self._upkeep.running and folders == self._settings.folders
        try:
            if not in_background:
                self._index(waiting, front)
            elif len(waiting) <= _WAIT_FOR_FILES:
                self._index(waiting, replace(front, cancel=Deadline(_WAIT_SECONDS, front.cancel)))
        except Cancelled:
            front.raise_if_cancelled()
        except Denied as denied:
            refusal = denied
        for path in changed:
            if path not in waiting:
                files |= self.index.files(path)
        for name, file in sorted((str(path), file) for path, file in files.items()):
            if file.document and file.indexed:
                names.setdefault(file.document, name)
        if refusal and not names:
            raise refusal
        return [path.name for path in (*waiting, *(path for path, file in files.items() if file.error))]

    def _attached(self, caller: Caller, path: Path) -> tuple[Index, int]:
        def ready() -> tuple[Index, int] | None:
            with suppress(FileNotFoundError):
                if (place := self._cache.find(path, caller.scope)) and place[0].add(place[1]):
                    return place
            return None

        if not (place := READER in self._runner.registry.enabled() and ready()):
            data_of(caller.run(READER, {"path": str(path)}))
            place = ready()
        if not place:
            raise SkillError("index_unusable", f"{path.name} changed while it was read, or the disk is full.")
        return place

    def _search(self, caller: Caller, asked: Json) -> Json:
        given = list(asked.get("paths") or [])
        shelves, unread = self._shelves(caller, given)
        question, encoder = str(asked["query"])[:2000], self._encoder
        with closing(Index(None)) as jotted:
            if not given and caller.skill.manifest.permissions.notes and (notes := self._notes.all()):
                shelves.append(
                    Shelf(jotted, {jotted.add_text(note.text): f"note {note.id}" for note in notes})
                )
            passages = search(question, shelves, encoder, caller.scope.front.cancel)
        self._upkeep.wake()
        found = excerpts(question, passages, encoder)
        # The reader finds an answer in passages on any subject, so it reads only what has passed the bar.
        # Whoever has chosen a larger model for prose wants its answers.
        if encoder and found["excerpts"] and subject(question) and not self._settings.get("endpoint.url"):
            found |= pinpoint(question, passages, encoder)
        return {
            "passages": passages,
            **found,
            "documents": sum(len(shelf.names) for shelf in shelves),
            "unread": unread,
        }

    def _find(self, caller: Caller, asked: Json) -> Json:
        """Every file that holds all the query's words in one passage, with the first such passage."""
        given = list(asked.get("paths") or [])
        shelves, unread = self._shelves(caller, given)
        roots = [Path(path).resolve() for path in given] or self._settings.folders
        found = []
        for shelf in shelves:
            hits = map(shelf.index.passage, shelf.index.holding(str(asked["query"]), shelf.names.keys()))
            first = {hit.document: hit for hit in hits if hit}
            found += [
                {"file": str(path), "page": hit.page, "text": hit.text}
                for root in roots
                for path, file in shelf.index.files(root).items()
                if (hit := first.get(file.document or 0))
            ]
        return {"passages": found, "unread": unread}
