from deskhand.sdk import Context, Json, SkillError, dates
from deskhand.sdk.reminders import shown, upcoming

from .repeats import split_repeat


def run(args: Json, ctx: Context) -> Json:
    repeat, phrase = split_repeat(args["when"])
    repeat = args.get("repeat", repeat)
    if not phrase and repeat != "hourly":
        raise SkillError("missing_argument", "When should it go off?", "when", example="every day at 9am")
    first = dates.parse(
        phrase or "in 1 hour", dates.clock(ctx.context), daily=repeat in ("daily", "weekdays")
    )
    due = upcoming(first.at, ctx.context, "when")
    untitled = f"{'时间到' if ctx.context['language'] == 'zh' else 'Time is up'} ({args['when']})"
    added = ctx.request(
        "reminders", do="add", text=args.get("text", "").strip() or untitled, due=due, repeat=repeat
    )
    return shown(added, ctx.context)
