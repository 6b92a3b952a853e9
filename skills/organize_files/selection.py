"""Which of a folder's files are meant."""

import re
import tomllib
from fnmatch import fnmatchcase
from pathlib import Path

from deskhand.sdk import SkillError
from deskhand.sdk.choices import split_exception
from deskhand.sdk.kinds import KINDS
from deskhand.sdk.reading.folders import is_hidden

_NAMES = tomllib.loads(Path(__file__).with_name("kinds.toml").read_text("utf-8"))
_SUFFIXES = frozenset().union(*KINDS.values())
_FILLERS = re.compile(
    r"(?<!\S)(?:all|every|everything|the|my|this|these|those|of|and|or|files?)(?!\S)"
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
    """Among the visible files at the top of the folder."""
    files = sorted(path for path in folder.iterdir() if not is_hidden(path.name) and not path.is_dir())
    wanted, spared = split_exception(only)
    return _without(_fitting(files, wanted), files, spared)


def among(files: list[Path], only: str) -> list[Path]:
    """Of files that were given one by one, those of the types named. Other words just describe them."""
    wanted, spared = split_exception(only)
    present = {suffix_of(file) for file in files}
    types = set[str]().union(*(_suffixes(word, present) for word in _words(wanted)))
    return _without([file for file in files if suffix_of(file) in types] or files, files, spared)


def _without(chosen: list[Path], files: list[Path], spared: str) -> list[Path]:
    """Each thing to spare must be found, or a file that the user meant to keep would go with the rest."""
    for words in filter(_words, re.split(r"[,，、和]| and | or ", spared)):
        if not (found := set(_fitting(files, words))):
            raise SkillError("not_found", f"No file matches {words.strip()}, so nothing was changed.", "only")
        chosen = [file for file in chosen if file not in found]
    return chosen


def _fitting(files: list[Path], only: str) -> list[Path]:
    """Those that are of any type named, and fit every other word."""
    present = {suffix_of(file) for file in files}
    types: set[str] = set()
    patterns = []
    for word in _words(re.sub(rf"(?i)\b{len(files)} files\b", "", only)):
        if "*" in word or "?" in word:
            patterns.append(word)
        elif suffixes := _suffixes(word, present):
            types |= suffixes
        else:
            files = [file for file in files if _holds(file.name, word)]
    if not types and not patterns:
        return files
    return [
        f for f in files if suffix_of(f) in types or any(fnmatchcase(f.name.casefold(), p) for p in patterns)
    ]


def _holds(name: str, word: str) -> bool:
    """A short word must stand alone, since "old" is in "Golden" and "folder"."""
    if re.fullmatch("[a-z]{1,3}", word):
        return word in re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).casefold())
    return word.removesuffix("s") in name.casefold()


def suffix_of(file: Path) -> str:
    return file.suffix.lower()[1:]


def tidy_folder(file: Path, chinese: bool) -> str:
    kind = next((kind for kind, suffixes in KINDS.items() if suffix_of(file) in suffixes), None)
    return str((_NAMES[kind]["folder"] if kind else ["Other", "其他"])[chinese])
