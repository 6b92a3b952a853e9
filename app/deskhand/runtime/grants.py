"""Which of the user's files a call may read, and which its result may name."""

import os
from pathlib import Path
from typing import Any

from deskhand import paths
from deskhand.registry.manifest import PATH_FORMATS, Manifest
from deskhand.runtime.arguments import rewrite
from deskhand.runtime.scope import Scope
from deskhand.sandbox.policy import private_folders
from deskhand.sdk import Denied, Json, SkillError

_DATABASES = ("deskhand.", "library.")
"""With their journals and backups."""


def absolute(path: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path) if path[:2] in ("~", "~/", "~\\") else path))


def may_read(scope: Scope, path: Path) -> bool:
    """A grant of a folder above a private one does not reach into it, and no grant reaches a database."""
    try:
        real = path.resolve()
    except (OSError, RuntimeError, ValueError):  # a loop of links, or a name that no file can have
        return False
    for private in private_folders():
        if real.is_relative_to(private):
            named = any(private in grant.parents for grant in scope.paths & {real, *real.parents})
            return named and not (real.parent == paths.home() and real.name.startswith(_DATABASES))
    return scope.allows(real)


def resolve(manifest: Manifest, arguments: Json, scope: Scope) -> tuple[Json, list[Path]]:
    """The arguments with absolute paths, and those paths. Each is granted, and exists."""
    granted = []

    def grant(value: Any, schema: Json, name: str) -> Any:
        if schema.get("format") not in PATH_FORMATS or not isinstance(value, str):
            return value
        path = absolute(value)
        if not may_read(scope, path):
            raise Denied(
                "not_granted",
                f"Skills may not read {path}. They read what you attach or name, and the folders that you "
                "grant, but never Deskhand's own data.",
                name,
            )
        if not os.path.exists(path):
            raise SkillError("not_found", f"There is no {schema['format']} at {path}.", name)
        if not (path.is_dir() or (path.is_file() and schema["format"] == "file")):
            raise SkillError(
                "invalid_argument", f"{path} is not a {schema['format']}.", name, schema["format"]
            )
        if not os.access(path, os.R_OK):
            raise SkillError("unreadable", f"Your account may not read {path}.", name)
        granted.append(path)
        return str(path)

    return rewrite(manifest, arguments, grant), granted


def vouched(data: Any, scope: Scope) -> Any:
    """The result, less the `files` that the call had no right to: later calls may read all that stay."""
    if not isinstance(data, dict) or not isinstance(data.get("files"), list):
        return data

    def allowed(entry: Any) -> bool:
        path = entry.get("path") if isinstance(entry, dict) else None
        return path is None or (isinstance(path, str) and os.path.isabs(path) and may_read(scope, Path(path)))

    return data | {"files": list(filter(allowed, data["files"]))}
