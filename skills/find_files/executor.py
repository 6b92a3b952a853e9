import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from deskhand.sdk import Context, Denied, Json, SkillError, dates
from deskhand.sdk.kinds import KINDS
from deskhand.sdk.reading import SUFFIXES
from deskhand.sdk.reading.folders import walk

from .contents import Contents
from .names import is_named, is_pattern, lacking

_LISTED = 200
_ORDERS: dict[str, Callable[[os.stat_result], float]] = {
    "newest": lambda stat: -stat.st_mtime,
    "oldest": lambda stat: stat.st_mtime,
    "largest": lambda stat: -stat.st_size,
}


def run(args: Json, ctx: Context) -> Json:
    given = [args["folder"]] if args.get("folder") else []
    if not (folders := given or ctx.context.get("folders")):
        message = "There is no folder to look in. Name one, or add one to the library in Settings."
        raise SkillError("no_folders", message, "folder")
    now = dates.clock(ctx.context)
    period = dates.period(args["when"], now, field="when") if args.get("when") else None
    suffixes = KINDS[args["type"]] if args.get("type") else None
    candidates = {}
    for folder in folders:
        for seen, (path, stat) in enumerate(walk(Path(folder).resolve()), 1):
            if seen % 5000 == 0:
                ctx.progress(f"Looked at {seen:,} files")
            if (not suffixes or path.suffix.lower()[1:] in suffixes) and (
                not period or period[0].timestamp() <= stat.st_mtime < period[1].timestamp()
            ):
                candidates[path] = stat

    name, contents = args.get("name", ""), Contents(ctx, given)
    found: dict[Path, Json] = {path: {} for path in candidates if is_named(path.name, name)}
    if not found and not is_pattern(name):
        found = _named_in_part(candidates, name, contents)
    if content := args.get("content"):
        places = contents.holding(content)
        found = {
            path: places.get(path, {}) for path in found if path in places or is_named(path.name, content)
        }
    listed = sorted(found, key=lambda path: _ORDERS[args["order"]](candidates[path]))[:_LISTED]
    files = [_entry(path, candidates[path], now) | found[path] for path in listed]
    return {"count": len(found), "files": files, "unread": contents.unread}


def _named_in_part(candidates: Iterable[Path], name: str, contents: Contents) -> dict[Path, Json]:
    """The documents whose text holds the words that their names lack."""
    by_words = defaultdict(list)
    for path in candidates:
        if path.suffix.lower() in SUFFIXES and (words := lacking(path.name, name)):
            by_words[words].append(path)
    found: dict[Path, Json] = {}
    with suppress(Denied):  # With reading switched off, names alone are searched.
        for words, paths in by_words.items():
            places = contents.holding(words)
            found |= {path: places[path] for path in paths if path in places}
    return found


def _entry(path: Path, stat: os.stat_result, now: datetime) -> Json:
    modified = datetime.fromtimestamp(stat.st_mtime, now.tzinfo)
    return {"path": str(path), "bytes": stat.st_size, "modified": modified.isoformat(timespec="seconds")}
