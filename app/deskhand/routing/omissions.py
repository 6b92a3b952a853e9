"""What a request plainly says, and the model left out."""

import re
from collections.abc import Mapping

from deskhand.routing.dating import Dating
from deskhand.routing.evidence import Evidence
from deskhand.routing.form import Field, as_json
from deskhand.sdk import Json

_DENIAL = r"(?:(?:\b(?:not|no|never|without|except)|n['’]t) (?:\w+ ){0,3}|(?:不[要用]?|别|除了?) ?)"


def omissions(
    fields: Mapping[str, Field], written: Json, evidence: Evidence, dating: Dating, *, taught: bool
) -> Json:
    """The values to add or to replace.

    A skill is `taught` if its examples show arguments. In a request with a date, no number is spare.
    """
    unset = [field for field in fields.values() if field.name not in written]
    if taught:
        # Beside free text, the name of a choice may mean something else: "files with the word lease".
        if any(re.search(r"[^\W\d]", str(v)) for name, v in written.items() if not fields[name].choices):
            return {}
        return _choices([field for field in unset if field.shown], evidence)
    taken = Evidence(as_json(list(written.values())))
    choices = {
        name: choice
        for name, choice in _choices(unset, evidence).items()
        if not (taken.quotes(choice) or fields[name].defaults_to(choice))
    }
    lists = {
        name: value + _items(fields[name], value, evidence, taken)
        for name, value in written.items()
        if isinstance(value, list)
    }
    number = _number(unset, evidence, taken)
    return choices | lists | ({} if number and dating.any_date else number)


def _choices(fields: list[Field], evidence: Evidence) -> Json:
    """Those that the request names: "as xlsx"."""
    found = {}
    for field in fields:
        named = [
            c
            for c in field.choices
            if isinstance(c, str) and c.replace(" ", "").isalpha() and evidence.quotes(c)
        ]
        if len(named) == 1 and not _denies(evidence, named[0]):
            found[field.name] = named[0]
    return found


def _items(field: Field, held: list[object], evidence: Evidence, taken: Evidence) -> list[str]:
    """Those that both the schema and the request name, though the model had ended its list."""
    offered = [item for item in field.item.choices or field.suggested if isinstance(item, str)]
    if not all(item in offered for item in held):
        return []
    named = (item for item in dict.fromkeys(offered) if evidence.share(item) == 1 > taken.share(item))
    return [item for item in named if not _denies(evidence, item)]


def _denies(evidence: Evidence, word: str) -> bool:
    """The model may have had good reason: "but don't overwrite anything"."""
    return bool(re.search(_DENIAL + re.escape(word[:4]), evidence.request, re.IGNORECASE))


def _number(fields: list[Field], evidence: Evidence, taken: Evidence) -> Json:
    """The one number that no field holds, for the one field that the request names."""
    spare = [number for number in evidence.numbers if not taken.share(number)]
    named = [
        f for f in fields if f.schema.get("type") in ("integer", "number") and evidence.share(f.name) == 1
    ]
    if len(spare) != 1 or len(named) != 1 or f"-{spare[0]:g}" in evidence.request:
        return {}
    return {named[0].name: int(spare[0]) if spare[0].is_integer() else spare[0]}
