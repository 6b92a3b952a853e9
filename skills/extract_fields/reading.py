"""Fields that no parser covers: by their label where the text has one, else by the model."""

import re

from deskhand.sdk import Context, Json
from deskhand.sdk.prose.keywords import keywords
from deskhand.sdk.prose.prompts import prompts_beside
from deskhand.sdk.prose.sentences import grouped, length_of, sentences

from .parsers import Span

_BUDGET = 250
"""Words of a document that the model reads."""

_NONE = "none"
_AFTER_LABEL = r"(?: due)?[ \t]*(?:\([^)\n]*\))?[ \t]*(?P<mark>[:：|#]|(?<=#))?[ \t|]*"
_VALUE = re.compile(r"[^\s|].*?(?=  |[|\f;，。；]|$)", re.M)


def labelled(text: str, field: str, candidates: list[Span] | None) -> str | None:
    """What follows "Invoice no.:" for the field "invoice number"; with candidates, the one that follows."""
    named = field.lower().replace("_", " ").split()
    words = [r"(?:number|no\b\.?|#)" if word in ("number", "no") else re.escape(word) for word in named]
    label = r"(?i)(?:^|(?<=[|\f.,;，。；])|(?<=  ))[ \t]*" + r"\s*".join(words)
    found = []
    for match in re.finditer(label + _AFTER_LABEL, text, re.M):
        if candidates is not None:
            found += [text[start:end] for start, end in candidates if 0 <= start - match.end() <= 1]
        elif match["mark"] is not None and (value := _VALUE.match(text[match.end() : match.end() + 200])):
            found.append(_first_sentence(value[0]))
    return found[0] if len(set(found)) == 1 else None


def _first_sentence(line: str) -> str:
    """It does not end at "Dr." or an initial."""
    first, *more = sentences(line)
    return first.removesuffix(".") if more else first


def _passage(text: str, fields: list[str]) -> str:
    """The opening, and the paragraphs that share most words with the fields' names."""
    if length_of(text) <= _BUDGET:
        return text
    wanted = set(keywords(" ".join(fields)))
    parts = [text[start:end] for start, end in grouped(text, 40)]
    order = sorted(range(len(parts)), key=lambda at: (at > 2, -len(wanted.intersection(keywords(parts[at])))))
    chosen: list[int] = []
    length = 0
    for at in order:
        if (length := length + length_of(parts[at])) > _BUDGET and chosen:
            break
        chosen.append(at)
    return "\n".join(parts[at] for at in sorted(chosen))


def _as_written(value: str, text: str) -> str | None:
    """The slice of the text that differs from `value` in letter case and spacing at most."""
    if not value.strip() or value.strip().lower() == _NONE:
        return None
    found = re.search(
        r"(?<![A-Za-z0-9])" + r"\s+".join(map(re.escape, value.split())) + r"(?![A-Za-z0-9])", text, re.I
    )
    return found[0] if found else None


def by_model(ctx: Context, text: str, fields: dict[str, list[Span] | None]) -> dict[str, list[str]]:
    """A field with candidates takes one of them. Whatever is not in the text is dropped."""
    passage = _passage(text, list(fields))
    properties: Json = {}
    for field, spans in fields.items():
        value: Json = {"type": "string", "maxLength": 120}
        if spans:
            seen = [text[start:end] for start, end in spans if text[start:end] in passage]
            value = {"enum": [*dict.fromkeys(seen), _NONE]}
        several = field.lower().endswith(("people", "s")) and not field.lower().endswith(("ss", "us"))
        properties[field] = {"type": "array", "items": value, "maxItems": 12} if several else value
    prompts = prompts_beside(__file__)
    answer = ctx.generate(
        prompts["prompt"].format(passage=passage, fields=", ".join(fields)),
        system=prompts["system"],
        schema={
            "type": "object",
            "properties": properties,
            "required": list(fields),
            "additionalProperties": False,
        },
        max_tokens=100 + 80 * len(fields),
    )
    values = {field: value if isinstance(value, list) else [value] for field, value in answer.items()}
    return {
        field: [found for value in values[field] if (found := _as_written(value, text))] for field in fields
    }
