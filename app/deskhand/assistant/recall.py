"""What a chat's earlier turns leave for the next one to refer to."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, islice
from pathlib import Path

from deskhand import paths
from deskhand.assistant.core import Core
from deskhand.assistant.handles import path_handle, typed_paths, typed_urls
from deskhand.assistant.passages import own_words, spoken_language
from deskhand.assistant.results import records, string, tables_of, text_of
from deskhand.calls import Call
from deskhand.routing.query import Handle
from deskhand.sdk import Json

_RECENT_MESSAGES = 100


@dataclass
class Recall:
    dropped: list[str] = field(default_factory=list)
    """Files dropped since the user last wrote: they belong to the next message."""

    result: list[Handle] = field(default_factory=list)
    older: list[Handle] = field(default_factory=list)
    paths: set[Path] = field(default_factory=set)
    """Attached or typed in this chat, or made by it."""

    urls: set[str] = field(default_factory=set)
    """Typed in this chat."""

    reachable: set[str] = field(default_factory=set)
    """Addresses in the latest results that a private service supplied."""

    context: Json = field(default_factory=dict)
    """The chat's layer of context."""

    previous: Call | None = None
    pending: Json | None = None

    @property
    def handles(self) -> list[Handle]:
        return self.result + self.older

    @property
    def previous_skill(self) -> str | None:
        return self.previous.skill if self.previous else None

    def push(self, handles: Sequence[Handle], call: Call | None = None) -> None:
        """Make these the latest result."""
        self.older = [replace(handle, origin="chat") for handle in self.handles]
        self.result = [replace(handle, origin="result") for handle in handles]
        self.previous = call

    def absorb(self, calls: Sequence[Call], receipt: str = "") -> None:
        """The `receipt` of a single call stands for a result that holds no text of its own."""
        self.push([handle for call in calls for handle in _handles(call, receipt)], calls[-1])
        for meta in (call.envelope.meta for call in calls if call.envelope):
            self.paths.update(map(Path, meta.get("made", ())))
            self.reachable.update(meta.get("reachable", ()))
        # Tables that were filed for one question stay at hand for the next.
        if (used := Path(string(calls[-1].arguments, "path"))).is_relative_to(paths.pasted()):
            self.paths.add(used)
            self.older.insert(0, Handle("file", str(used), "chat"))

    def file_tables(self) -> Handle | None:
        """A file of the tables that are only on the latest card, for a skill that takes files."""
        call = self.previous
        if not call or "tables" not in call.data or any(handle.kind == "file" for handle in self.result):
            return None
        from deskhand.sdk.tables.writing import write_sheets

        path = paths.private_folder(paths.pasted() / call.id) / "tables.xlsx"
        write_sheets(path, [(string(t, "title"), t["columns"], t["rows"]) for t in tables_of(call.data)])
        self.paths.add(path)
        return Handle("file", str(path), "result")


def _handles(call: Call, receipt: str) -> list[Handle]:
    if not call.envelope or call.envelope.status != "ok":
        return []
    data = call.data
    handles = [path_handle(Path(file["path"])) for file in records(data, "files", "path")]
    handles += [Handle("url", found["url"]) for found in records(data, "results", "url")]
    if records(data, "pages", "text") and isinstance(call.arguments.get("path"), str):
        # The file stands for its text, so that summaries and answers can name it and its pages.
        return [path_handle(Path(call.arguments["path"]))]
    text = text_of(call.envelope.data, receipt)
    return [*handles, Handle("text", text)] if text else handles


def recall(core: Core, chat: int, before: int) -> Recall:
    found = Recall()
    attached = [path_handle(Path(path)) for path in reversed(core.chats.attachments(chat))]
    found.paths = {Path(handle.value) for handle in attached} | core.log.made_in(chat)
    messages = core.chats.messages(chat, limit=_RECENT_MESSAGES, before=before)
    drops = {message.request for message in messages if message.role == "user" and not message.text}
    written = [message for message in messages if message.request not in drops]
    since = written[-1].id if written else 0
    found.dropped = [
        path
        for message in messages
        if message.id > since and message.role == "user"
        for path in message.attachments
    ]
    found.pending = written[-1].pending if written else None
    said = [own_words(message.text) for message in written if message.role == "user"]
    if language := next(filter(None, map(spoken_language, reversed(said))), None):
        found.context["language"] = language
    found.urls = {handle.value for words in said for handle in typed_urls(words)}
    typed = [handle for words in said for handle in typed_paths(words)]
    found.paths |= {Path(handle.value) for handle in typed}
    known = [*attached, *(handle for handle in typed if Path(handle.value).exists())]
    found.older = [replace(handle, origin="chat", typed="") for handle in reversed(known)]

    replies = (
        (m, core.log.of_request(m.request, nested=False)) for m in reversed(messages) if m.role == "assistant"
    )
    results = ((m, [call for call in calls if call.status == "ok"]) for m, calls in replies)
    # Results can be large, so only the latest two are read.
    latest = list(islice(((m, calls) for m, calls in results if m.prose or m.attachments or calls), 2))
    for message, calls in reversed(latest):
        for _, same_skill in groupby(calls, key=lambda call: call.skill):
            found.absorb(list(same_skill), message.text if len(calls) == 1 else "")
        if message.prose:
            found.push([Handle("text", message.text)])
        elif message.attachments:
            found.push([path_handle(Path(path)) for path in message.attachments], found.previous)
    if (
        written
        and (last := core.log.of_request(written[-1].request, nested=False))
        and last[-1].status == "error"
    ):
        # "No, I meant Porto" amends a call that failed.
        found.previous = last[-1]
    return found
