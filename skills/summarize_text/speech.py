"""A transcript without its hesitations, which cost the model as much to read as words do."""

import re

from deskhand.sdk.prose.keywords import COMMON

_TELLTALE = re.compile(r"\b(?:[Uu]hm?|[Ee]rm)\b")
"""Not "um", which is a word in German and Portuguese."""

_CHARACTERS_A_HESITATION = 1000
_NOISE = re.compile(r"\{[a-z]+\}|\b(?:[Uu]h-huh|[Mm]m-hmm|[Hh]m+|[Uu](?:h|h?m)+|[Ee]rm)\b(?: ?,)?")
_RESTART = re.compile(r"\b([A-Za-z']{1,12}(?: [A-Za-z']{1,12})?)(?:(?: ?,)? \1\b)+")
_OPENING = re.compile(r"(?m)(^[^:\n]{1,40}: |[.?!] )([a-z])")


def fluent(text: str) -> str:
    """Any text that is not full of hesitations stays as it is."""
    if len(_TELLTALE.findall(text)) < 3 + len(text) / _CHARACTERS_A_HESITATION:
        return text
    text = re.sub(r" ([,.?!])(?!\d)", r"\1", re.sub(r"[ \t]+", " ", _NOISE.sub("", text)))
    text = _RESTART.sub(lambda said: said[1] if said[1].split()[0].lower() in COMMON else said[0], text)
    return _OPENING.sub(lambda start: start[1] + start[2].upper(), text)
