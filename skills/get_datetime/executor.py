import re
from datetime import timedelta, tzinfo

from deskhand.sdk import Context, Json, SkillError, dates

_HERE = re.compile(r"(?i)here|local(?: time)?|my (?:time ?zone|time|city|location)|这里|本地|当地")
_WORDS = {
    "en": {
        "in": "{when} in {place} ({offset})",
        "converted": "{0} is **{1}**",
        "ahead": "in {0}",
        "ago": "{0} ago",
        "today": "today",
        "between": "From {0} to {1} is **{2}**",
        "later": "{0} ahead of {1}",
        "earlier": "{0} behind {1}",
        "you": "you",
        "units": (" day", " hour", " minute"),
    },
    "zh": {
        "in": "{place} {when}（{offset}）",
        "converted": "{0}是 **{1}**",
        "ahead": "还有 {0}",
        "ago": "已过去 {0}",
        "today": "今天",
        "between": "从 {0} 到 {1} 共 **{2}**",
        "later": "比{1}快 {0}",
        "earlier": "比{1}慢 {0}",
        "you": "本地",
        "units": (" 天", " 小时", " 分钟"),
    },
}


class _Speaker:
    def __init__(self, language: str) -> None:
        self.language = language if language in _WORDS else "en"
        self.comma = "，" if self.language == "zh" else ", "

    def say(self, key: str, *values: object, **named: object) -> str:
        return str(_WORDS[self.language][key]).format(*values, **named)

    def when(self, moment: dates.Moment) -> str:
        return dates.describe(moment.at, self.language, moment.has_time)

    def at(self, moment: dates.Moment, place: str | None) -> str:
        offset = f"UTC{moment.at.isoformat()[-6:]}"
        return self.say("in", when=self.when(moment), place=place or moment.at.tzinfo, offset=offset)

    def length(self, span: timedelta) -> str:
        days, minutes = divmod(round(abs(span).total_seconds() / 60), 1440)
        counts = zip((days, *divmod(minutes, 60)), _WORDS[self.language]["units"], strict=True)
        plural = "s" if self.language == "en" else ""
        parts = [f"{count:,}{unit}{plural * (count != 1)}" for count, unit in counts if count]
        return " ".join(parts) or f"0{_WORDS[self.language]['units'][0]}{plural}"


def _places(args: Json, field: str, home: tzinfo | None) -> list[tuple[str | None, tzinfo | None]]:
    if not args.get(field) or _HERE.fullmatch(args[field].strip()):
        return [(None, home)]
    from . import places

    return list(places.find(args[field], field))


def _gap(start: dates.Moment, end: dates.Moment) -> timedelta:
    if start.has_time and end.has_time:
        return timedelta(seconds=end.at.timestamp() - start.at.timestamp())
    return end.at.date() - start.at.date()


def run(args: Json, ctx: Context) -> Json:
    now, speaker = dates.clock(ctx.context), _Speaker(ctx.context["language"])
    targets, (origin, *others) = _places(args, "place", now.tzinfo), _places(args, "from_place", now.tzinfo)
    if origin[0] and not targets[0][0] and not args.get("date"):
        targets, origin, others = [origin, *others], targets[0], []
    if len({now.astimezone(zone).utcoffset() for _, zone in [origin, *others]}) > 1:
        message = f"{args['from_place']} has several time zones. Name a city."
        raise SkillError("invalid_argument", message, "from_place", "a city", others[0][0])
    present = dates.Moment(now.astimezone(origin[1]), True)
    moment = dates.parse(args["date"], present.at, field="date") if args.get("date") else present
    days = (moment.at.date() - present.at.date()).days
    if args.get("end_date"):
        start, moment = _two_dates(args, present)
        days = (moment.at.date() - start.at.date()).days
        answer = speaker.say(
            "between", speaker.when(start), speaker.when(moment), speaker.length(_gap(start, moment))
        )
    elif (targets[0][0] or origin[0]) and (moment.has_time or not days):
        moment = moment if moment.has_time else present
        there = [(name, dates.Moment(moment.at.astimezone(zone), True)) for name, zone in targets]
        answer = "\n\n".join(
            _elsewhere(speaker, moment, origin[0], *place, moment == present) for place in _distinct(there)
        )
        moment = there[0][1]
    elif moment == present:
        answer = speaker.at(moment, None)
    else:
        gap = _gap(present, moment)
        distance = speaker.say(
            "ahead" if gap > timedelta() else "ago" if gap else "today", speaker.length(gap)
        )
        answer = f"**{speaker.when(moment)}**{speaker.comma}{distance}"
    return {
        "answer": answer,
        "datetime": moment.at.isoformat() if moment.has_time else moment.at.date().isoformat(),
        "weekday": f"{moment.at:%A}",
        "timezone": str(moment.at.tzinfo),
        "days": days,
    }


def _two_dates(args: Json, present: dates.Moment) -> tuple[dates.Moment, dates.Moment]:
    """Where a year or a day is left open, the end follows the start as closely as it can."""
    start = dates.parse(args["date"], present.at, field="date") if args.get("date") else present
    end = dates.parse(args["end_date"], present.at, field="end_date")
    if end.at < start.at and args.get("date"):
        start = dates.parse(args["date"], present.at, field="date", past=True)
    if (
        re.search(r"\d{4}", args["end_date"])
        and re.search(r"\d", args.get("date", ""))
        and end.at < present.at
    ):
        start = dates.parse(args["date"], end.at, field="date", past=True)
    elif re.search(r"\d{4}", args.get("date", "")) and re.search(r"\d", args["end_date"]):
        end = dates.parse(args["end_date"], start.at, field="end_date")
    return start, end


def _distinct(places: list[tuple[str | None, dates.Moment]]) -> list[tuple[str | None, dates.Moment]]:
    """The first place for each offset."""
    return list({moment.at.utcoffset(): (name, moment) for name, moment in reversed(places)}.values())[::-1]


def _elsewhere(
    speaker: _Speaker,
    here: dates.Moment,
    origin: str | None,
    place: str | None,
    there: dates.Moment,
    is_now: bool,
) -> str:
    if not is_now:
        return speaker.say("converted", speaker.at(here, origin), speaker.at(there, place))
    shift = there.at.replace(tzinfo=None) - here.at.replace(tzinfo=None)
    relation = speaker.say(
        "later" if shift > timedelta() else "earlier", speaker.length(shift), origin or speaker.say("you")
    )
    return speaker.at(there, place) + (speaker.comma + relation if shift else "")
