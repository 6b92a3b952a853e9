import os
import sys
import time
from pathlib import Path

from deskhand.sdk import Context, Json, SkillError
from deskhand.sdk.reading import SUFFIXES, open_document, read_pages
from deskhand.sdk.reading.document import MAX_CHARACTERS, within
from deskhand.sdk.reading.folders import walk
from deskhand.sdk.reading.selection import select_pages

_REPORT_SECONDS = 0.5
_SHOWN_CHARACTERS = 300
_FOLDER_FILES = 200


def run(args: Json, ctx: Context) -> Json:
    if ctx.context.get("background") and sys.platform != "win32":
        os.nice(10)
    path = Path(args["path"])
    count, texts = _read_folder(path, ctx) if path.is_dir() else _read_file(path, args, ctx)
    numbers = select_pages(args.get("pages"), count)
    if not any(texts[number].strip() for number in numbers):
        where = "on those pages of" if len(numbers) < count else "in"
        raise SkillError("no_text", f"There is no readable text {where} {path.name}.", "path")
    pages = [{"number": number, "text": texts[number]} for number in numbers]
    return {"path": str(path), "page_count": count, "pages": pages}


def _read_file(path: Path, args: Json, ctx: Context) -> tuple[int, dict[int, str]]:
    """Pages go to the cache as they are read, so a scan that was stopped goes on where it was."""
    cached = ctx.request("documents", op="recall", path=str(path), protected=bool(args.get("password")))
    count, texts = cached["page_count"], dict(cached["pages"])
    if count and all(number in texts for number in select_pages(args.get("pages"), count)):
        return count, texts
    with open_document(path, args.get("password")) as document:
        count = document.page_count
        missing = [number for number in select_pages(args.get("pages"), count) if number not in texts]
        kept, reported = 0, time.monotonic()
        for done, number in enumerate(missing, 1):
            texts[number] = document.text(number)
            if done == len(missing) or time.monotonic() - reported > _REPORT_SECONDS:
                fresh = [(page, texts[page]) for page in missing[kept:done]]
                ctx.request("documents", op="keep", page_count=count, pages=fresh)
                ctx.progress(done, len(missing), f"Reading {path.name}")
                if len(fresh) == 1 and done < len(missing):
                    ctx.show(
                        f"**{number}/{count}** {' '.join(texts[number][:_SHOWN_CHARACTERS].split())}…\n\n"
                    )
                kept, reported = done, time.monotonic()
    return count, texts


def _read_folder(folder: Path, ctx: Context) -> tuple[int, dict[int, str]]:
    """Each document is one page, under its name."""
    files = sorted(path for path, _ in walk(folder) if path.suffix.lower() in SUFFIXES)
    if len(files) > _FOLDER_FILES:
        raise SkillError(
            "too_large",
            f"{folder.name} holds {len(files):,} documents, and {_FOLDER_FILES} can be read out at once. "
            "Ask a question about it instead.",
            "path",
        )
    texts: dict[int, str] = {}
    for number, path in enumerate(files, 1):
        try:
            text = "\n\n".join(read_pages(path, lambda *_: ctx.progress(len(texts), len(files), "Reading")))
        except SkillError as error:
            text = f"[Not read: {error.message}]"
        texts[number] = f"{path.relative_to(folder)}\n\n{text}"
        within(sum(map(len, texts.values())), MAX_CHARACTERS, folder.name, "characters")
    return len(files), texts
