"""Users' names and values as SQL, where they stay names and values."""

import re
from collections.abc import Iterable


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def literals(values: Iterable[object]) -> str:
    return "(" + ", ".join(map(literal, values)) + ")"


def mentions(sql: str, name: str) -> bool:
    return identifier(name) in sql or bool(re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", sql))
