"""Choices that leave something out: "all but the last", 除了发票以外的文件."""

import re

_EXCEPT = re.compile(
    r"(?i)(.*?)(?:\b(?:but(?: not)?|except(?: for)?|excluding|other than|apart from|not(?= ))\b"
    r"|除了|不包括|不是)(.+?)(?:[以之]外的?(.*))?"
)


def split_exception(words: str) -> tuple[str, str]:
    """What is wanted, and what is to be left out of that. Either may be empty."""
    found = _EXCEPT.fullmatch(words)
    return (f"{found[1]} {found[3] or ''}".strip(), found[2].strip()) if found else (words, "")
