"""A follow-up that changes one detail of the last call: "actually make it 10"."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

from deskhand.assistant.grammar import any_of, grammar
from deskhand.calls import Call
from deskhand.registry.manifest import Manifest
from deskhand.routing.dating import Dating
from deskhand.routing.form import Form
from deskhand.routing.query import Query
from deskhand.sdk import Json, SkillError, dates
from deskhand.sdk.dates.days import take_days
from deskhand.sdk.dates.phrase import Phrase, Unreadable, normalize
from deskhand.sdk.dates.spans import take_span
from deskhand.sdk.dates.times import take_time
from deskhand.sdk.numbers import to_digits
from deskhand.store.masking import MASK

_NUMBER = re.compile(r"\d+")
_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)


def kept(previous: Call) -> Json:
    """What the log masked is lost, so it is asked for again."""
    return {name: value for name, value in previous.arguments.items() if MASK not in str(value)}


def superseded(previous: Call, words: str) -> Json:
    """What the last call added to the user's records, unless the follow-up asks for a second one."""
    if not previous.envelope or re.search(any_of(grammar()["adding"]), words, re.IGNORECASE):
        return {}
    return dict(previous.envelope.meta.get("added", {}))


def renumbered(manifest: Manifest, earlier: Json, query: Query) -> Json | None:
    """A bare number is the new hour, or the new length of time, of a call that holds no other number."""
    closing = any_of(grammar()["closing"])
    number = re.fullmatch(rf"\D*?(\d+)\W*(?:{closing})?\W*", to_digits(query.text), re.IGNORECASE)
    counted = [name for name, value in earlier.items() if _NUMBER.search(to_digits(str(value)))]
    if not number or len(counted) != 1 or (name := counted[0]) not in _phrased(manifest, query):
        return None
    if Dating(query.text, query.context).settle({}, [Form(manifest).fields[name]])[0]:
        return None  # it is not bare: "March 10"
    now = dates.clock(query.context)
    old = to_digits(_worded(earlier[name], now))
    with suppress(ValueError):
        if _Time(old, now).clock:
            return earlier | {name: _merged(old, f"at {number[1]}", now)}
    return earlier | {name: _NUMBER.sub(number[1], old)} if len(_NUMBER.findall(old)) == 1 else None


def retimed(manifest: Manifest, earlier: Json, arguments: Json, query: Query) -> Json:
    """A new time keeps the old day, and a new day the old time."""
    now, dating = dates.clock(query.context), Dating(query.text, query.context)
    return arguments | {
        name: _merged(_worded(earlier[name], now), dating.as_said(arguments[name]), now)
        for name in _phrased(manifest, query)
        if name in earlier and name in arguments and earlier[name] != arguments[name]
    }


def _phrased(manifest: Manifest, query: Query) -> list[str]:
    """The parameters that take a time in the user's own words. The runner resolves a `date-time`."""
    dating, fields = Dating(query.text, query.context), Form(manifest).fields
    return [name for name, f in fields.items() if dating.is_date(f) and f.schema.get("format") != "date"]


def _worded(time: str, now: datetime) -> str:
    """A resolved time as a phrase again."""
    with suppress(ValueError):
        if (at := datetime.fromisoformat(time)).tzinfo:
            return f"{at.astimezone(now.tzinfo):%Y-%m-%d at %H:%M}"
    return time


class _Time:
    """The parts of a phrase such as "every Monday at 9"."""

    def __init__(self, text: str, now: datetime) -> None:
        whole, dayless = Phrase(normalize(text)), Phrase(normalize(text))
        span = take_span(dayless)
        self.is_countdown = bool(span and span.seconds)
        day = take_days(dayless, now.date())
        self.clock = take_time(dayless, day_named=day is not None)
        """The times of day that it could mean, the likelier first."""
        take_time(whole, day_named=False)
        self.without_clock, self.repeat = _telling(whole), _telling(dayless)


def _telling(phrase: Phrase) -> str:
    """What is left of a phrase, unless that is only words such as "at"."""
    try:
        phrase.finish()
    except Unreadable:
        return re.sub(r"(?: at)?$", "", " ".join(phrase.rest.split()))
    return ""


def _merged(old_text: str, new_text: str, now: datetime) -> str:
    try:
        old, new = _Time(old_text, now), _Time(new_text, now)
    except ValueError:
        return new_text  # the skill says what is wrong with it
    if old.is_countdown or new.is_countdown:
        return new_text
    if not old.clock:
        return f"{old_text} {new_text}" if new.clock and not new.without_clock else new_text
    meant = old.clock[0]
    with suppress(SkillError):
        at = dates.resolve(old_text, now)
        meant = timedelta(hours=at.hour, minutes=at.minute)
    # After "9pm", "10" is in the evening too, and "12" is midnight.
    readings = [*new.clock, *(time + _DAY for time in new.clock[1:] if time < _HOUR)] or [meant]
    hours, rest = divmod(min(readings, key=lambda time: abs(time - meant)), _HOUR)
    if hours > 24:
        return new_text
    day = new.without_clock or old.without_clock
    if new.without_clock and not new.repeat:
        day = f"{old.repeat} {day}" if day.isascii() else old.repeat + day
    return f"{day} at {hours:02}:{rest.seconds // 60:02}".strip()
