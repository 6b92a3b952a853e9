import fnmatch
import os
import unicodedata
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from deskhand.sdk import Context, Json, SkillError, dates
from deskhand.sdk.kinds import KINDS
from deskhand.sdk.prose.keywords import keywords, overlap
from deskhand.sdk.prose.sentences import flat, sentences
from deskhand.sdk.reading.folders import walk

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
    found = {}
    for folder in folders:
        for seen, (path, stat) in enumerate(walk(Path(folder).resolve()), 1):
            if seen % 5000 == 0:
                ctx.progress(f"Looked at {seen:,} files")
            if (
                (not suffixes or path.suffix.lower()[1:] in suffixes)
                and (not period or period[0].timestamp() <= stat.st_mtime < period[1].timestamp())
                and _is_named(path.name, args.get("name", ""))
            ):
                found[str(path)] = stat

    places, unread = {}, []
    if content := args.get("content"):
        searched = ctx.request("documents", op="find", query=content, paths=given)
        places, unread = (
            {passage["file"]: _place(passage, content) for passage in searched["passages"]},
            searched["unread"],
        )
        found = {
            path: stat
            for path, stat in found.items()
            if path in places or _is_named(Path(path).name, content)
        }
    files = [
        {
            "path": path,
            "bytes": stat.st_size,
            "modified": datetime.fromtimestamp(stat.st_mtime, now.tzinfo).isoformat(timespec="seconds"),
        }
        | places.get(path, {})
        for path, stat in sorted(found.items(), key=lambda item: _ORDERS[args["order"]](item[1]))[:_LISTED]
    ]
    return {"count": len(found), "files": files, "unread": unread}


def _is_named(name: str, wanted: str) -> bool:
    """Every word is in the name, in any order and inflection; or the name fits a pattern such as `*.pdf`."""
    name, wanted = (unicodedata.normalize("NFKC", text).casefold() for text in (name, wanted))
    if "*" in wanted or "?" in wanted:
        return fnmatch.fnmatchcase(name, wanted)
    return (
        wanted in name
        or all(word in name for word in keywords(wanted) or [wanted])
        or overlap(wanted, set(keywords(name))) == 1
    )


def _place(passage: Json, content: str) -> Json:
    best = max(sentences(passage["text"]), key=lambda sentence: overlap(content, set(keywords(sentence))))
    return {"page": passage["page"], "snippet": flat(best)}
