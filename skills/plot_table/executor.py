import re

from deskhand.sdk import Context, Json, SkillError, changes
from deskhand.sdk.tables.asking.book import Book
from deskhand.sdk.tables.figures import cell_as_json

from .choosing import Chooser
from .series import chart_of

_TITLE = re.compile(
    r"""(?i)(?:\b(?:with the title|titled|title it|title:)|标题(?:[写为叫是用]|改成|：)+)"""
    r"""\s*["“']?([^"”\n，]+?)["”']?(?=$|\n|，|, )"""
)
_POINTS_GIVEN = 1000


def run(args: Json, ctx: Context) -> Json:
    question = args.get("question", "")
    book = Book(args | {"question": _TITLE.sub(" ", question)}, ctx)
    reader, chooser = book.open(), Chooser(args)
    query = chooser.plan(reader, book.read(reader, chooser.plan, drawing=True))
    sql = query.sql(book.say)
    book.prepare(sql)
    rows = book.db.sql(sql).fetchall()
    if not rows:
        raise SkillError("nothing_to_draw", book.say("no_rows", query.title(book.say)), "question")
    chart = chart_of(chooser.kind, query, rows, book.say)
    chart.title = next(reversed(_TITLE.findall(question)), chart.title)

    from .drawing import draw

    picture = ctx.scratch / changes.safe_name(f"{chart.title[:60]}.png", "Chart.png")
    has_font = draw(chart, picture)
    return {
        "title": chart.title,
        "kind": chart.kind,
        "files": [{"path": changes.create(ctx, picture)}],
        "query": sql,
        "points": [list(map(cell_as_json, row)) for row in rows[:_POINTS_GIVEN]],
        "notes": [*book.notes, *chart.notes, *[book.say("no_font")] * (not has_font)],
    }
