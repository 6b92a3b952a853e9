"""Packages that a skill or a server needs, each set in a folder of its own, apart from Deskhand's."""

import hashlib
import shutil
import sys
import tempfile
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from deskhand import paths
from deskhand.events import Frontend, Progress
from deskhand.registry.manifest import Skill
from deskhand.runtime.fetching import fetch
from deskhand.store.outbound import Outbound
from deskhand.store.settings import Settings

WHEELS = "wheels"
"""A skill may bring its packages along in this folder."""


def _root() -> Path:
    return paths.private_folder(paths.home() / "environments")


def place_of(requirements: Sequence[str], wheels: Path | None = None) -> Path:
    """The same requirements share a folder, unless they come with different wheels."""
    digest = hashlib.sha256(repr((sys.version_info[:2], sorted(requirements))).encode())
    for wheel in sorted(wheels.glob("*.whl")) if wheels else ():
        digest.update(wheel.read_bytes())
    return _root() / digest.hexdigest()[:16]


def keep_only(used: Collection[Path]) -> None:
    for folder in _root().glob("[!.]*"):
        if folder not in used:
            shutil.rmtree(folder, ignore_errors=True)


class Environments:
    """Each method gives a folder, and installs into it if that was not done before."""

    def __init__(self, settings: Settings, outbound: Outbound) -> None:
        self._settings, self._outbound = settings, outbound

    def of_skill(self, skill: Skill, front: Frontend) -> Path | None:
        wanted = skill.manifest.requirements
        return self.python(skill.name, wanted, front, skill.folder / WHEELS) if wanted else None

    def python(self, user: str, wanted: Sequence[str], front: Frontend, wheels: Path | None = None) -> Path:
        """From wheels only: a source package would run its build script outside the sandbox."""

        def command(target: str) -> list[str]:
            return [
                *(sys.executable, "-I", "-m", "pip", "install", "--only-binary=:all:", "--target", target),
                *("--no-input", "--disable-pip-version-check", "--no-warn-conflicts"),
                *("--root-user-action=ignore", "--ignore-installed"),
                *(["--find-links", str(wheels)] if wheels and wheels.is_dir() else []),
                *(["--no-index"] if self._settings.offline else []),
                *("--", *wanted),
            ]

        # pip's own settings may name pages of links, which --no-index would still fetch.
        environment = {"PIP_FIND_LINKS": str(_root())} if self._settings.offline else {}
        return self._install(user, wanted, place_of(wanted, wheels), command, environment, front)

    def node(self, user: str, package: str, front: Frontend) -> Path:
        def command(target: str) -> list[str]:
            return [
                *("npm", "install", "--prefix", target, "--ignore-scripts", "--allow-git=none"),
                *("--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"),
                *(["--offline"] if self._settings.offline else []),
                *("--", package),
            ]

        # A dependency from git would be built, whatever --ignore-scripts says; older npm needs it taken away.
        return self._install(user, [package], place_of(["npm", package]), command, {"npm_config_git": "false"}, front)

    def _install(
        self,
        user: str,
        wanted: Sequence[str],
        place: Path,
        command: Callable[[str], list[str]],
        environment: dict[str, str],
        front: Frontend,
    ) -> Path:
        if place.is_dir():
            return place
        doing, offline = f"Installing {', '.join(wanted)}", self._settings.offline
        front.emit(Progress(doing))
        if not offline:
            self._outbound.record(user, "INSTALL", " ".join(wanted), None)
        with tempfile.TemporaryDirectory(prefix=".", dir=_root()) as temporary:
            target = Path(temporary, "packages")
            target.mkdir()
            fetch(doing + (" while offline" if offline else ""), command(str(target)), environment, front)
            if not place.is_dir():
                target.rename(place)
        return place
