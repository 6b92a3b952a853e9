"""The part of a phrase that names a time of day."""

from datetime import timedelta

from deskhand.sdk.dates.phrase import Phrase, Unreadable

# The usual hour of each part of the day, and the hours that it covers. Past 24 is after midnight.
_PARTS = {
    r"midnight|午夜": (24, range(23, 27)),
    r"半夜|深夜": (24, range(22, 29)),
    r"noon|midday|lunchtime|中午|正午": (12, range(11, 15)),
    r"凌晨": (5, range(7)),
    r"morning|早上|早晨|清晨|上午": (9, range(1, 13)),
    r"afternoon|下午|午后": (15, range(12, 20)),
    r"evening|傍晚": (18, range(16, 25)),
    r"tonight|night|晚上|晚间|夜里|夜间": (20, range(17, 29)),
}
_MERIDIEM = r"(?: ?([ap])m\b)"


def _take_figures(phrase: Phrase, expected: bool) -> tuple[str, int, str | None] | None:
    """The hour as written, the seconds from it, and `a` or `p`."""
    if found := phrase.take(r"(\d{1,2})(?:点钟?|时) ?(?:(半)|([13])刻|(\d{1,2})分?(?:(\d{1,2})秒)?)?"):
        minutes = 30 if found[2] else 15 * int(found[3]) if found[3] else int(found[4] or 0)
        return found[1], _seconds(minutes, int(found[5] or 0)), None
    if found := phrase.take(
        rf"\b(?:a )?(half|quarter|\d{{1,2}})(?: minutes?)? (past|to) (\d{{1,2}})(?!\d){_MERIDIEM}?"
    ):
        minutes = {"half": 30, "quarter": 15}.get(found[1]) or int(found[1])
        return found[3], _seconds(minutes) * (1 if found[2] == "past" else -1), found[4]
    context = (
        ""
        if expected
        else r"(?:(?<=at )|(?<=by )|(?<=around )|(?=\d\d?[:.]\d\d\b|[\d. ]+(?:[ap]m\b|o'?clock)))"
    )
    found = phrase.take(
        rf"\b{context}(\d{{1,2}}?)(?:(?:[:. ]| oh? (?=\d\b))?(\d\d|(?<=[oh] )\d)(?::(\d\d))?)?(?!\d)"
        rf"(?: ?o'?clock)?(?:{_MERIDIEM}|\b)"
    )
    return (found[1], _seconds(int(found[2] or 0), int(found[3] or 0)), found[4]) if found else None


def _seconds(minutes: int, seconds: int = 0) -> int:
    if max(minutes, seconds) > 59:
        raise Unreadable("the clock has no such time")
    return minutes * 60 + seconds


def take_time(phrase: Phrase, day_named: bool) -> list[timedelta]:
    """The times that the phrase could mean, from the start of the day. "At 5" has two, the likelier first."""
    parts = (part for name, part in _PARTS.items() if phrase.take(rf"(?<![a-z])(?:{name})(?![a-z])"))
    part = next(parts, None)
    if part and part[0] == 24:
        phrase.take(r"\b(?:to)?night\b")
    figures = _take_figures(phrase, expected=day_named or part is not None)
    if figures is None:
        return [timedelta(hours=part[0])] if part else []
    written, seconds, meridiem = figures
    hour = int(written)
    if hour > 24 or (meridiem == "a" and hour > 12):
        raise Unreadable("the clock has no such time")
    if meridiem:
        hours = [hour % 12 + (12 if meridiem == "p" else 0)]
    elif hour > 12 or (written.startswith("0") and not part):
        hours = [hour]
    else:
        # On a named day, people mean working and waking hours.
        hours = [hour % 12, hour % 12 + 12] if 7 <= hour <= 11 else [hour % 12 + 12, hour % 12]
    if part:
        hours = [h for reading in hours for h in (reading, reading + 24) if h in part[1]][:1]
        if not hours:
            raise Unreadable("the hour is not in that part of the day")
    return [timedelta(hours=hour, seconds=seconds) for hour in hours]
