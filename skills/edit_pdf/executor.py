from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import pikepdf

from deskhand.sdk import Context, Json, SkillError, changes
from deskhand.sdk.reading.faults import locked, parsing

from . import pages
from .pictures import shrink_pictures

_ANGLES = {"right": 90, "left": -90, "180": 180}


def run(args: Json, ctx: Context) -> Json:
    paths, action = [Path(file) for file in args["files"]], args["action"]
    if action == "merge" and len(paths) < 2:
        raise SkillError("missing_argument", "Which PDFs should be merged? It takes two or more.", "files")
    if action in ("keep", "remove") and not args.get("pages"):
        raise SkillError("missing_argument", "Which pages?", "pages", "page numbers", "1-3, 5")
    made: list[tuple[Path, int]] = []
    after = 0
    with ExitStack() as stack:
        sources = [stack.enter_context(_open(path, args.get("password"))) for path in paths]
        # A copy of a protected file is protected too.
        protected = args.get("password") if any(pdf.is_encrypted for pdf in sources) else None
        jobs = [(paths[0], _merge(sources))] if action == "merge" else zip(paths, sources, strict=True)
        for path, source in jobs:
            with parsing(path):
                for label, pdf in _edit(source, args, ctx):
                    file = ctx.scratch / str(len(made)) / f"{path.stem[:60]} ({label[:30]}).pdf"
                    _save(pdf, file, protected)
                    ctx.progress(f"Made {file.name}")
                    is_worse = action == "compress" and file.stat().st_size >= path.stat().st_size
                    made += [] if is_worse else [(file, len(pdf.pages))]
                    after += (path if is_worse else file).stat().st_size
    sizes = [file.stat().st_size for file, _ in made]
    done = (
        changes.apply(ctx, [changes.creation(ctx, file, args.get("save_as")) for file, _ in made])
        if made
        else []
    )
    files = [
        {"path": change["path"], "name": Path(change["path"]).name, "page_count": count, "bytes": size}
        for change, (_, count), size in zip(done, made, sizes, strict=True)
    ]
    before = sum(path.stat().st_size for path in paths)
    return {"action": action, "files": files, "bytes_before": before, "bytes_after": after}


def _open(path: Path, password: str | None) -> pikepdf.Pdf:
    with parsing(path):
        for attempt in dict.fromkeys(["", password or ""]):
            try:
                return pikepdf.open(path, password=attempt)
            except pikepdf.PasswordError:
                continue
    raise locked(path, password)


def _edit(pdf: pikepdf.Pdf, args: Json, ctx: Context) -> Iterator[tuple[str, pikepdf.Pdf]]:
    """Each new file, with a word for its name."""
    action, wanted, count = args["action"], args.get("pages", ""), len(pdf.pages)
    if action == "split":
        for part in pages.parts(wanted, count):
            yield pages.label(part), _pick(pdf, part)
    elif action == "keep":
        numbers = pages.select(wanted, count)
        yield pages.label(numbers), _pick(pdf, numbers)
    elif action == "remove":
        unwanted = set(pages.select(wanted, count))
        if len(unwanted) == count:
            raise SkillError(
                "invalid_argument", "That would leave no page.", "pages", "some of the pages", "1"
            )
        yield (
            "shortened",
            _pick(pdf, [number for number in range(1, count + 1) if number not in unwanted]),
        )
    elif action == "rotate":
        for number in pages.select(wanted, count):
            pdf.pages[number - 1].rotate(_ANGLES[args["turn"]], relative=True)
        yield "rotated", pdf
    elif action == "compress":
        shrink_pictures(pdf, ctx)
        yield "compressed", pdf
    else:
        yield "merged", pdf


def _pick(source: pikepdf.Pdf, numbers: list[int]) -> pikepdf.Pdf:
    """A new file, since deleting a page from the old one leaves its content behind any link to it."""
    result = pikepdf.new()
    result.add_pages_from(source, [number - 1 for number in numbers])
    result.remove_unreferenced_resources()
    return result


def _merge(sources: list[pikepdf.Pdf]) -> pikepdf.Pdf:
    result = pikepdf.new()
    for source in sources:
        result.add_pages_from(source)
    return result


def _save(pdf: pikepdf.Pdf, file: Path, password: str | None) -> None:
    file.parent.mkdir(exist_ok=True)
    # To a stream, since pikepdf sets the mode of a file that it names itself, which the sandbox forbids.
    with file.open("wb") as stream:
        pdf.save(
            stream,
            object_stream_mode=pikepdf.ObjectStreamMode.generate,
            encryption=pikepdf.Encryption(user=password, owner=password) if password else None,
        )
