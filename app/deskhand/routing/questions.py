"""A question that comes with a document is about that document.

"When did the Normans reach Sicily?" reads as general knowledge, and only its attachment says otherwise. The
head adds up its features, so no examples could teach it that.
"""

from collections.abc import Mapping
from dataclasses import replace

from deskhand.registry.manifest import Manifest, format_of
from deskhand.routing.ordinals import points
from deskhand.routing.query import Candidate, Choice, Query
from deskhand.sdk.terms import terms

_SMALL_TALK_TERMS = 4
_SURE_TO_WRITE = 0.5
_SURE_TO_RECAST = 0.995
_SURE = {"skill": 0.8, "tie": 0.8, "disabled": 0.8, "unsupported": 0.6}
"""How sure another choice must be to stand against a question."""


def _formats(manifest: Manifest) -> set[str | None]:
    return {format_of(schema) for schema in manifest.properties.values()}


def _gives_way(choice: Choice, words: str, chosen: Manifest | None) -> bool:
    asks = words.rstrip().endswith(("?", "？"))
    if choice.kind == "chat":
        return asks or len(terms(words)) > _SMALL_TALK_TERMS
    if choice.kind not in _SURE or (chosen and "request" in _formats(chosen)):
        return False
    if chosen and chosen.permissions.generate:
        takes_words = any(s.get("type") == "string" and not format_of(s) for s in chosen.properties.values())
        if not takes_words or points(words):
            return asks and choice.confidence < _SURE_TO_WRITE
        # "Where did the French withdraw to?" names a language, yet must not set off minutes of translating.
        return choice.confidence < (_SURE_TO_RECAST if asks else _SURE[choice.kind])
    return asks and choice.confidence < _SURE[choice.kind]


def about_document(choice: Choice, query: Query, enabled: Mapping[str, Manifest]) -> Choice:
    """The skill that answers from any file in place of `choice`, unless that is clearly something else."""
    files = [handle for handle in query.handles if handle.kind in ("file", "folder")]
    attached = any(handle.origin == "message" for handle in files)
    previous = enabled.get(query.previous or "")
    just_read = previous and _formats(previous) & {"file", "text"} and not previous.permissions.file_changes
    if not (attached or (files and just_read)) or not _gives_way(
        choice, query.text, enabled.get(choice.name or "")
    ):
        return choice
    for name, manifest in enabled.items():
        if {"request", "file"} <= _formats(manifest) and not manifest.accepts:
            others = [candidate for candidate in choice.candidates if candidate.name != name]
            candidates = [Candidate(name, choice.confidence), *others[:4]]
            or_chat = choice.kind == "chat" and not attached
            return replace(choice, kind="skill", name=name, candidates=candidates, or_chat=or_chat)
    return choice
