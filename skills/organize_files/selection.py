"""Which of a folder's files are meant."""

import re
import tomllib
from fnmatch import fnmatchcase
from pathlib import Path

from deskhand.sdk.kinds import KINDS
from deskhand.sdk.reading.folders import is_hidden

_NAMES = tomllib.loads(Path(__file__).with_name("kinds.toml").read_text("utf-8"))
_SUFFIXES = frozenset().union(*KINDS.values())
_FILLERS = re.compile(
    r"(?<!\S)(?:all|every|everything|the|my|this|these|those|of|and|or|files?|\d+ files)(?!\S)"
    r"|所有|全部|的|这个|文件(?!夹)|[,，、和]"
)


def _words(only: str) -> list[str]:
    return _FILLERS.sub(" ", only.casefold()).split()


def means_folder(only: str) -> bool:
    return _words(only) in (["folder"], ["whole", "folder"], ["directory"], ["文件夹"])


def _suffixes(word: str, present: set[str]) -> set[str]:
    """The suffixes that a word stands for: "photos", "PDFs", ".log"."""
    forms = {word.removeprefix("."), word.removesuffix("s")}
    kinds = [KINDS[kind] for kind, names in _NAMES.items() if forms.intersection(names["called"])]
    return set().union(*kinds) or forms & (_SUFFIXES | present)


def select(folder: Path, only: str) -> list[Path]:
    """Visible files at the top of the folder that are of any type named, and fit every other word."""
    files = sorted(path for path in folder.iterdir() if not is_hidden(path.name) and not path.is_dir())
    present = {suffix_of(file) for file in files}
    types: set[str] = set()
    patterns = []
    for word in _words(only):
        if "*" in word or "?" in word:
            patterns.append(word)
        elif suffixes := _suffixes(word, present):
            types |= suffixes
        else:
            files = [file for file in files if word.removesuffix("s") in file.name.casefold()]
    if not types and not patterns:
        return files
    return [
        f for f in files if suffix_of(f) in types or any(fnmatchcase(f.name.casefold(), p) for p in patterns)
    ]


def among(files: list[Path], only: str) -> list[Path]:
    """Of files that were given one by one, those of the types named. Other words just describe them."""
    present = {suffix_of(file) for file in files}
    types = set[str]().union(*(_suffixes(word, present) for word in _words(only)))
    return [file for file in files if suffix_of(file) in types] or files


def suffix_of(file: Path) -> str:
    return file.suffix.lower()[1:]


def tidy_folder(file: Path, chinese: bool) -> str:
    kind = next((kind for kind, suffixes in KINDS.items() if suffix_of(file) in suffixes), None)
    return str((_NAMES[kind]["folder"] if kind else ["Other", "其他"])[chinese])
