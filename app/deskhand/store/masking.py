"""Hiding secrets in text. Every pattern is anchored or bounded, so the time is linear in the text."""

import base64
import json
import re
import time
from collections.abc import Callable, Collection, Iterable
from typing import Any
from urllib.parse import quote, quote_plus

MASK = "[hidden]"

_LABEL = (
    r"(?:pass(?:word|wd|phrase|code)|pwd|secret|api[ _-]?key|(?:access|private|secret)[_-]?key"
    r"|token|authorization|密码|口令|密钥)"
)
_VALUE = r"[^\s\"'`&,;<>\u3000-\u9fff\uff00-\uffef]"
_LABELLED_KEY = re.compile(_LABEL + "$", re.IGNORECASE)
_HINT = re.compile(
    r"pass|pwd|secret|key|token|authorization|bearer|密码|口令|密钥"
    r"|://|sk-|k_|gh._|github_|glpat|hf_|npm_|xox|aiza|akia|asia|eyj"
)
"""Every line that a pattern below can match holds one of these, in lower case. Few other lines do."""

_PRIVATE_KEY = re.compile(r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----)(?:[\w\s+/=:,\\]|-(?!-))++")

# In each pattern the group `kept` stays, and the rest of the match is hidden.
_AFTER_LABEL = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<kept>\bbearer ){_VALUE}{{16,}}",
        rf"(?P<kept>{_LABEL}[\"']? {{0,3}}[:=：] {{0,3}}(?P<quote>[\"']))"
        r"(?:(?!(?P=quote)).){1,200}(?=(?P=quote))",
        # A short run of plain letters after a colon is prose ("the secret: patience").
        rf"(?P<kept>{_LABEL} {{0,3}}[:：] {{0,3}})(?![a-z]{{1,15}}[.!?)]?(?!{_VALUE})){_VALUE}{{4,}}",
        r"(?P<kept>pass(?:word|wd|phrase) {0,3}: {0,3})[a-z]{4,15}(?=\r?$)",
        rf"(?P<kept>{_LABEL} {{0,3}}= {{0,3}}|[?&]key=|authorization: basic ){_VALUE}{{4,}}",
        rf"(?P<kept>{_LABEL}(?: is |是|为))(?={_VALUE}{{0,40}}\d){_VALUE}{{4,}}",
    )
]
_BY_SHAPE = [
    re.compile(pattern)
    for pattern in (
        r"(?P<kept>://[^\s/:@]{1,100}:)[^\s/@]{1,200}(?=@)",
        r"(?P<kept>)(?<![A-Za-z0-9_-])(?:"
        r"(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|hf_|npm_|xox[abprs]-|AIza)"
        r"(?=[\w-]{0,60}[A-Z0-9])[A-Za-z0-9_-]{16,}"
        r"|A[KS]IA[A-Z0-9]{16}"
        r"|eyJ[A-Za-z0-9_-]{8,}+\.[A-Za-z0-9_-]{8,}+\.[A-Za-z0-9_-]*)",
    )
]

_LONG_LINE, _BREATH_SECONDS = 50_000, 0.003
"""A search holds up every other thread, so between long ones the window gets time to finish its work."""


def spellings(values: Iterable[str]) -> list[str]:
    """The ways in which a server may echo these values, longest first."""
    found = set()
    for value in values:
        escaped = json.dumps(value)[1:-1]
        found |= {value, quote(value), quote(value, safe=""), quote_plus(value), escaped}
        found |= {escaped.replace("/", "\\/"), base64.b64encode(value.encode()).decode().rstrip("=")}
    return sorted(found, key=len, reverse=True)


def hide_known(text: str, known: Iterable[str]) -> str:
    for spelling in known:
        text = text.replace(spelling, MASK)
    return text


def mask_text(text: str, known: Iterable[str] = ()) -> str:
    """Hide the `known` spellings, and whatever looks like a key or a password."""
    text = hide_known(text, known)
    if not _HINT.search(text.lower()):
        return text
    return "\n".join(map(_mask_line, _PRIVATE_KEY.sub(rf"\1{MASK}", text).split("\n")))


def _mask_line(line: str) -> str:
    if _HINT.search(line.lower()):
        for pattern in _BY_SHAPE + _AFTER_LABEL:
            line = pattern.sub(rf"\g<kept>{MASK}", line)
            if len(line) > _LONG_LINE:
                time.sleep(_BREATH_SECONDS)
    return line


def _rewrite(value: Any, change: Callable[[str, str], str], key: str = "") -> Any:
    if isinstance(value, str):
        return change(value, key)
    if isinstance(value, dict):
        return {_rewrite(name, change): _rewrite(item, change, str(name)) for name, item in value.items()}
    return [_rewrite(item, change) for item in value] if isinstance(value, list | tuple) else value


def mask_known(value: Any, known: Collection[str]) -> Any:
    return _rewrite(value, lambda text, key: hide_known(text, known))


def mask(value: Any, known: Collection[str] = (), names: Collection[str] = ()) -> Any:
    """A masked copy of a JSON value. The `names` of secrets are not themselves secret."""

    def change(text: str, key: str) -> str:
        labelled = text and key and text not in names and _LABELLED_KEY.search(key[-20:])
        return MASK if labelled else mask_text(text, known)

    return _rewrite(value, change)
