"""Search terms, for English and Chinese alike."""

import re
import unicodedata

UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
"""The ranges of the scripts that are written without spaces, for a character class."""

_RUNS = re.compile(f"([{UNSPACED}]+)|([^\\W_{UNSPACED}]+)")


def fold(text: str) -> str:
    """Without the differences of letter case and width."""
    return unicodedata.normalize("NFKC", text).lower()


def terms(text: str) -> list[str]:
    """Lower-case words; Chinese as overlapping pairs, since FTS5's tokenizers miss two-character words."""
    found = []
    for unspaced, word in _RUNS.findall(fold(text)):
        if len(unspaced) > 1:
            found += [unspaced[start : start + 2] for start in range(len(unspaced) - 1)]
        else:
            found.append(unspaced or word)
    return found
