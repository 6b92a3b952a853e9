"""Which of Deskhand's languages a text is in."""

import re

_HAN = re.compile("[\u3400-\u9fff]")
_WORD = re.compile(r"[^\W\d_\u3400-\u9fff]+")


def language_of(text: str) -> str | None:
    """`zh` or `en` (which stands for every spaced script); None for a text without words."""
    sample = text[:2000]
    characters, words = len(_HAN.findall(sample)), len(_WORD.findall(sample))
    if not characters and not words:
        return None
    return "zh" if characters >= words else "en"
