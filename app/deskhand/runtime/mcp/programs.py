"""What a local server's command really runs, and which files it needs for that."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from deskhand.events import Frontend
from deskhand.registry.manifest import LAUNCHERS, Server
from deskhand.runtime.environments import Environments, place_of
from deskhand.sandbox.process import installed_with
from deskhand.sdk import SkillError

_PACKAGE = re.compile(r"(?P<name>(@\w[\w.-]*/)?\w[\w.-]*)((@|==)(?P<version>\w[\w.+-]*))?")
_OWN_PATH = {"python": ["-I", "-c", "import sys; print(sys.executable)"], "node": ["-p", "process.execPath"]}
_PROJECT_FILES = ("package.json", "pyproject.toml", "pyvenv.cfg")


@dataclass(frozen=True)
class Program:
    command: list[str]
    readable: tuple[Path, ...] = ()
    environment: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Package:
    """`npx NAME` and `uvx NAME` would download at each start, so the package is installed once instead."""

    launcher: str
    name: str
    wanted: str
    arguments: list[str]


def _package(server: Server) -> _Package | None:
    if server.command not in LAUNCHERS:
        return None
    first, *rest = server.args[server.args[:1] in (["-y"], ["--yes"]) :] or [""]
    if not (found := _PACKAGE.fullmatch(first)):
        raise SkillError(
            "invalid_server",
            f"After {server.command}, give a package's name and then its arguments. For anything else, "
            "install the server yourself and give its path as the command.",
        )
    name, version = found["name"], found["version"]
    pinned = f"{name}=={version}" if version and version != "latest" else name
    return _Package(server.command, name, first if server.command == "npx" else pinned, rest)


def environment_of(server: Server) -> Path | None:
    if not (package := _package(server)):
        return None
    return place_of(["npm", package.wanted] if package.launcher == "npx" else [package.wanted])


def program_of(name: str, server: Server, environments: Environments, front: Frontend) -> Program:
    if not (package := _package(server)):
        return Program([server.command or "", *server.args])
    if package.launcher == "uvx":
        place = environments.python(name, [package.wanted], front)
        command = [sys.executable, "-S", str(place / "bin" / package.name), *package.arguments]
        return Program(command, (place,), {"PYTHONPATH": str(place)})
    place = environments.node(name, package.wanted, front)
    folder = place / "node_modules" / package.name
    scripts = json.loads((folder / "package.json").read_bytes()).get("bin")
    if not scripts:
        raise SkillError("invalid_server", f"{package.name} has no program to run.")
    if isinstance(scripts, dict):
        scripts = scripts.get(folder.name) or next(iter(scripts.values()))
    return Program(["node", str(folder / scripts), *package.arguments], (place,))


def needed_paths(server: Server) -> list[Path]:
    """The paths on its command line, and the installations that they belong to. The user is shown each."""
    _package(server)
    needed: list[Path] = []
    for word in (server.command or "", *server.args):
        path = Path(word)
        if not (path.is_absolute() and os.path.exists(path)):
            continue
        needed += [path] if path.is_dir() else [_installation(path), _installation(path.resolve())]
    if os.path.isabs(command := server.command or ""):
        # A virtual environment's interpreter is a link to another's.
        beside = Path(command).parent / "python"
        program = (beside if (beside.parent.parent / "pyvenv.cfg").is_file() else Path(command)).resolve()
        needed += [path for path in installed_with(program) if path.exists()]
    # Every confined process may read the system's own programs.
    return [path for path in dict.fromkeys(needed) if not path.is_relative_to("/usr")]


def behind_shim(command: str) -> str:
    """A version manager's shim cannot run confined, so the interpreter behind it is asked for its path."""
    found, asking = shutil.which(command), _OWN_PATH.get(command.rstrip("0123456789."))
    if not (found and asking and Path(found).parent.name == "shims"):
        return command
    ended = subprocess.run([found, *asking], capture_output=True, text=True, check=False, cwd=Path.home())
    return ended.stdout.strip() or command


def _installation(file: Path) -> Path:
    above = [folder for folder in file.parents if folder not in (Path.home(), *Path.home().parents)]
    modules = [folder for folder in above if folder.name == "node_modules"][-1:]
    projects = (f for f in above if any((f / name).is_file() for name in _PROJECT_FILES))
    return modules[0] if modules else next(projects, file)
