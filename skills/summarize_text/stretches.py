"""The part of the material that each paragraph of a summary tells.

Asked for several at once, a small model runs out of words before the document's end, or invents one.
"""

from dataclasses import dataclass, replace
from typing import Literal

from deskhand.sdk.prose.sentences import sentences

from .choosing import Sentence, divided, in_order, subjects
from .mending import Length

_SUBJECTS = 12
_LEAST_BYTES = 650
"""About 110 words, in any script. Given less to tell, the model pads."""


@dataclass(frozen=True)
class Stretch:
    text: str
    chosen: list[Sentence]
    """The document's own sentences from about the same place, best first."""

    length: Length
    place: Literal["whole", "first", "middle", "last"] = "whole"
    subjects: str = ""
    """Those of the whole document, lest its first chapter be taken for all of it."""


def stretches(material: str, chosen: list[Sentence], length: Length, source: str) -> list[Stretch]:
    said = sentences(material)
    count = min(
        length.paragraphs, len(material.encode(errors="replace")) // _LEAST_BYTES, len(said), len(chosen)
    )
    if count < 2:
        return [Stretch(material, chosen, length)]
    share = replace(length, words=length.words // count)
    return [
        Stretch(
            " ".join(run),
            sorted(own, key=chosen.index),
            share,
            "first" if not at else "middle" if at < count - 1 else "last",
            "" if at else ", ".join(subjects(source, _SUBJECTS)),
        )
        for at, (run, own) in enumerate(
            zip(divided(said, count), divided(in_order(chosen), count), strict=True)
        )
    ]
