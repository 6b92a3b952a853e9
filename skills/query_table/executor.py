import re

from deskhand.sdk import Context, Json, SkillError
from deskhand.sdk.tables.asking.book import Book
from deskhand.sdk.tables.asking.planning import plan
from deskhand.sdk.tables.figures import cell_as_json

from . import statement
from .answer import in_words


def run(args: Json, ctx: Context) -> Json:
    typed = re.search(r"(?is)\b(?:with \w+ as ?\(\s*)?select\s.*\sfrom\s.*", args.get("question", ""))
    sql = args.get("sql") or (typed[0] if typed and statement.is_sql(typed[0]) else None)
    if not sql and not args.get("question", "").strip():
        raise SkillError(
            "missing_argument", "What would you like to know?", "question", "a question", "total by month"
        )
    book = Book(args, ctx)
    if sql:
        title, notes, units = "", book.notes, {}
        result = statement.run(book, sql)
    else:
        reader = book.open()
        parts = book.read(reader, plan)
        if "columns" in parts.flags:
            sql, title = "SELECT column_name, column_type FROM (DESCRIBE data)", ""
            units = {}
        else:
            query = plan(reader, parts)
            sql, title = query.sql(book.say), query.title(book.say)
            units = {m.label(book.say): m.unit for m in query.measures}
        notes = book.notes_on(reader, sql)
        result = statement.fetch(book.db, sql)
    if len(result.rows) < result.count:
        notes.append(book.say("cut", f"{len(result.rows):,}"))
    return {
        "columns": result.columns,
        "rows": [[cell_as_json(cell) for cell in row] for row in result.rows],
        "row_count": result.count,
        "query": sql,
        "answer": in_words(book.say, title, result, units),
        "notes": notes,
    }
