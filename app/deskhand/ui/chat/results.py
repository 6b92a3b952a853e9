"""What a result holds, by its keys. A user's skill may return anything, so every shape is checked."""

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
