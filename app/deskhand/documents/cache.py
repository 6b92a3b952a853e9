"""What read_document may take from the extraction cache, and put in it."""

import hashlib
from contextlib import suppress
from pathlib import Path

from deskhand.documents.index import Index
from deskhand.documents.store import signature
from deskhand.runtime.scope import Caller, Scope
from deskhand.sdk import Denied, Json, SkillError
from deskhand.sdk.reading.document import MAX_BYTES

READER = "read_document"
_REFUSAL = f"Only {READER} may use the extraction cache, for its own file."


class Cache:
    """Text that needed a password stays in memory, and is given only to the chat that unlocked it."""

    def __init__(self, disk: Index) -> None:
        self.disk = disk
        self.memory = Index(None)

    def find(self, path: Path, scope: Scope) -> tuple[Index, int] | None:
        """Where the file's present content is kept, if it has been read."""
        signed = signature(path.stat())
        for index, expected in ((self.memory, f"{_owner(scope)}/{signed}"), (self.disk, signed)):
            file = index.files(path).get(path)
            if (
                file
                and file.document
                and file.signature == expected
                and (file.indexed or index.pages(file.document)[0])
            ):
                return index, file.document
        return None

    def recall(self, caller: Caller, asked: Json) -> Json:
        """The pages read so far. A call names its one file before it parses anything.

        So a file that takes over its parser can neither fetch nor replace the text of another.
        """
        path = Path(str(asked.get("path"))).resolve()
        builtin = caller.skill.source == "builtin" and caller.skill.name == READER
        first = caller.meta.setdefault("cache", {"path": str(path)})["path"] if builtin else None
        if first != str(path) or not caller.scope.allows(path):
            raise Denied("not_permitted", _REFUSAL)
        caller.meta["cache"] = {"path": first}
        count, pages = None, dict[int, str]()
        # Without its cache a file is still read; and the reader explains a file that cannot be opened.
        with suppress(OSError, SkillError, UnicodeError):
            index, document, signed = self._place(path, caller.scope, bool(asked.get("protected")))
            caller.meta["cache"] |= {"signature": signed, "id": document, "disk": index is self.disk}
            if not asked.get("protected"):
                count, pages = index.pages(document)
        return {"page_count": count, "pages": list(pages.items())}

    def _place(self, path: Path, scope: Scope, protected: bool) -> tuple[Index, int, str]:
        stat = path.stat()
        if not path.is_file() or stat.st_size > MAX_BYTES:
            raise OSError("not worth hashing")
        signed = signature(stat)
        with path.open("rb") as file:
            key = hashlib.file_digest(file, "sha256").hexdigest() + path.suffix.lower()
        private = f"{_owner(scope)}/{key}"
        if protected or self.memory.query("select 1 from documents where key = ?", [private]):
            return self.memory, self.memory.link(path, f"{_owner(scope)}/{signed}", private), signed
        return self.disk, self.disk.link(path, signed, key), signed

    def keep(self, caller: Caller, asked: Json) -> None:
        if "cache" not in caller.meta:
            raise Denied("not_permitted", _REFUSAL)
        with suppress(OSError, SkillError, TypeError, ValueError, KeyError):
            place, count = caller.meta["cache"], int(asked["page_count"])
            if signature(Path(place["path"]).stat()) == place["signature"]:
                pages = {
                    int(number): str(text) for number, text in asked["pages"] if 1 <= int(number) <= count
                }
                (self.disk if place["disk"] else self.memory).keep(place["id"], count, pages)


def _owner(scope: Scope) -> str:
    return str(scope.chat or scope.request)
