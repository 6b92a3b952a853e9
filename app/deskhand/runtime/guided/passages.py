"""As much of an Agent Skill's instructions as the model can read in good time."""

import math
import re
from collections import Counter
from pathlib import Path

from deskhand.sdk.decoding import decode
from deskhand.sdk.guides import GUIDE, split_guide
from deskhand.sdk.terms import terms

BUDGET = 3200
"""In bytes, which follow tokens more closely than characters do: about 800."""

_PIECE = BUDGET // 4
_LARGEST_REFERENCE = 2**20


def cut(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")


def _pieces(text: str) -> list[str]:
    """Sections; a long one goes in parts, each under its heading."""
    pieces = []
    for section in re.split(r"\n\n+(?=#{1,6} )", text.strip()):
        heading = section.partition("\n")[0][:100] if section.startswith("#") else ""
        pieces.append("")
        for line in section.splitlines():
            if len((pieces[-1] + line).encode()) > _PIECE and pieces[-1].strip() != heading:
                pieces.append(f"{heading}\n")
            pieces[-1] += cut(line, BUDGET // 2) + "\n"
    return [piece.strip() for piece in pieces if piece.strip()]


def guide_for(request: str, folder: Path) -> str:
    """The opening, then what bears most on the request, from the body and its references, in their order."""
    body = _pieces(split_guide(decode((folder / GUIDE).read_bytes()))[1])
    others = [
        path
        for path in sorted(folder.rglob("*.md"))
        if path.name != GUIDE and path.stat().st_size < _LARGEST_REFERENCE
    ]
    pieces = body + [piece for path in others for piece in _pieces(decode(path.read_bytes()))]
    asked = set(terms(request))
    shared = [asked.intersection(terms(piece)) for piece in pieces]
    counts = Counter(term for found in shared for term in found)
    bearing = [sum(math.log(len(pieces) / counts[term]) for term in found) for found in shared]
    whole = sum(len(piece.encode()) for piece in body) <= BUDGET
    certain = len(body) if whole else 1
    kept, room = [], BUDGET
    for place in sorted(range(len(pieces)), key=lambda place: (place >= certain, -bearing[place])):
        size = len(pieces[place].encode())
        if size <= room and (place < len(body) or bearing[place] > 0):
            kept.append(place)
            room -= size
    return "\n\n".join(pieces[place] for place in sorted(kept))
