from pathlib import Path

from deskhand.sdk import Context, Json, SkillError, changes, tables
from deskhand.sdk.reading import markup, office
from deskhand.sdk.reading.faults import parsing
from deskhand.sdk.reading.formats import is_pdf
from deskhand.sdk.reading.selection import select_pages
from deskhand.sdk.tables.layout import padded, unique

from .table import Table, joined


def run(args: Json, ctx: Context) -> Json:
    path = Path(args["path"])
    with parsing(path):
        found = [table for table in _find(path, args, ctx) if any(map(any, table.rows))]
    if not found:
        message = f"No table was found in {path.name}. Tables in scans and pictures are read as text only."
        raise SkillError("no_tables", message, "path")
    results = [_result(table, number) for number, table in enumerate(found, 1)]
    made = _save(results, path.stem, args["save_as"], ctx) if args.get("save_as") else []
    return {"tables": results, "files": [{"path": file} for file in made]}


def _find(path: Path, args: Json, ctx: Context) -> list[Table]:
    suffix = path.suffix.lower()
    if is_pdf(path):
        from .in_pdf import pdf_tables

        return joined(list(pdf_tables(path, args.get("pages"), args.get("password"), ctx)))
    if suffix == ".pptx":
        slides = office.slide_trees(path)
        numbers = select_pages(args.get("pages"), len(slides))
        return [
            Table(rows, [number]) for number in numbers for rows in markup.tables_of(slides[number - 1][0])
        ]
    if suffix == ".docx":
        tree = office.word_trees(path)[0]
    elif suffix == ".odt":
        tree = office.open_document_tree(path)
    elif suffix in (".html", ".htm"):
        tree = markup.parse_html(path.read_bytes())
    else:
        raise SkillError(
            "unsupported_format", "Tables are extracted from PDF, docx, odt, pptx and HTML files.", "path"
        )
    return [Table(rows, []) for rows in markup.tables_of(tree)]


def _result(table: Table, number: int) -> Json:
    """Without empty rows and columns, and with a different name for each column."""
    filled = padded([row for row in table.rows if any(row)])
    header, *rows = map(list, zip(*filter(any, zip(*filled, strict=True)), strict=True))
    taken: set[str] = set()
    columns = [unique(name or f"Column {position}", taken) for position, name in enumerate(header, 1)]
    span = "-".join(map(str, dict.fromkeys(table.pages[:1] + table.pages[-1:])))
    title = f"Table {number} (p. {span})" if span else f"Table {number}"
    return {"title": title, "pages": table.pages, "columns": columns, "rows": tables.typed(columns, rows)}


def _save(results: list[Json], stem: str, kind: str, ctx: Context) -> list[str]:
    if kind != "csv":
        files = [ctx.scratch / f"{stem}.xlsx"]
        tables.write_sheets(
            files[0], [(table["title"], table["columns"], table["rows"]) for table in results]
        )
    else:
        files = [
            ctx.scratch / f"{stem}{f' {at + 1}' if len(results) > 1 else ''}.csv"
            for at in range(len(results))
        ]
        for file, table in zip(files, results, strict=True):
            tables.write(file, table["columns"], table["rows"])
    return [made["path"] for made in changes.apply(ctx, [changes.creation(ctx, file) for file in files])]
