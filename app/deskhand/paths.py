"""Where Deskhand keeps things."""

import os
from pathlib import Path
from typing import Literal

import platformdirs

_PACKAGE = Path(__file__).parent


def private_folder(path: Path) -> Path:
    """Make a folder that only the user can open."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def _folder(variable: str, default: Path) -> Path:
    return private_folder(Path(os.environ.get(variable) or default).expanduser().resolve())


def home() -> Path:
    """Settings, chats, extractions, document indexes, corrections and the user's skills."""
    return _folder("DESKHAND_HOME", platformdirs.user_data_path("deskhand", appauthor=False))


def cache() -> Path:
    """Models and skills' prompt states; never the content of a chat or a document."""
    return _folder("DESKHAND_CACHE", platformdirs.user_cache_path("deskhand", appauthor=False))


def default_output() -> Path:
    """Where new files go unless the user says otherwise. A relocated home keeps its own."""
    if os.environ.get("DESKHAND_HOME"):
        return home() / "output"
    return platformdirs.user_documents_path() / "Deskhand"


def bundled(name: Literal["skills", "models", "resources"]) -> Path:
    """A folder that ships with Deskhand, whether it runs from a wheel or from a checkout."""
    packaged = _PACKAGE / "_data" / name
    return packaged if packaged.is_dir() else _PACKAGE.parents[1] / name


def pasted() -> Path:
    """Holds what was pasted or piped in as a file. Each is erased with its chat."""
    return private_folder(home() / "pasted")
