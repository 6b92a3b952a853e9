"""Keeping what a request supports of the values that the model wrote, and dropping what it made up."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from deskhand.routing.evidence import Evidence, numbers_in, words_of
from deskhand.routing.form import Field
from deskhand.sdk import Json
from deskhand.sdk.terms import terms

Implied = Callable[[Field, Any], bool]
"""Whether the request means a value without saying it: "ghost films" for Horror, "dollars" for USD."""

_MOSTLY = 0.5
_LONGEST_NAME = 7
_YEAR = re.compile(r"(?<=[-/., ])20\d\d\b|\b20\d\d(?=[-/.])")
_FUNCTION_WORD = 3
"""The longest of the words such as "is", "has" and "for" in a switch's name."""


def is_copied(field: Field) -> bool:
    """Whether the examples all take this field's value straight from their requests."""
    return bool(field.shown) and all(Evidence(request).quotes(value) for request, value in field.shown)


class Grounding:
    def __init__(self, evidence: Evidence, implied: Implied, names: Iterable[str]) -> None:
        self._name_words = Counter(word for name in names for word in words_of(name))
        self._evidence = evidence
        self._implied = implied

    def arguments(self, written: Json, fields: Mapping[str, Field]) -> Json:
        kept = {
            name: self._value(value, fields.get(name) or Field(name, {}, True))
            for name, value in written.items()
        }
        kept = self._without_echoes({name: v for name, v in kept.items() if v is not None}, fields)
        untaught = [
            name for name in kept if name in fields and not (fields[name].shown or fields[name].choices)
        ]
        kept |= {name: self._without_tail(kept[name], kept.values()) for name in untaught}
        borrowed = [name for name in untaught if self._borrows(fields[name], kept, fields)]
        return {name: value for name, value in kept.items() if name not in borrowed}

    def _value(self, value: Any, field: Field) -> Any:
        if value is None or (isinstance(value, str) and not value.strip()):
            return None
        if field.required and not field.shown and field.defaults_to(value):
            return value
        if isinstance(value, dict):
            return self.arguments(value, field.parts) or ({} if field.required else None)
        if isinstance(value, list):
            return self._list(value, field)
        if field.choices or isinstance(value, bool):
            return value if self._chosen(value, field) else None
        if isinstance(value, str):
            return self._text(value, field)
        value = self._evidence.recounted(value)
        usual = not field.required and value == field.schema.get("default")
        stated = self._evidence.quotes(value) if usual else self._evidence.share(value)
        return value if stated or (field.required and self._implied(field, value)) else None

    def _list(self, values: list[Any], field: Field) -> list[Any] | None:
        kept = [item for value in values if (item := self._value(value, field.item)) is not None]
        # Numbers count by their places, so such a list stays whole: x² - 4 has the coefficients 1, 0, -4.
        if kept and all(type(value) in (int, float) for value in values):
            return list(map(self._evidence.recounted, values)) if len(kept) >= _MOSTLY * len(values) else None
        if field.item.choices:
            kept = [item for at, item in enumerate(kept) if item not in kept[:at]]
        return kept or None

    def _chosen(self, value: Any, field: Field) -> bool:
        if field.required and (len(field.choices) == 1 or isinstance(value, bool)):
            return True
        if field.always and not is_copied(field):
            return True  # the examples have taught the model to infer it
        if not field.required and value == field.schema.get("default", False):
            return self._evidence.quotes(value) or (value is True and self._names_switch(field))
        if isinstance(value, bool) or str(value).lower() in ("true", "false"):
            named = str(value).lower() == "true" and self._names_switch(field)
        else:
            named = self._evidence.share(value) >= _MOSTLY
        return named or self._implied(field, value)

    def _names_switch(self, field: Field) -> bool:
        """By the words that tell `include_prices` from `include_photos`."""
        words = [word for word in words_of(field.name) if len(word) > _FUNCTION_WORD]
        own = [word for word in words if self._name_words[word] < 2]
        return self._evidence.share(" ".join(own or words)) >= _MOSTLY

    def _text(self, value: str, field: Field) -> str | None:
        evidence = self._evidence
        if evidence.quotes(value):
            # A schema without examples may want a code in capitals.
            return value if value.isupper() and not field.shown else evidence.spelling(value)
        if is_copied(field):
            if original := evidence.original(value):
                return original
        elif not field.required and value == field.schema.get("default"):
            return None
        if not all(evidence.quotes(int(year)) for year in _YEAR.findall(value)):
            return None  # the model knows no calendar but that of its training
        numbers = numbers_in(value)
        if field.shown and numbers:
            return value if sum(map(evidence.share, numbers)) >= _MOSTLY * len(numbers) else None
        if evidence.share(value) >= _MOSTLY:
            return value
        return value if (field.required or field.shown) and self._implied(field, value) else None

    def _without_echoes(self, arguments: Json, fields: Mapping[str, Field]) -> Json:
        """What the request says once fills one field, so an optional field cannot have it again."""
        used: Counter[Any] = Counter()
        kept = dict(arguments)
        optional = [name for name in arguments if name in fields and not fields[name].required]
        for name in (*(name for name in arguments if name not in optional), *optional):
            value = arguments[name]
            if type(value) in (int, float):
                said = self._evidence.numbers[abs(value)]
            elif isinstance(value, str) and name in fields and not fields[name].choices and terms(value):
                said = self._evidence.request.lower().count(value.lower())
            else:
                continue
            used[value] += 1
            if name in optional and used[value] > max(said, 1):
                del kept[name]
        return kept

    def _borrows(self, field: Field, arguments: Json, fields: Mapping[str, Field]) -> bool:
        """Whether an optional name was made from a choice: the album "Pop songs", beside the genre Pop."""
        value, request = arguments[field.name], self._evidence.request.lower()
        if field.required or not isinstance(value, str) or len(value.split()) > 2:
            return False
        chosen = (str(v) for name, v in arguments.items() if name in fields and fields[name].choices)
        return any(
            choice.lower() in value.lower().split() and request.count(choice.lower()) == 1
            for choice in chosen
        )

    def _without_tail(self, value: Any, others: Iterable[Any]) -> Any:
        """A name that has run on into another field's value: "Patents Act of 1977", beside the year 1977."""
        if not isinstance(value, str) or len(value.split()) > _LONGEST_NAME:
            return value
        for other in map(str, others):
            tail = re.fullmatch(rf"([A-Z].*?),?(?: [a-z]{{2}})? {re.escape(other)}", value)
            if tail and self._evidence.request.count(other) == 1:
                return tail[1]
        return value
