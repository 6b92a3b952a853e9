"""Finding what a message points at: attachments, addresses, paths and pasted passages."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from deskhand.assistant.passages import short_passages, split_passage
from deskhand.routing.query import Handle, Query
from deskhand.sdk import Json
from deskhand.sdk.terms import UNSPACED

_SEARCHED_FOLDERS = 2000
_STOPS = '\\s<>"“”‘’「」，。；！？、（）'
_CLOSERS = ".,;:!?'`)]}"
_URL = re.compile(
    rf"https?://[^{_STOPS}]+"
    rf"|(?<![a-z0-9@./\\_-])(?:www\.[a-z0-9.-]+|(?:[a-z0-9-]+\.)+(?:com|org|net|edu|gov|io|dev|cn|uk|de))"
    rf"(?![a-z0-9@]|\.[a-z0-9])(?:/[^{_STOPS}]*)?",
    re.IGNORECASE,
)
_PATH_START = re.compile(r"(?<![A-Za-z0-9_/\\.:~)])(?:~|\.\.?)?/(?=[^\s/])|(?<![A-Za-z])[A-Za-z]:[\\/]")
_WORD = re.compile(f"[^{_STOPS}]+")
_FILE_NAME = re.compile(rf"[^{_STOPS}'`(]+\.[A-Za-z][A-Za-z0-9]{{1,4}}(?![A-Za-z0-9])")


def path_handle(path: Path, typed: str = "") -> Handle:
    real = Path(os.path.realpath(os.path.expanduser(path)))
    return Handle("folder" if os.path.isdir(real) else "file", str(real), typed=typed)


def typed_urls(text: str) -> Iterator[Handle]:
    for found in _URL.finditer(text):
        typed = found[0]
        # Chinese runs on without a space; inside a path segment or a value it belongs to the address.
        if run_on := re.search(f"(?<=[A-Za-z0-9])[{UNSPACED}][^/]*$", typed):
            typed = typed[: run_on.start()]
        while typed[-1] in _CLOSERS and not (typed[-1] == ")" and typed.count("(") >= typed.count(")")):
            typed = typed[:-1]
        yield Handle("url", typed if "://" in typed else f"https://{typed}", typed=typed)


def _typed_path(rest: str) -> str | None:
    """The path at the start of `rest`: the longest one that exists, since names may hold spaces."""
    first = _WORD.match(rest)
    word = first[0].rstrip(_CLOSERS) if first else ""
    for end in range(min(len(rest), 1024), 1, -1):
        following = rest[end : end + 1]
        whole = not (following.isascii() and following.isalnum()) and rest[end - 1] not in " ."
        left_over = word[end:]
        if (
            whole
            and not re.search(r"[/\\.]|^[ -~]", left_over)
            and os.path.exists(os.path.expanduser(rest[:end]))
        ):
            if left_over and rest[end - 1] in "/\\":
                break
            return rest[:end]
    if name := _FILE_NAME.match(word):
        return name[0]
    # A lone "/word" is more often a unit or a division than a folder.
    return word if not word.startswith("/") or word.count("/") > 1 else None


def typed_paths(text: str) -> Iterator[Handle]:
    position = 0
    while found := _PATH_START.search(text, position):
        rest = text[found.start() :].partition("\n")[0].replace("\0", " ")
        quote = text[found.start() - 1 : found.start()]
        quoted = quote in ('"', "'", "`") and quote in rest
        typed = rest.partition(quote)[0] if quoted else _typed_path(rest)
        if typed:
            yield path_handle(Path(typed), typed)
        position = max(found.end(), found.start() + len(typed or ""))


def _named(text: str, known: Sequence[Path], folders: Sequence[Path]) -> Iterator[Handle]:
    """Files and folders that the message calls by name alone. A name that two files share means neither."""
    for path in (*known, *folders):
        if found := re.search(
            rf"(?<![A-Za-z0-9_./-]){re.escape(path.name)}(?![A-Za-z0-9_/-])", text, re.IGNORECASE
        ):
            yield path_handle(path, found[0])
            text = text.replace(found[0], " ")
    names = {name.casefold(): name for name in _FILE_NAME.findall(text)}
    matches: dict[str, set[Path]] = {}
    for folded, name in names.items():
        if os.path.isfile(name):
            matches[folded] = {Path(name)}
    wanted = names.keys() - matches.keys()
    for folder in folders if wanted else ():
        for parent, _, files in islice(os.walk(folder), _SEARCHED_FOLDERS):
            for file in files:
                if file.casefold() in wanted:
                    matches.setdefault(file.casefold(), set()).add(Path(parent, file))
    yield from (path_handle(found.pop(), names[name]) for name, found in matches.items() if len(found) == 1)


def resolve(
    text: str,
    attachments: Sequence[str | Path],
    context: Json,
    earlier: Sequence[Handle] = (),
    previous: str | None = None,
    *,
    instruction_last: bool = False,
) -> Query:
    """Addresses and paths inside a long passage are somebody else's words, so they never become handles."""
    words, passage = split_passage(text.strip(), instruction_last=instruction_last)
    attached = [path_handle(Path(path)) for path in attachments]
    known = [Path(h.value) for h in (*attached, *earlier) if h.kind in ("file", "folder")]
    folders = [Path(folder) for folder in context.get("folders", ())]
    typed: list[Handle] = []
    rest = "" if passage == text.strip() else words
    for find in (typed_urls, typed_paths, lambda left: _named(left, known, folders)):
        found = list(find(rest))
        for handle in sorted(found, key=lambda handle: -len(handle.typed)):
            rest = rest.replace(handle.typed, " ")
        typed += found
    typed += [Handle("text", passage)] if passage else short_passages(words, typed)
    typed.sort(key=lambda handle: words.find(handle.typed) if handle.typed else len(words))
    named = {handle.value for handle in typed}
    handles: dict[str, Handle] = {}
    for handle in (*(h for h in attached if h.value not in named), *typed, *earlier):
        handles.setdefault(handle.value, handle)
    return Query(words, tuple(handles.values()), previous, context | {"request": words})


def readings(
    text: str,
    attachments: Sequence[str | Path],
    context: Json,
    earlier: Sequence[Handle] = (),
    previous: str | None = None,
) -> list[Query]:
    """A pasted passage may follow its instruction or come before it, so a message can be read two ways."""
    first = resolve(text, attachments, context, earlier, previous)
    if first.text == text.strip() or first.text.endswith((":", "：")):
        return [first]
    second = resolve(text, attachments, context, earlier, previous, instruction_last=True)
    # The last line may be the passage's own, so it names no file or address.
    handles = tuple(handle for handle in second.handles if not handle.typed)
    return [first] if second.text == first.text else [first, replace(second, handles=handles)]
