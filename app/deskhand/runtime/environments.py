"""Packages that a skill or a server needs, each set in a folder of its own, apart from Deskhand's."""

import hashlib
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Collection, Sequence
from email.parser import BytesHeaderParser
from functools import lru_cache
from pathlib import Path

from deskhand import paths
from deskhand.events import Frontend, Progress
from deskhand.registry.manifest import Skill
from deskhand.runtime.fetching import fetch
from deskhand.sdk import SkillError
from deskhand.store.outbound import Outbound
from deskhand.store.settings import Settings

MAX_MB = 10_000
_TARGET = "packages"
_LARGEST_METADATA = 2**22

Wheels = tuple[Path, ...]


def _root() -> Path:
    return paths.private_folder(paths.home() / "environments")


def _wheels_of(skill: Skill) -> Wheels:
    """A skill may bring its packages along."""
    return tuple(sorted(skill.folder.glob("wheels/*.whl")))


@lru_cache(maxsize=256)
def _digest(wheel: Path) -> bytes:
    """It lies in a copy of the skill, which never changes."""
    with wheel.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def place_of(requirements: Sequence[str], wheels: Wheels = ()) -> Path:
    """The same requirements share a folder, unless they come with different wheels."""
    key = repr((sys.version_info[:2], sorted(requirements), list(map(_digest, wheels))))
    return _root() / hashlib.sha256(key.encode()).hexdigest()[:16]


def place_of_skill(skill: Skill) -> Path | None:
    wanted = skill.manifest.requirements
    return place_of(wanted, _wheels_of(skill)) if wanted else None


def keep_only(used: Collection[Path | None]) -> None:
    for folder in _root().glob("[!.]*"):
        if folder not in used:
            shutil.rmtree(folder, ignore_errors=True)


def _require_plain(wheel: Path) -> None:
    """pip builds a dependency that a wheel names by address, whatever --only-binary says."""
    try:
        with zipfile.ZipFile(wheel) as archive:
            for entry in archive.infolist():
                if entry.filename.endswith(".dist-info/METADATA"):
                    if entry.file_size > _LARGEST_METADATA:
                        raise zipfile.BadZipFile
                    needs = BytesHeaderParser().parsebytes(archive.read(entry)).get_all("Requires-Dist", [])
                    if any("@" in str(needed) for needed in needs):
                        raise SkillError(
                            "not_installed", f"{wheel.name} depends on an address, not a package."
                        )
    except (zipfile.BadZipFile, RuntimeError) as error:
        raise SkillError("not_installed", f"{wheel.name} is not a wheel.") from error


class Environments:
    """Each method gives a folder, and installs into it if that was not done before."""

    def __init__(self, settings: Settings, outbound: Outbound) -> None:
        self._settings, self._outbound = settings, outbound

    def of_skill(self, skill: Skill, front: Frontend) -> Path | None:
        wanted = skill.manifest.requirements
        return self.python(skill.name, wanted, front, _wheels_of(skill)) if wanted else None

    def python(self, user: str, wanted: Sequence[str], front: Frontend, wheels: Wheels = ()) -> Path:
        """From wheels only: a source package would run its build script outside the sandbox."""
        if (place := place_of(wanted, wheels)).is_dir():
            return place
        offline = self._settings.offline
        # A folder of wheels alone: pip would also follow the links in a page that lay beside them.
        with tempfile.TemporaryDirectory(prefix=".", dir=_root()) as brought:
            for wheel in wheels:
                _require_plain(wheel)
                shutil.copy(wheel, brought)
            links = Path(brought).as_uri()
            command = [
                *(sys.executable, "-I", "-m", "pip", "install", "--only-binary=:all:", "--target", _TARGET),
                *("--no-input", "--disable-pip-version-check", "--no-warn-conflicts"),
                *("--root-user-action=ignore", "--ignore-installed", "--find-links", links),
                *(["--no-index"] if offline else []),
                *("--", *wanted),
            ]
            # pip's own settings may name pages of links, which --no-index would still fetch.
            self._install(user, wanted, place, command, {"PIP_FIND_LINKS": links} if offline else {}, front)
        return place

    def node(self, user: str, package: str, front: Frontend) -> Path:
        if not (place := place_of(["npm", package])).is_dir():
            command = [
                *("npm", "install", "--prefix", _TARGET, "--ignore-scripts", "--allow-git=none"),
                *("--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"),
                *(["--offline"] if self._settings.offline else []),
                *("--", package),
            ]
            # A dependency from git would be built, whatever --ignore-scripts says. Older npm knows no
            # --allow-git, so its git is taken away.
            self._install(user, [package], place, command, {"npm_config_git": "false"}, front)
        return place

    def _install(
        self,
        user: str,
        wanted: Sequence[str],
        place: Path,
        command: list[str],
        environment: dict[str, str],
        front: Frontend,
    ) -> None:
        doing, offline = f"Installing {', '.join(wanted)}", self._settings.offline
        front.emit(Progress(doing))
        if not offline:
            self._outbound.record(user, "INSTALL", " ".join(wanted), None)
        with tempfile.TemporaryDirectory(prefix=".", dir=_root()) as temporary:
            target = Path(temporary, _TARGET)
            target.mkdir()
            fetch(
                doing + (" while offline" if offline else ""),
                command,
                environment,
                target.parent,
                MAX_MB,
                front,
            )
            if not place.is_dir():
                target.rename(place)
