import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from deskhand.sdk import Context, Json, SkillError, changes, tables
from deskhand.sdk.kinds import KINDS
from deskhand.sdk.reading.formats import SPREADSHEETS
from deskhand.sdk.tables.layout import padded

from . import shapes

_TABLES = ("csv", "tsv", "xlsx")
_NOT_TEXT = set().union(*(suffixes for kind, suffixes in KINDS.items() if kind != "text")) - {"svg"}


def run(args: Json, ctx: Context) -> Json:
    destination = args.get("destination", "").strip()
    named = re.search(r"\.([a-z][a-z0-9]{0,7})$", destination.lower())
    kind = named[1] if named and not os.path.isdir(destination) else args.get("format")
    content, file = args.get("content", "").replace("\f", "\n\n"), args.get("file")
    only_file = not content.strip() or ctx.sources.get("content") == [file]
    if file and only_file and os.path.isdir(file):
        raise SkillError("invalid_argument", f"{file} is a folder. Ask to copy it instead.", "file")
    if file and only_file and kind in (None, Path(file).suffix.lower()[1:]):
        return _keep(ctx, Path(shutil.copyfile(file, ctx.scratch / Path(file).name)), destination)
    if file and only_file and kind != "txt" and Path(file).suffix.lower() in SPREADSHEETS:
        content, found = "", [padded(sheet.rows) for sheet in tables.read(Path(file))]
    else:
        found = shapes.csv_tables(content)
    if not (found or content.strip()):
        raise SkillError(
            "missing_argument", "There is nothing to save yet. What should go in the file?", "content"
        )
    kind = kind or ("csv" if len(found) == 1 else "md")
    source = ctx.scratch / f"{'table' if found else _stem(content)}.{kind}"
    _write(source, kind, content, found)
    return _keep(ctx, source, destination)


def _keep(ctx: Context, source: Path, destination: str) -> Json:
    size = source.stat().st_size
    return {"files": [{"path": changes.create(ctx, source, destination), "bytes": size}]}


def _stem(content: str) -> str:
    words = re.sub(r"[#*_`>.]", " ", content.strip().partition("\n")[0]).split()
    return changes.safe_name(" ".join(words[:6])[:50], "text")


def _typed(grid: shapes.Table) -> list[Sequence[Any]]:
    """All rows but the first, with numbers as numbers below the header, which may stand under a title."""
    header = next((at for at, row in enumerate(grid) if sum(map(bool, row)) > 1), 0)
    return [*grid[1 : header + 1], *tables.typed(grid[header], grid[header + 1 :])]


def _write(path: Path, kind: str, content: str, found: list[shapes.Table]) -> None:
    markdown = "\n".join(map(shapes.as_markdown, found)) or content
    if kind in _TABLES:
        grids = found or shapes.other_tables(content)
        if kind == "xlsx":
            tables.write_sheets(path, [(f"Table {n}", g[0], _typed(g)) for n, g in enumerate(grids, 1)])
        else:
            head, *rows = [row for grid in grids for row in ([], *grid)][1:]
            tables.write(path, head, rows)
    elif kind == "docx":
        from .word import write_word

        write_word(path, markdown)
    elif kind in _NOT_TEXT:
        raise SkillError(
            "invalid_argument",
            f"Text can be saved as md, txt, csv, xlsx or docx, but not as {kind}.",
            "destination",
        )
    else:
        path.write_text(content if content and kind != "md" else markdown, "utf-8", "replace", newline="")
