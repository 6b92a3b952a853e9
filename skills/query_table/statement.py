"""Running SQL. The user's own may be one SELECT, and reaches nothing but the file's sheets."""

import re
from dataclasses import dataclass
from typing import Any

import duckdb

from deskhand.sdk import SkillError
from deskhand.sdk.tables.asking.book import Book
from deskhand.sdk.tables.columns import Column
from deskhand.sdk.tables.sql import identifier, mentions

_MOST_CELLS = 300_000
_LONGEST = 2000


@dataclass(frozen=True)
class Result:
    columns: list[str]
    rows: list[tuple[Any, ...]]
    count: int
    """Of all rows, of which `rows` may be only the first."""


def fetch(db: duckdb.DuckDBPyConnection, sql: str) -> Result:
    relation = db.sql(sql)
    most = _MOST_CELLS // len(relation.columns)
    rows = relation.limit(most).fetchall()
    return Result(relation.columns, rows, len(rows) if len(rows) < most else relation.shape[0])


def typed_in(question: str) -> str | None:
    """The SQL that a request ends in. "Select orders from Leeds" parses too, but has none of SQL's signs."""
    found = re.search(r"(?is)\b(?:with \w+ as ?\(\s*)?select\s.*\sfrom\s.*", question[:_LONGEST])
    if not found or not re.search(r"(?i)[*(=]|\bfrom data\b", found[0]):
        return None
    try:
        duckdb.extract_statements(sql := found[0].rstrip("`?"))
    except duckdb.ParserException:
        return None
    return sql


def _invalid(message: str) -> SkillError:
    return SkillError("invalid_argument", message, "sql", "one SELECT", "SELECT count(*) FROM data")


def run(book: Book, sql: str) -> Result:
    columns: list[Column] = []
    try:
        if [statement.type for statement in book.db.extract_statements(sql)] != [duckdb.StatementType.SELECT]:
            raise _invalid("Only one SELECT can be run. The file is never changed.")
        columns = _load(book, sql)
        book.db.execute("SET enable_external_access = false; SET lock_configuration = true")
        # A column with a problem is text, which would be ordered and compared as text without a word.
        for column in columns:
            name = f'"?{re.escape(column.name)}"?'
            if column.problem and re.search(
                rf"(?i)(?:m(?:in|ax)\(|order by ){name}|{name}\s*(?:<(?!>)|>|between)", sql
            ):
                raise column.problem
        book.prepare(sql)
        return fetch(book.db, sql)
    except duckdb.PermissionException:
        raise _invalid("The query may read only the file that it was given.") from None
    except duckdb.OutOfMemoryException:
        raise MemoryError from None
    except duckdb.Error as error:
        problems = (column.problem for column in columns if column.problem and mentions(sql, column.name))
        held = (
            f" The table data has the columns {book.say.listed(column.name for column in columns)}."
            * bool(columns)
        )
        raise next(problems, _invalid(str(error).splitlines()[0] + held)) from None


def _load(book: Book, sql: str) -> list[Column]:
    """The sheets that the query names. `data` and the file's own name stand for the main one."""
    wanted = {
        name: name
        for name in book.sheets
        if len(book.sheets) > 1 and re.search(rf'(?i)(?:from|join|,)\s+"?{re.escape(name)}(?!\w)', sql)
    }
    taken = {name.lower() for name in wanted}
    aliases = [
        name
        for name in dict.fromkeys(["data", book.path.stem, book.path.name, *book.sheets])
        if name.lower() not in taken
    ]
    aliases = aliases if len(book.sheets) == 1 else [name for name in aliases if name not in book.sheets]
    columns = [column for name in wanted for column in book.load(name, name).columns]
    if aliases and (not wanted or any(mentions(sql, alias) for alias in aliases)):
        columns += book.load(aliases[0], book.sheet(sql)).columns
        for alias in aliases[1:]:
            book.db.execute(f"CREATE VIEW IF NOT EXISTS {identifier(alias)} AS FROM {identifier(aliases[0])}")
    return columns
