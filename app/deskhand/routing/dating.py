"""The dates and times in a request. Code finds and resolves them; the model says only which goes where."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from deskhand.registry.manifest import format_of
from deskhand.routing.evidence import numbers_in
from deskhand.routing.form import Field
from deskhand.sdk import Json, SkillError, dates
from deskhand.sdk.terms import UNSPACED, terms

DATE_FORMATS = ("date", "date-time")
_UNIT = re.compile(rf"\d+(?:[:./-]\d+)*|[{UNSPACED}]|[^\W\d{UNSPACED}]+(?:['’.][a-z]+)*")
_ISO = re.compile(r"(\d{4})-(\d\d)-(\d\d)([T ]\d\d:\d\d[\d:.]*(Z|[+-][\d:]+)?)?")
_CLOCK = re.compile(r"\d\d:\d\d(:00)?")
_STRIDE = 4
"""The most words, or Chinese characters, that a phrase needs to begin or to grow: "quarter past 5 pm"."""

_MOST_UNITS = 200
_EDGE = " ,，、"


@dataclass(frozen=True, order=True)
class _Span:
    start: int
    end: int

    def overlaps(self, other: "_Span") -> bool:
        return self.start < other.end and other.start < self.end


class Dating:
    def __init__(self, request: str, context: Json) -> None:
        self._request = request
        self._now = dates.clock(context) if context.get("now") else datetime.now().astimezone()
        self._units = [found.span() for found in _UNIT.finditer(request)][:_MOST_UNITS]

    @property
    def any_date(self) -> bool:
        return bool(self._spans)

    def as_said(self, value: str) -> str:
        """The words that a `date-time` was resolved from. Any other value stands."""
        if not _ISO.fullmatch(value):
            return value
        for phrase in (self._joined(self._spans), *map(self._text, self._spans)):
            if (found := self._read(phrase)) and f"T{found.at:%H:%M}" in value:
                return phrase
        return value

    def is_date(self, field: Field, written: Any = None) -> bool:
        """Going by its format, by what its examples hold, or by what the model wrote for it."""
        if field.schema.get("format") in DATE_FORMATS or (
            isinstance(written, str) and _ISO.fullmatch(written)
        ):
            return True
        if field.choices or format_of(field.schema):
            return False
        readable = [isinstance(value, str) and bool(self._read(value)) for _, value in field.shown]
        return sum(readable) > len(readable) / 2

    def settle(self, written: Json, fields: Sequence[Field]) -> tuple[Json, Json]:
        """The values of the fields that hold dates or times, and the rest of what was written."""
        dated = [field for field in fields if self.is_date(field, written.get(field.name))]
        rest = {name: v for name, v in written.items() if name not in (field.name for field in dated)}
        settled = {}
        previous = None
        shares = self._share_out(dated, [f for f in fields if f not in dated], written) if dated else {}
        for field in dated:
            guess = written.get(field.name)
            if self._is_stated(guess):
                settled[field.name] = guess
            elif spans := shares.get(field.name):
                moment = self._read(phrase := self._joined(spans))
                # "Tomorrow from 3pm to 4pm": an end lies after its start.
                if moment and previous and moment.at < previous:
                    moment = self._read(phrase, previous)
                previous = moment.at if moment else previous
                settled[field.name] = _shaped(field, guess, phrase, moment)
                for span in spans:
                    rest = {name: _trimmed(value, self._text(span)) for name, value in rest.items()}
        clocks = [name for name, v in rest.items() if isinstance(v, str) and _CLOCK.fullmatch(v)]
        if len(clocks) == 1 and len(times := self._times()) == 1:
            settled[clocks[0]] = times.pop() + rest.pop(clocks[0])[len("00:00") :]
        return settled, rest

    def _is_stated(self, guess: Any) -> bool:
        """A date of the model's own is kept only if the request gives its year, and agrees on the rest."""
        found = _ISO.fullmatch(guess) if isinstance(guess, str) else None
        if not found or not re.search(rf"(?<!\d){found[1]}(?!\d)", self._request):
            return False
        if guess in self._request or not self._spans:
            return True
        times = self._times()
        on_the_day = any(self._same_day(span, guess) for span in self._spans)
        return on_the_day and (not found[4] or not times or guess[11:16] in times)

    def _same_day(self, span: _Span, guess: str) -> bool:
        moment = self._read(self._text(span))
        return bool(moment and f"{moment.at:%m-%d}" == guess[5:10])

    def _times(self) -> set[str]:
        """The times of day that are named. A length of time moves with the present, so it is not one."""
        times = set()
        for phrase in map(self._text, self._spans):
            moment, later = (self._read(phrase, self._now + timedelta(minutes=shift)) for shift in (0, 1))
            if moment and later and moment.has_time and moment.at.time() == later.at.time():
                times.add(f"{moment.at:%H:%M}")
        return times

    def _share_out(self, dated: list[Field], others: list[Field], written: Json) -> dict[str, list[_Span]]:
        """The stretches of the request that go to each field."""
        left, given = list(self._spans), {}
        for field in dated:
            guess = written.get(field.name)
            if copied := self._copied(field, guess):
                touched = [copied, *(span for span in left if span.overlaps(copied))]
                given[field.name] = _Span(min(s.start for s in touched), max(s.end for s in touched))
            elif same := [span for span in left if self._same_day(span, str(guess))]:
                given[field.name] = same[0]
            left = [span for span in left if not any(map(span.overlaps, given.values()))]
        spare = [span for span in left if not any(self._holds(f, written.get(f.name), span) for f in others)]
        for field in dated:
            wanted = field.required or field.name in written or len(dated) == 1
            if field.name not in given and wanted and spare:
                given[field.name] = spare.pop(0)
        if len(dated) == 1 and given and spare:
            # "Tomorrow, remind me at 9."
            [(name, span)] = given.items()
            if self._read(self._joined([span, *spare])) or not self._read(self._text(span)):
                return {name: [span, *spare]}
        return {name: [span] for name, span in given.items()}

    def _copied(self, field: Field, guess: Any) -> _Span | None:
        """Where the model's copy stands, if it could be a time at all."""
        if not (copied := self._find(guess)):
            return None
        if any(map(copied.overlaps, self._spans)) or numbers_in(guess):
            return copied
        if set(terms(guess)) & {term for _, value in field.shown for term in terms(str(value))}:
            return copied
        with suppress(SkillError):
            dates.period(guess, self._now)
            return copied
        return None

    def _holds(self, field: Field, value: Any, span: _Span) -> bool:
        """Whether a date belongs to another field. At the edge of its value, it was only swept up with it."""
        if not (held := self._find(value)) or not held.overlaps(span):
            return False
        if not field.shown or any(self._read(str(example)) for _, example in field.shown):
            return True
        return held.start < span.start and span.end < held.end

    def _joined(self, spans: list[_Span]) -> str:
        return " ".join(map(self._text, sorted(spans)))

    @cached_property
    def _spans(self) -> list[_Span]:
        """The stretches that read as a date or time other than the present."""
        spans, floor, first = [], 0, 0
        while first < len(self._units):
            end = next((e for e in range(first + 1, first + 1 + _STRIDE) if self._between(first, e)), None)
            if end is None:
                first += 1
                continue
            first, end = self._grown(first, end, floor)
            if (moment := self._between(first, end)) and moment.at != self._now:
                spans.append(_Span(self._units[first][0], self._units[end - 1][1]))
            floor = first = end
        return spans

    def _grown(self, first: int, end: int, floor: int) -> tuple[int, int]:
        """As long as it can be read, less the words at its edges that change nothing."""
        while wider := next(
            (
                (start, stop)
                for step in range(1, _STRIDE + 1)
                for start, stop in ((first, end + step), (first - step, end))
                if start >= floor and self._between(start, stop)
            ),
            None,
        ):
            first, end = wider
        moment = self._between(first, end)
        while self._is_idle(first) and self._between(first + 1, end) == moment:
            first += 1
        while self._is_idle(end - 1) and self._between(first, end - 1) == moment:
            end -= 1
        return first, end

    def _is_idle(self, unit: int) -> bool:
        """Whether a word such as "at" or "the" adds nothing to any date."""
        return self._read(f"{self._request[slice(*self._units[unit])]} now") == self._read("now")

    def _between(self, first: int, end: int) -> dates.Moment | None:
        if not first < end <= len(self._units):
            return None
        return self._read(self._request[self._units[first][0] : self._units[end - 1][1]])

    def _read(self, text: str, now: datetime | None = None) -> dates.Moment | None:
        try:
            return dates.parse(text, now or self._now)
        except SkillError:
            return None

    def _find(self, value: Any) -> _Span | None:
        if not isinstance(value, str) or not value.strip():
            return None
        found = re.search(re.escape(value.strip()), self._request, re.IGNORECASE)
        return _Span(*found.span()) if found else None

    def _text(self, span: _Span) -> str:
        return self._request[span.start : span.end]


def _shaped(field: Field, guess: Any, phrase: str, moment: dates.Moment | None) -> str:
    """In the form that the field's format, or else the model's own attempt, shows to be wanted."""
    form = field.schema.get("format")
    attempt = _ISO.fullmatch(str(guess))
    if not moment or not (form or attempt):
        return phrase
    if form == "date" or (not form and attempt and not attempt[4]):
        return moment.at.date().isoformat()
    if form or (attempt and attempt[5]):
        return moment.at.isoformat(timespec="seconds")
    return moment.at.replace(tzinfo=None).isoformat(guess[10], "seconds")[: len(guess)]


def _trimmed(value: Any, phrase: str) -> Any:
    if not isinstance(value, str):
        return value
    shorter = value.removeprefix(phrase).removesuffix(phrase)
    return value if shorter == value else shorter.strip(_EDGE)
