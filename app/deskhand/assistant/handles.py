"""Finding what a message points at: attachments, addresses, paths and pasted passages."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from deskhand.routing.query import Handle, Query
from deskhand.sdk import Json
from deskhand.sdk.language import language_of
from deskhand.sdk.terms import UNSPACED

LONG_PASSAGE = 200
"""From this many characters on, what follows an instruction is material, and routing does not read it."""

_LONGEST_REQUEST = 700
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
_QUOTED = re.compile(
    r"```\w*\n(.+?)```|\"([^\"]+)\"|“([^”]+)”|「([^」]+)」|‘([^’]+)’|(?<!\w)'(.+?)'(?!\w)", re.DOTALL
)
_SLASHED = re.compile(r"(?<![!-~])[!-~]*[/\\][!-~]*")
_LEAD_IN = re.compile(r":\s+|：\s*|\n\s*")
_SENTENCE_END = re.compile(r"[.?!]\s+|[。？！]")


def path_handle(path: Path, typed: str = "") -> Handle:
    real = Path(os.path.realpath(os.path.expanduser(path)))
    return Handle("folder" if os.path.isdir(real) else "file", str(real), typed=typed)


def split_passage(text: str, *, instruction_last: bool = False) -> tuple[str, str]:
    """The user's own words, and the long passage that they pasted, if any."""
    if instruction_last:
        passage, _, words = text.rpartition("\n")
        if len(passage) >= LONG_PASSAGE and len(words) < LONG_PASSAGE:
            return words.strip(), passage.strip()
        return split_passage(text)
    breaks = [_LEAD_IN, _SENTENCE_END] if len(text) > _LONGEST_REQUEST else [_LEAD_IN]
    for pattern in breaks:
        found = pattern.search(text, 1, LONG_PASSAGE)
        if found and len(text) - found.end() >= LONG_PASSAGE and not _only_references(text[found.end() :]):
            return text[: found.end()].strip(), text[found.end() :].strip()
    if len(text) > _LONGEST_REQUEST and not _only_references(text):
        return text[:LONG_PASSAGE], text
    return text, ""


def own_words(text: str) -> str:
    """The part of a message that is surely the user's own, and so can grant a path or an address."""
    words, passage = split_passage(text)
    return "" if passage == text else words


def spoken_language(text: str) -> str | None:
    """The language of the user's own words. Paths, addresses and `/commands` have none."""
    return language_of(_SLASHED.sub(" ", split_passage(text)[0]))


def _only_references(text: str) -> bool:
    """A list of paths or addresses is long, yet it is no passage."""
    words = text[:20_000].split()
    return sum(len(word) for word in words if "/" in word or "\\" in word) > 0.7 * sum(map(len, words))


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


def _short_passages(text: str, references: Sequence[Handle]) -> list[Handle]:
    passages = [found[found.lastindex or 0] for found in _QUOTED.finditer(text)]
    lead_in = _LEAD_IN.search(text)
    if lead_in and (rest := text[lead_in.end() :]):
        outside = _QUOTED.sub("", rest)
        quoted_before = any(found.start() < lead_in.start() for found in _QUOTED.finditer(text))
        if not quoted_before and len(outside) > len(rest) / 2 and not _only_references(rest):
            passages = [rest]
    typed = {handle.typed for handle in references}
    return [Handle("text", passage, typed=passage) for passage in passages if passage.strip() not in typed]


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
    typed += [Handle("text", passage)] if passage else _short_passages(words, typed)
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
