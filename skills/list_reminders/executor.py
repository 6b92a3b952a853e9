from contextlib import suppress
from datetime import datetime

from deskhand.sdk import Context, Json, SkillError, dates
from deskhand.sdk.choices import split_exception
from deskhand.sdk.prose.keywords import keywords
from deskhand.sdk.reminders import shown, upcoming

_EVERY = {"all", "everything", "所有", "全部"}
_UNTELLING = set(keywords("reminder alarm timer one 提醒 闹钟 那个 这个"))


def run(args: Json, ctx: Context) -> Json:
    action, which = args["action"], args.get("which", "").strip()
    listed = ctx.request("reminders", do="list")
    waiting, fired = ([shown(one, ctx.context) for one in listed[part]] for part in ("waiting", "fired"))
    every = any(word in _EVERY for word in (*which.lower().split(), which[:2]))
    if action == "show":
        return {"action": action, "reminders": _matching(waiting, which, ctx) or waiting}
    if action == "snooze":
        # With no name, "snooze" means the one that has just gone off.
        rang = fired[:1] if not _telling(which) else _matching(fired, which, ctx)[:1]
        chosen = _only(rang or _matching(waiting, which, ctx), waiting)
        until = dates.resolve(args.get("until") or "in 10 minutes", dates.clock(ctx.context), field="until")
        ctx.request("reminders", do="snooze", ids=[chosen["id"]], due=upcoming(until, ctx.context, "until"))
        after = ctx.request("reminders", do="list")["waiting"]
        return {
            "action": action,
            "reminders": [shown(r, ctx.context) for r in after if r["id"] == chosen["id"]],
        }
    matching = _matching(waiting, which, ctx)
    doomed = matching if every and matching else [_only(matching, waiting)]
    ctx.request("reminders", do="cancel", ids=[one["id"] for one in doomed])
    return {"action": action, "reminders": doomed}


def _telling(which: str) -> set[str]:
    for word in ("提醒", "闹钟", "所有", "全部", "的"):
        which = which.replace(word, " ")
    return set(keywords(which)) - _UNTELLING - _EVERY


def _matching(reminders: list[Json], which: str, ctx: Context) -> list[Json]:
    """By its exact words, by its time, or else by all of the words given."""
    if exact := [one for one in reminders if one["about"].casefold() == which.casefold()]:
        return exact
    wanted, spared = split_exception(which)
    if spared and not _telling(wanted):
        kept = _matching(reminders, spared, ctx)
        return [one for one in reminders if kept and one not in kept]
    with suppress(SkillError):
        moment = dates.parse(which, dates.clock(ctx.context))
        shape = "%F %R" if moment.has_time else "%F"
        if timed := [
            r for r in reminders if f"{datetime.fromisoformat(r['due']):{shape}}" == f"{moment.at:{shape}}"
        ]:
            return timed
    words = _telling(which)
    return [one for one in reminders if words <= set(keywords(f"{one['about']} {one['when']}"))]


def _only(matching: list[Json], waiting: list[Json]) -> Json:
    if len(matching) == 1:
        return matching[0]
    if not waiting:
        raise SkillError("not_found", "You have no reminders.")
    options = "; ".join(f"{one['about']} ({one['when']})" for one in (matching or waiting)[:10])
    if matching:
        raise SkillError("missing_argument", f"Which one? {options}", "which")
    raise SkillError("not_found", f"No reminder matches that. You have: {options}", "which")
