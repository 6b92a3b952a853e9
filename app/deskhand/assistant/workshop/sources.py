"""Where skills come from: a folder, a zip or a git repository. Each ends as folders on this machine."""

import os
import re
import shutil
import stat
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote, urlsplit

from deskhand.assistant.core import Core
from deskhand.events import Frontend, Progress
from deskhand.network import is_loopback
from deskhand.registry.copies import MAX_FILES, MAX_MB
from deskhand.registry.loading import MANIFEST, is_skill
from deskhand.runtime.fetching import fetch
from deskhand.sdk import Denied, SkillError
from deskhand.sdk.guides import GUIDE

_DEEPEST = 4
_UNSEARCHED = ("__MACOSX", "node_modules")
_GIT_ADDRESS = re.compile(r"(?:https?|ssh|file)://.+|\w[\w.-]*@\w[\w.-]*:.+")
_FOLDER_PAGE = re.compile(
    r"(?P<address>https://[^#]+?)(?:/-)?/tree/(?P<branch>[^/#]+)(?:/(?P<inside>[^#]*))?"
)
"""What GitHub and GitLab show in the address bar for a folder of a repository."""


def skill_folders(core: Core, source: str, scratch: Path, front: Frontend) -> list[Path]:
    """The source if it is a skill, or else the skills in it. What must be unpacked goes to `scratch`."""
    path, root = Path(os.path.expanduser(source)), scratch / "unpacked"
    if _GIT_ADDRESS.fullmatch(source):
        _unzip(_archive_of(core, source, scratch, front), root)
    elif not source or not os.path.exists(path):
        raise SkillError("not_found", f"There is no folder or zip at {source}, and it is not a git address.")
    elif path.is_dir() or path.name in (MANIFEST, GUIDE):
        root = path if path.is_dir() else path.parent
    else:
        _unzip(path, root)
    if not (found := list(_search(root, _DEEPEST))):
        raise SkillError("no_skill", f"{source} holds no folder with a {MANIFEST} or a {GUIDE}.")
    return found


def _search(folder: Path, depth: int) -> Iterator[Path]:
    if is_skill(folder):
        yield folder
    elif depth:
        for inner in sorted(folder.glob("*/")):
            if inner.name not in (".git", ".venv", *_UNSEARCHED):
                yield from _search(inner, depth - 1)


def _unzip(file: Path, target: Path) -> None:
    """Links are left out, since one may lead anywhere."""
    try:
        with zipfile.ZipFile(file) as archive:
            entries = [e for e in archive.infolist() if not stat.S_ISLNK(e.external_attr >> 16)]
            # No entry is read past the size that it declares.
            if len(entries) > MAX_FILES or sum(entry.file_size for entry in entries) > MAX_MB << 20:
                raise SkillError("too_large", f"It unpacks to over {MAX_FILES:,} files or {MAX_MB} MB.")
            for entry, place in [(entry, target / _place_of(entry)) for entry in entries]:
                if not entry.filename.endswith(("/", "\\")):
                    place.parent.mkdir(parents=True, exist_ok=True)
                    place.touch(0o700 if entry.external_attr >> 16 & stat.S_IXUSR else 0o600, exist_ok=False)
                    with archive.open(entry) as packed, place.open("wb") as unpacked:
                        shutil.copyfileobj(packed, unpacked)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise SkillError("bad_zip", f"{file.name} is not a whole zip file: {error}.") from error
    except (FileExistsError, NotADirectoryError) as error:
        raise SkillError("bad_zip", f"{file.name} holds two things of the same name.") from error


def _place_of(entry: zipfile.ZipInfo) -> Path:
    # Windows' own tools write backslashes.
    path = PureWindowsPath(entry.filename)
    if path.anchor or ".." in path.parts or ":" in entry.filename:
        raise SkillError("bad_zip", f"The zip holds the path {entry.filename!r}, which leads out of it.")
    # Python unpacks the other methods in one piece, before it looks at the size.
    if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise SkillError(
            "bad_zip", "The zip has a password or a rare compression. Unpack it, and add the folder."
        )
    return Path(*path.parts)


def _archive_of(core: Core, source: str, scratch: Path, front: Frontend) -> Path:
    """Nothing is checked out, so a repository's links, filters and submodules have no effect."""
    address, _, inside = source.partition("#")
    branch = []
    if page := _FOLDER_PAGE.fullmatch(source):
        address, branch, inside = page["address"], ["--branch", unquote(page["branch"])], page["inside"] or ""
    offline, local = core.settings.offline, _is_local(address)
    if offline and not local:
        raise Denied("offline", "Deskhand is offline, so the repository was not fetched.")
    if address.startswith("http:") and not local:
        raise Denied("not_encrypted", "Code is fetched only over https or ssh.")
    if not address.startswith("file:"):
        core.outbound.record("skills", "GIT", address, None)
    front.emit(Progress("Fetching the repository"))
    # A redirect or a proxy could lead off the machine.
    staying = ["-c", "http.followRedirects=false", "-c", "http.proxy="] if local else []
    archive = scratch / "repository.zip"
    tree = f"HEAD:{unquote(inside).strip('/')}"
    for command in (
        ["git", *staying, "clone", "--quiet", "--bare", "--depth=1", *branch, "--", address, "repository"],
        ["git", "--git-dir=repository", "archive", f"--output={archive}", tree],
    ):
        fetch("Fetching the repository", command, {"GIT_TERMINAL_PROMPT": "0"}, scratch, 2 * MAX_MB, front)
    return archive


def _is_local(address: str) -> bool:
    try:
        return address.startswith("file:") or is_loopback(urlsplit(address).hostname or "")
    except ValueError:
        return False
