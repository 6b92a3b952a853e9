"""Where a confined interpreter finds Python packages, and what it may read for that."""

import os
import sys
from collections.abc import Iterator
from functools import cache
from importlib.machinery import all_suffixes
from pathlib import Path

from deskhand import paths

_OWN = Path(__file__).parents[2].resolve()


@cache
def import_path() -> list[Path]:
    """The host's, with the user's site and PYTHONPATH, less the folder that it happened to start in."""
    entries = [Path(entry).resolve() for entry in sys.path[0 if sys.flags.safe_path else 1 :] if entry]
    # `export PYTHONPATH=$PYTHONPATH:...` leaves an empty entry, which Python takes for that folder.
    if (variable := os.environ.get("PYTHONPATH")) and "" in variable.split(os.pathsep):
        entries = [entry for entry in entries if entry != Path.cwd()]
    return list(dict.fromkeys([*entries, _OWN]))


def installation() -> list[Path]:
    """The interpreter, the packages that it can import, and Deskhand's own code and resources."""
    prefixes = {Path(sys.prefix), Path(sys.base_prefix)}
    parts = [prefix / part for prefix in prefixes for part in ("bin", "lib", "lib64", "pyvenv.cfg")]
    whole = [part.resolve() for part in (*parts, _OWN, paths.bundled("resources"))]
    elsewhere = (entry for entry in import_path() if not any(map(entry.is_relative_to, whole)))
    return [*whole, *(part for entry in elsewhere for part in _importable(entry))]


def _importable(entry: Path) -> Iterator[Path]:
    """All of an archive, or of a folder that pip filled. Any other may hold the user's own files too."""
    if os.path.isfile(entry) or any(entry.glob("*.dist-info")):
        yield entry
        return
    for inner in entry.glob("*"):
        if inner.name.endswith(tuple(all_suffixes())) or os.path.isfile(inner / "__init__.py"):
            yield inner.resolve()
