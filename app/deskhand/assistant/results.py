"""What a result holds, by its keys. A user's skill may return anything, so every shape is checked."""

import csv
import io
import json
from collections.abc import Iterator
from typing import Any

from deskhand.sdk import Json


def records(data: Json, key: str, needs: str) -> list[Json]:
    """The objects listed under `key` whose `needs` is text."""
    items = data.get(key)
    if not isinstance(items, list):
        return []
    return [item for item in items if isinstance(item, dict) and isinstance(item.get(needs), str)]


def string(data: Json, key: str) -> str:
    value = data.get(key)
    return value if isinstance(value, str) else ""


def tables_of(data: Json) -> list[Json]:
    """Each has `columns` and `rows`."""
    return [
        table
        for table in (data["tables"] if isinstance(data.get("tables"), list) else [data])
        if isinstance(table, dict)
        and isinstance(table.get("rows"), list)
        and all(isinstance(row, list) for row in (table.get("columns"), *table["rows"]))
    ]


def as_csv(table: Json) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([table["columns"], *table["rows"]])
    return text.getvalue()


def text_of(data: Any, receipt: str = "") -> str:
    """What a result is as text, for "save that" or "translate it". Empty for one that only lists files."""
    if not isinstance(data, dict):
        return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
    if text := string(data, "text") or string(data, "diff"):
        return text
    if tables := tables_of(data):
        return "\n".join(map(as_csv, tables))
    if "files" in data:
        return ""
    if pages := records(data, "pages", "text"):
        return "\f".join(page["text"] for page in pages)
    return receipt or "\n".join(_outline(data))


def _outline(data: Json | list[Any], depth: int = 0) -> Iterator[str]:
    """A nested Markdown list."""
    for key, value in data.items() if isinstance(data, dict) else enumerate(data, 1):
        lead = f"{'  ' * depth}- {key}:"
        if isinstance(value, list) and not any(isinstance(item, dict | list) for item in value):
            yield f"{lead} {', '.join(map(text_of, value))}"
        elif isinstance(value, dict | list):
            yield lead
            yield from _outline(value, depth + 1)
        elif value is not None:
            yield f"{lead} {text_of(value)}"
