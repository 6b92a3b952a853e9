"""Finding the user's notes by their words."""

import math
from collections import Counter

from deskhand.sdk.errors import Json, SkillError
from deskhand.sdk.prose.keywords import keywords

_UNTELLING = set(keywords("note notes saved 笔记 备忘"))
_NEARLY_AS_GOOD = 0.6
_OPTIONS_SHOWN = 8


def search(notes: list[Json], query: str) -> list[Json]:
    """The best matches, best first; a rare word counts for more. A query of no telling word matches all."""
    wanted = set(keywords(query)) - _UNTELLING
    if not wanted:
        return notes
    # A lone Chinese character is no term of a longer run.
    lone = {term for term in wanted if len(term) == 1 and not term.isascii()}
    shared = [wanted.intersection(keywords(n["text"])) | lone.intersection(n["text"]) for n in notes]
    spread = Counter(term for terms in shared for term in terms)
    scores = [sum(math.log(1 + len(notes) / spread[term]) for term in terms) for terms in shared]
    enough = _NEARLY_AS_GOOD * max(scores, default=0)
    ranked = sorted(zip(scores, notes, strict=True), key=lambda pair: -pair[0])
    return [note for score, note in ranked if score and score >= enough]


def only(notes: list[Json], query: str, field: str) -> Json | None:
    """The one note that a query means, if any does. Between several it asks, and never guesses."""
    exact = [note for note in notes if note["text"].casefold() == query.strip().casefold()]
    found = exact or search(notes, query)
    if len(found) > 1:
        options = "; ".join(f"“{note['text'][:80]}”" for note in found[:_OPTIONS_SHOWN])
        raise SkillError("missing_argument", f"Which note? {options}", field)
    return found[0] if found else None
