from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from deskhand.sdk import Context, Json, SkillError
from deskhand.sdk.reading.faults import parsing
from deskhand.sdk.reading.folders import walk

from .properties import properties


def run(args: Json, ctx: Context) -> Json:
    path = Path(args["path"])
    stat = path.stat()
    size, kind = stat.st_size, path.suffix[1:].upper() or "file"
    if path.is_dir():
        sizes = [inner.st_size for _, inner in walk(path)]
        size, kind, found = sum(sizes), "folder", {"Files": len(sizes)}
    else:
        found = _inside(path)
    modified = datetime.fromtimestamp(stat.st_mtime, ZoneInfo(ctx.context.get("timezone") or "UTC"))
    return {
        "name": path.name,
        "type": kind,
        "bytes": size,
        "size": _readable(size),
        "modified": f"{modified:%Y-%m-%d %H:%M}",
        "page_count": found.pop("Pages", None),
        "metadata": {key: value for key, value in found.items() if value},
    }


def _inside(path: Path) -> Json:
    """A file that cannot be opened still has a size and a date."""
    try:
        with parsing(path):
            return properties(path)
    except SkillError as error:
        return {"Problem": error.message}


def _readable(size: float) -> str:
    for unit in ("bytes", "kB", "MB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:,.1f} GB"
