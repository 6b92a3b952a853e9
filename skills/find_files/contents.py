"""Which files hold some words, and where."""

from dataclasses import dataclass, field
from pathlib import Path

from deskhand.sdk import Context, Json
from deskhand.sdk.prose.keywords import keywords, overlap
from deskhand.sdk.prose.sentences import flat, sentences


@dataclass
class Contents:
    ctx: Context
    folders: list[str]
    """With none, the library is searched."""

    unread: list[str] = field(default_factory=list)
    """The files that the latest search had to leave out."""

    def holding(self, words: str) -> dict[Path, Json]:
        searched = self.ctx.request("documents", op="find", query=words, paths=self.folders)
        self.unread = searched["unread"]
        return {Path(passage["file"]): _place(passage, words) for passage in searched["passages"]}


def _place(passage: Json, words: str) -> Json:
    best = max(sentences(passage["text"]), key=lambda sentence: overlap(words, set(keywords(sentence))))
    return {"page": passage["page"], "snippet": flat(best)}
