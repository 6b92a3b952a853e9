from deskhand.sdk import Context, Json, SkillError
from deskhand.sdk.tables.asking.book import Book
from deskhand.sdk.tables.asking.planning import plan
from deskhand.sdk.tables.figures import cell_as_json

from . import statement
from .answer import in_words

_COLUMNS = 'SELECT column_name AS "column", column_type AS type FROM (DESCRIBE data)'


def run(args: Json, ctx: Context) -> Json:
    question = args.get("question", "").strip()
    sql = args.get("sql") or statement.typed_in(question)
    if not sql and not question:
        raise SkillError(
            "missing_argument", "What would you like to know?", "question", "a question", "total by month"
        )
    book = Book(args, ctx)
    title = ""
    units: dict[str, str] = {}
    if sql:
        result = statement.run(book, sql)
    else:
        reader = book.open()
        parts = book.read(reader, plan)
        if parts.has("columns"):
            sql, title = _COLUMNS, book.say("columns")
        else:
            query = plan(reader, parts)
            sql, title = query.sql(book.say), query.title(book.say)
            units = {measure.label(book.say): measure.unit for measure in query.measures}
        book.prepare(sql)
        result = statement.fetch(book.db, sql)
    if len(result.rows) < result.count:
        book.notes.append(book.say("cut", f"{len(result.rows):,}"))
    return {
        "title": title or book.path.name,
        "columns": result.columns,
        "rows": [list(map(cell_as_json, row)) for row in result.rows],
        "row_count": result.count,
        "query": sql,
        "answer": in_words(book.say, title, result, units),
        "notes": book.notes,
    }
