"""From each route's probability to a choice."""

from collections.abc import Container
from dataclasses import replace

from deskhand.routing.index import CHAT, HOST, UNSUPPORTED
from deskhand.routing.query import Candidate, Choice

_CANDIDATES = 5
_TIE = 0.9
"""A runner-up with this much of the winner's probability makes a tie."""


def decide(shares: dict[str, float], enabled: Container[str], *, ties: bool) -> Choice:
    """A tie's `name` is its first candidate."""
    idle = [route for route in (CHAT, UNSUPPORTED) if route in shares]
    ranked = sorted((route for route in shares if route not in idle), key=lambda route: -shares[route])
    candidates = [Candidate(name, shares[name]) for name in ranked if name in enabled][:_CANDIDATES]
    if not ranked or shares[ranked[0]] < sum(shares[route] for route in idle):
        route = max(idle, key=lambda route: shares[route])
        return Choice(
            "chat" if route == CHAT else "unsupported", None, candidates, shares[route], "retrieval"
        )
    best = ranked[0]
    if best not in enabled and best.startswith(HOST):
        return Choice("action", best.removeprefix(HOST), candidates, shares[best], "retrieval")
    if best not in enabled:
        return Choice("disabled", best, candidates, shares[best], "retrieval")
    tied = ties and len(candidates) > 1 and candidates[1].score >= _TIE * shares[best]
    return Choice("tie" if tied else "skill", best, candidates, shares[best], "retrieval")


def obey(corrected: str, shares: dict[str, float], enabled: Container[str]) -> Choice:
    """The route that the user named for these words. The other candidates keep their order."""
    others = dict.fromkeys(sorted(shares, key=lambda route: -shares[route]), 0.0)
    return replace(decide(others | {corrected: 1.0}, enabled, ties=False), decided_by="user")
