"""Proposing file changes. The host previews them, applies all or none, and can undo them."""

import re
import shutil
import uuid
from pathlib import Path

from deskhand.sdk.context import Context
from deskhand.sdk.errors import Json

_LONGEST_STEM = 150
_SUFFIX = re.compile(r"(?<=.)(?:\.tar)?\.(?:7z|[A-Za-z][A-Za-z0-9]{0,7})$")


def split_name(name: str) -> tuple[str, str]:
    """Stem and suffix. "Q1.2024" has no suffix, and that of "a.tar.gz" is both its parts."""
    found = _SUFFIX.search(name)
    return (name[: found.start()], found[0]) if found else (name, "")


def apply(ctx: Context, operations: list[Json]) -> list[Json]:
    """Each operation has an `op` (create, copy, move, rename or trash) and a `source`.

    All but trash take a `destination`: a file or a folder, as the user said it. A name that is taken
    gets a number. Gives each change that was made, as `op`, `source` and the `path` where it ended up.
    """
    made: list[Json] = ctx.request("changes", operations=operations)
    return made


def creation(ctx: Context, file: Path, destination: str | None = None) -> Json:
    """The operation that hands over a scratch file, for making several files with one `apply`."""
    # The host takes files only from the top of the scratch folder, where no link can lead it astray.
    # Under Landlock ABI 1 no file can be renamed into another folder, so this may have to copy.
    source = file if file.parent == ctx.scratch else shutil.move(file, ctx.scratch / uuid.uuid4().hex)
    return {"op": "create", "source": str(source), "name": file.name, "destination": destination}


def create(ctx: Context, file: Path, destination: str | None = None) -> str:
    """Keep a scratch file, under its own name and in the output folder by default. Gives the path made."""
    return str(apply(ctx, [creation(ctx, file, destination)])[0]["path"])


def safe_name(text: str, fallback: str) -> str:
    """A visible file name that every system accepts, from a title or from a stranger's suggestion."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text[:1000])
    name = " ".join(re.sub(r'[\\/:*?"<>|]', " ", printable).split()).strip(". ")
    suffix = Path(name).suffix[:10]
    stem = name.removesuffix(suffix).encode()[:_LONGEST_STEM].decode(errors="ignore")
    return stem + suffix or fallback
