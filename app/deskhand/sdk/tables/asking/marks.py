"""A question as a row of marks. At each place the longest known phrase wins."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from deskhand.sdk.numbers import NUMERAL, to_digits
from deskhand.sdk.tables.asking.fields import SYNONYMS, Field, Fields
from deskhand.sdk.tables.asking.periods import PERIOD
from deskhand.sdk.tables.asking.words import TOKEN, WORDING, Key, folded, phrases, stem, stems, tokens
from deskhand.sdk.tables.sql import literal

_NUMBER = re.compile(rf"{NUMERAL}|(?:(?<![\w])-)?(?:\d{{1,3}}(?:,\d{{3}})+(?!\d)|\d+)(?:\.\d+)?(?:k\b)?")
_LINKS = (*WORDING["links"], "verb")
_LONGEST_PHRASE = 40

# Of two readings of the same words, the earlier in this order wins.
_ORDER = (
    "name",
    "value",
    "period",
    "shorthand",
    "operator",
    "thing",
    "link",
    "record",
    "number",
    "part",
    "synonym",
    "verb",
)


@dataclass(eq=False)
class Mark:
    kind: str
    """A key of `wording.toml`, or column, value, number, period or unknown."""

    value: Any = None
    fields: list[Field] = field(default_factory=list)
    """The columns that it may mean or, for a value, that hold it."""

    text: str = ""
    links: tuple[str, ...] = ()
    """The kinds of the small words between the mark before and this one."""

    source: str = ""
    """How it was recognised: one of `_ORDER`."""


def _entries(section: str, source: str) -> Iterator[tuple[str, Mark]]:
    for key, listed in WORDING[section].items():
        kind, _, value = key.partition(" ")
        yield from ((phrase, Mark(kind, value, source=source or kind)) for phrase in phrases(listed))


class Lexicon:
    def __init__(self, fields: Fields, title: str, question: str, *, drawing: bool) -> None:
        self._fields = fields
        self._exact: dict[Key, list[Mark]] = defaultdict(list)
        self._stemmed: dict[Key, list[Mark]] = defaultdict(list)
        for phrase, mark in (*_entries("operators", "operator"), *_entries("links", "link")):
            if mark.kind not in ("chart", "drawing"):
                self._exact[tokens(phrase)].append(mark)
            elif drawing:
                self._exact[tokens(phrase)] = [mark]
        for listed, longhands in WORDING["shorthand"].items():
            for phrase in phrases(listed):
                self._exact[tokens(phrase)].append(Mark("shorthand", longhands, source="shorthand"))
        for phrase, mark in _entries("general", ""):
            self._stemmed[stems(phrase)].append(mark)
        # In trips.csv, a trip is a row.
        for word in re.findall(r"[^\W\d_]{2,}", title):
            self._stemmed[stems(word.rstrip("表"))].append(Mark("record", source="verb"))
        for kind, keys in SYNONYMS.items():
            found = fields.meaning(kind)
            for key in keys if kind != "name" else (stems("name"), stems("姓名"), stems("名字")):
                self._stemmed[key].append(
                    Mark("column" if found else "unknown", kind, found, source="synonym")
                )
        self._add_columns()
        self._add_values(question)

    def _add_columns(self) -> None:
        named: dict[tuple[Key, str], list[Field]] = defaultdict(list)
        for index, column in enumerate(self._fields):
            words = column.words
            letter = [stems(f"column {chr(97 + index)}"), stems(f"{chr(97 + index)}列")] if index < 26 else []
            for key in {words, stems(column.name), *letter}:
                named[key, "name"].append(column)
            named[column.thing or (), "thing"].append(column)
            runs = {words[a:b] for a in range(min(len(words), 12)) for b in range(a + 1, len(words) + 1)}
            for run in runs:
                if len("".join(run)) > 1 and not run[0].isdigit():
                    named[run, "part"].append(column)
        for (key, source), found in named.items():
            self._stemmed[key].append(Mark("column", None, found, source=source))

    def _add_values(self, question: str) -> None:
        held: dict[Key, dict[Field, list[str]]] = defaultdict(lambda: defaultdict(list))
        for column in self._fields:
            if column.kind == "text" or column.column.problem:
                quoted = f"WHERE contains({literal(question.lower())}, lower({column.sql})) LIMIT 1000"
                for label in column.labels or column.fetch(f"DISTINCT {column.sql}", quoted):
                    if len(label) < 200 and (column.kind == "text" or not re.search(r"\d", label)):
                        held[stems(label)][column].append(label)
        for key, labels in held.items():
            self._stemmed[key].append(Mark("value", dict(labels), list(labels), source="value"))

    def read(self, line: str) -> list[Mark]:
        marks: list[Mark] = []
        links: list[str] = []
        for mark in self._scan(re.sub(r"(?i)n['’]t\b", " not", unicodedata.normalize("NFKC", line))):
            if mark.kind in _LINKS:
                links.append(mark.kind)
            elif marks and not links and mark.source == marks[-1].source == "":
                marks[-1].text += mark.text if not mark.text.isascii() else f" {mark.text}"
            else:
                marks.append(replace(mark, links=tuple(links)))
                links = []
        return marks

    def _scan(self, line: str) -> Iterator[Mark]:
        lower = folded(line)
        found = list(TOKEN.finditer(lower))
        at = 0
        while at < len(found):
            start = found[at].start()
            options = [*self._phrases(line, found, at), *_figures(lower, start)]
            # "Or under" ends a comparison, unless a number follows it.
            options = [
                (end, m) for end, m in options if m.kind != "bound" or not re.match(r" \$?\d", lower[end:])
            ]
            end = max((end for end, _ in options), default=found[at].end())
            readings = sorted(
                (mark for stop, mark in options if stop == end), key=lambda m: _ORDER.index(m.source)
            )
            mark = (
                self._likeliest(readings, lower[:start].split()[-1:], lower[end:])
                if readings
                else Mark("unknown")
            )
            parts = self._longhand(mark.value) if mark.kind == "shorthand" else [mark]
            yield from (replace(part, text=line[start:end]) for part in parts)
            while at < len(found) and found[at].start() < end:
                at += 1

    def _phrases(self, line: str, found: list[re.Match[str]], at: int) -> Iterator[tuple[int, Mark]]:
        words = tuple(token[0] for token in found[at : at + _LONGEST_PHRASE])
        stemmed = tuple(map(stem, words))
        for length in range(1, len(words) + 1):
            start, end = found[at].start(), found[at + length - 1].end()
            plain = self._exact.get(words[:length], [])
            for mark in (*plain, *self._stemmed.get(stemmed[:length], [])):
                if mark.kind != "value":
                    yield end, mark
                elif value := _as_value(mark, line, start, end, is_common=bool(plain)):
                    yield end, value

    def _likeliest(self, readings: list[Mark], before: list[str], after: str) -> Mark:
        by_source = {mark.source: mark for mark in reversed(readings)}
        first = readings[0]
        if first.source == "name" and "value" in by_source and before in (["in"], ["from"]):
            return by_source["value"]
        # "Total" is an operator before another column, even where a column has that name.
        if (
            first.source == "name"
            and (operator := by_source.get("operator"))
            and operator.kind in ("function", "rank")
        ):
            following = self.read(after)[:1]
            if (
                following
                and set(following[0].links) <= {"of", "filler"}
                and following[0].kind in ("column", "record")
            ):
                return operator
        if first.source in ("name", "thing") and "record" in by_source:
            return replace(first, value="record")
        if first.source == "part" and (synonym := by_source.get("synonym")):
            return replace(first, value=synonym.value)
        return first

    def _longhand(self, longhands: list[str]) -> list[Mark]:
        options = [list(self._scan(longhand)) for longhand in longhands]
        return next((marks for marks in options if all(mark.kind != "unknown" for mark in marks)), options[0])


def _as_value(mark: Mark, line: str, start: int, end: int, *, is_common: bool) -> Mark | None:
    """A label such as "A", "No" or "IT" counts only beside its column's name, or in its own capitals."""
    typed = line[start:end]
    held = {
        column: [label for label in labels if tokens(label) == tokens(typed)] or labels
        for column, labels in mark.value.items()
    }
    held = {column: labels for column, labels in held.items() if tokens(labels[0]) == tokens(typed)} or held
    if is_common or typed.isdigit() or (len(typed) == 1 and typed.isascii()):
        near = {*stems(line[:start])[-2:], *stems(line[end:])[:1]}
        capitals = start > 0 and typed not in ("I", typed.lower())
        held = {
            column: labels
            for column, labels in held.items()
            if (
                near & set(column.words)
                and typed != "的"
                and (typed not in ("a", "s", "是") or len(line) - end < 3)
            )
            or ((capitals or (typed.isdigit() and len(typed) > 4)) and typed in labels)
        }
    return replace(mark, value=held, fields=list(held)) if held else None


def _figures(lower: str, start: int) -> Iterator[tuple[int, Mark]]:
    if period := PERIOD.match(lower, start):
        yield period.end(), Mark("period", source="period")
    if found := _NUMBER.match(lower, start):
        digits = to_digits(found[0].replace(",", "").replace("k", "e3"))
        yield found.end(), Mark("number", Decimal(digits), source="number")
