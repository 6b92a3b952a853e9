from pathlib import Path

from deskhand.sdk import Context, Json, SkillError, changes

from .selection import among, means_folder, select, tidy_folder

_UNFINISHED = (".part", ".crdownload", ".download", ".tmp")


def run(args: Json, ctx: Context) -> Json:
    action, destination = args["action"], args.get("destination", "").strip()
    sources = _sources(args)
    targets: list[str | None]
    if action == "tidy":
        # A browser is still writing these, and would lose them.
        sources = [source for source in sources if source.suffix.lower() not in _UNFINISHED]
        targets = [f"{s.parent / tidy_folder(s, ctx.context['language'] == 'zh')}/" for s in sources]
    elif action == "trash":
        targets = [None] * len(sources)
    elif not destination and action != "copy":
        question = "What should the new name be?" if action == "rename" else "Where should it go?"
        raise SkillError("missing_argument", question, "destination")
    elif action == "rename":
        targets = [_new_name(destination, source, n, len(sources)) for n, source in enumerate(sources, 1)]
    else:
        targets = [destination or f"{source.parent}/" for source in sources]
    op = "move" if action == "tidy" else action
    made = changes.apply(
        ctx, [{"op": op, "source": str(s), "destination": t} for s, t in zip(sources, targets, strict=True)]
    )
    return {
        "action": action,
        "count": len(made),
        "files": [{"path": change["path"], "source": change["source"]} for change in made if change["path"]],
        "trashed": [change["source"] for change in made if not change["path"]],
    }


def _sources(args: Json) -> list[Path]:
    only, folder = args.get("only", ""), args.get("folder")
    if files := [file for file in dict.fromkeys(args.get("files", [])) if file != folder]:
        if chosen := among(list(map(Path, files)), only):
            return chosen
        raise SkillError("not_found", f"No file matches {only}, so nothing was changed.", "only")
    if not folder:
        raise SkillError(
            "missing_argument", "Which files or folder? Attach them, or type the path.", "folder"
        )
    if (means_folder(only) and args["action"] != "tidy") or (args["action"] == "rename" and not only):
        return [Path(folder)]
    if (selected := select(Path(folder), only)) or args["action"] == "tidy":
        return selected
    raise SkillError(
        "not_found", f"No file in {folder} matches {only}." if only else f"{folder} holds no files.", "only"
    )


def _new_name(pattern: str, source: Path, number: int, count: int) -> str:
    """`{n}` is a running number and `{name}` the old name. Several files are numbered even without them."""
    stem, suffix = (source.name, "") if source.is_dir() else changes.split_name(source.name)
    wanted, typed_suffix = changes.split_name(pattern)
    if "{n}" in pattern or "{name}" in pattern:
        suffix = typed_suffix or suffix
    elif count > 1:
        wanted += " {n}"
    else:
        return pattern
    return wanted.replace("{n}", str(number).zfill(len(str(count)))).replace("{name}", stem) + suffix
