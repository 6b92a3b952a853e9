"""Why a file cannot be read, in words that name the cause."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deskhand.sdk.errors import SkillError
from deskhand.sdk.reading.document import MAX_BYTES, within

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(8192)


@contextmanager
def parsing(path: Path) -> Iterator[None]:
    """Refuse what is plainly unreadable, and explain whatever a parser raises inside the block."""
    if path.is_dir():
        raise SkillError(
            "not_a_file", f"{path.name} is a folder. Ask a question about it, or name a file in it.", "path"
        )
    if not path.is_file():
        raise SkillError("not_found", f"There is no file at {path}.", "path")
    if not (size := path.stat().st_size):
        raise SkillError("empty_file", f"{path.name} is empty (0 bytes).", "path")
    within(size, MAX_BYTES, path.name, "bytes")
    try:
        yield
    except (SkillError, MemoryError, ImportError):
        raise
    except PermissionError as error:
        if error.filename not in (None, str(path)):  # Not the user's file, so not theirs to mend.
            raise
        raise SkillError("unreadable", f"You have no permission to read {path.name}.", "path") from error
    except Exception as error:  # Parsers share no base class for bad input.
        raise explain(path) from error


def locked(path: Path, password: str | None) -> SkillError:
    message = f"That password does not open {path.name}." if password else f"{path.name} needs a password."
    return SkillError("password_required", message, "password")


def explain(path: Path) -> SkillError:
    import filetype

    start, claimed = head(path), path.suffix.lower().lstrip(".")
    if start.startswith(COMPOUND_FILE):
        return SkillError(
            "unsupported_format",
            f"{path.name} is an Office file that has a password or is in the old binary format. "
            "Save a copy without a password as docx, xlsx, pptx or PDF.",
            "path",
        )
    actual = filetype.guess_extension(start)
    if (
        actual is None
        and start.decode("utf-8", "replace")[:200].translate({9: 32, 10: 32, 13: 32}).isprintable()
    ):
        actual = "html" if start.lstrip().startswith(b"<") else "txt"
    # An office file that is cut short looks like a bare ZIP archive.
    if actual in (None, "zip", claimed) or (actual, claimed) in (("jpg", "jpeg"), ("tif", "tiff")):
        return SkillError(
            "damaged_file", f"{path.name} is damaged, incomplete, or not really {claimed.upper()}.", "path"
        )
    return SkillError(
        "misnamed_file",
        f"{path.name} is misnamed: its content is {actual.upper()}, so its name should end in .{actual}.",
        "path",
    )
