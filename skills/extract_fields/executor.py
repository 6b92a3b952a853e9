import re
from itertools import zip_longest
from pathlib import Path

from deskhand.sdk import Context, Json, SkillError
from deskhand.sdk.tables.layout import unique

from .parsers import Span, parser_for
from .reading import by_model, labelled


def run(args: Json, ctx: Context) -> Json:
    listed = (field.strip() for each in args["fields"] for field in re.split(r",|、|和(?=..)| and ", each))
    fields = list(dict.fromkeys(filter(None, listed)))
    if not fields:
        raise SkillError("missing_argument", "Which details?", "fields", "kinds of detail", ["dates"])
    found = []
    for done, text in enumerate(args["texts"], 1):
        found.append(_extract(ctx, text, fields))
        ctx.progress(done, len(args["texts"]))
    if len(found) > 1:
        origins = zip_longest(ctx.sources.get("texts", []), found)
        columns = [unique("source", {field.lower() for field in fields}), *fields]
        rows = [
            [_title(origin, number), *("; ".join(values[field]) or None for field in fields)]
            for number, (origin, values) in enumerate(origins, 1)
        ]
    elif len(fields) == 1:
        columns, rows = fields, [[value] for value in found[0][fields[0]]]
    else:
        # Side by side, the second address would seem to belong with the second phone number.
        columns, rows = ["field", "value"], [[field, value] for field in fields for value in found[0][field]]
    return {
        "columns": columns,
        "rows": rows,
        "found": sum(len(values[field]) for values in found for field in fields),
        "missing": [field for field in fields if not any(values[field] for values in found)],
    }


def _title(origin: str | None, number: int) -> str:
    return f"text {number}" if origin is None else origin if "://" in origin else Path(origin).name


def _extract(ctx: Context, text: str, fields: list[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {field: [] for field in fields}
    open_fields: dict[str, list[Span] | None] = {}
    for field in fields if text.strip() else []:
        parser, everything = parser_for(field)
        spans = parser(text, ctx.context["timezone"]) if parser else None
        if spans and everything:
            found[field] = [text[start:end] for start, end in spans]
        elif value := labelled(text, field, spans or None):
            found[field] = [value]
        elif not everything:
            open_fields[field] = spans
    if open_fields:
        found |= by_model(ctx, text, open_fields)
    return {field: list(dict.fromkeys(values)) for field, values in found.items()}
