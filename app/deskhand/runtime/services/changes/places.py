"""From a place as the user said it to a path that nothing occupies."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from pathlib import Path

import platformdirs

from deskhand.sdk import SkillError
from deskhand.sdk.changes import split_name

_USUAL: dict[tuple[str, ...], Callable[[], Path]] = {
    ("desktop", "桌面"): platformdirs.user_desktop_path,
    ("documents", "文档"): platformdirs.user_documents_path,
    ("downloads", "download", "下载"): platformdirs.user_downloads_path,
    ("pictures", "图片"): platformdirs.user_pictures_path,
    ("music", "音乐"): platformdirs.user_music_path,
    ("videos", "视频"): platformdirs.user_videos_path,
    ("home", "主目录"): Path.home,
}
_SPOKEN = re.compile(r"(?:my |the |我的)?(.+?)( folder| directory|文件夹|目录)?(?:里|上|中)??", re.IGNORECASE)
_LONGEST_NAME = 255


def checked_name(name: str) -> str:
    if name in ("", ".", "..") or re.search(rf"[\0/{re.escape(os.sep)}]", name):
        raise SkillError("invalid_argument", f"{name!r} cannot be a file's name.", "destination")
    if len(os.fsencode(name)) > _LONGEST_NAME:
        raise SkillError("invalid_argument", f"The name {name[:40]}… is too long.", "destination")
    return name


def locate(said: str, base: Path, granted: Iterable[Path]) -> tuple[Path, bool]:
    """The path meant, and whether it is surely a folder. What names no known place lies under `base`."""
    said = said.strip().strip("\"'“”")
    if "\0" in said:
        raise SkillError("invalid_argument", f"{said!r} cannot be a place.", "destination")
    path, folder = Path(os.path.expanduser(said)), said.endswith(("/", os.sep))
    if not path.is_absolute():
        first, *rest = path.parts or (".",)
        spoken = _SPOKEN.fullmatch(first)
        name, called_folder = (spoken[1], bool(spoken[2])) if spoken else (first, False)
        known = _known(first, granted) or _known(name, granted)
        if os.path.isdir(base / first) and not _usual(first):
            known = base / first
        path = Path(known or base / (name if called_folder else first), *rest)
        folder |= not rest and (bool(known) or called_folder)
    real = Path(os.path.realpath(path))
    if os.path.isdir(real):
        return real, True
    # A link in the last place is a name that is taken, never a way to somewhere else.
    return Path(os.path.realpath(path.parent), checked_name(path.name)), folder


def _usual(name: str) -> Path | None:
    return next((find() for names, find in _USUAL.items() if name.lower() in names), None)


def _known(name: str, granted: Iterable[Path]) -> Path | None:
    same = [folder for folder in granted if folder.name.casefold() == name.casefold() and folder.is_dir()]
    return same[0] if len(same) == 1 else _usual(name)


def numbered(path: Path) -> Iterator[Path]:
    yield path
    stem, suffix = split_name(path.name)
    yield from (path.with_name(f"{stem} ({number}){suffix}") for number in count(2))
