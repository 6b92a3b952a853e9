"""A result as cards, chosen by its keys, so that users' skills get them too."""

import html
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from deskhand.assistant.results import records, string, tables_of
from deskhand.calls import Call
from deskhand.sdk import Json
from deskhand.ui.chat.picture import Picture, load_png
from deskhand.ui.chat.receipt import card_text
from deskhand.ui.kit import files
from deskhand.ui.kit.controls import Elided, button, copy_tool, label, picture, shorten, tool
from deskhand.ui.kit.dialogs import show_text
from deskhand.ui.kit.figures import size_text
from deskhand.ui.kit.language import title_of, tr
from deskhand.ui.kit.layout import Item, Panel, add, column, discard, row
from deskhand.ui.kit.markdown import CodeBlock
from deskhand.ui.kit.table import Table, cell_text
from deskhand.ui.kit.text import Text, destination, escaped, home_relative, is_link
from deskhand.ui.kit.theme import colours
from deskhand.ui.session import Session

_PREVIEW_CHARS = 420
_PREVIEW_LINES = 5
_DIFF_LINES = 40
_LISTED = 6
_MORE = 25


class Card(Panel):
    def __init__(self, session: Session, image: str, title: str, note: str = "") -> None:
        self._session = session
        self.tools = row(picture(image), Elided(title, "strong"), label(note, "small"), gap=6)
        self.body = column(self.tools, margins=(14, 10, 10, 12))
        super().__init__("card", self.body)
        self.setAccessibleName(title)

    def offer_saving(self, name: str, write: Callable[[Path], object]) -> None:
        def save(target: Path) -> None:
            self._session.tasks.run(self, lambda: write(target))

        self.tools.addWidget(tool("save", tr("Save as…"), lambda: files.pick_target(self, name, save)))

    def offer_text(self, title: str, name: str, text: str) -> None:
        whole = tool("open", tr("Show all"), lambda: show_text(self, title, text))
        add(self.tools, whole, copy_tool(lambda: text))
        self.offer_saving(name, lambda target: target.write_text(text, encoding="utf-8"))

    def list_items(self, items: list[Json], view: Callable[[Json], Item], count: int = _LISTED) -> None:
        """The first few, and a button for more."""

        def extend() -> None:
            discard(more)
            self.list_items(items[count:], view, _MORE)

        add(self.body, *map(view, items[:count]))
        if len(items) > count:
            more = button(tr("Show more ({count})", count=len(items) - count), extend, "quiet")
            self.body.addWidget(more, alignment=Qt.AlignmentFlag.AlignLeft)


class TextCard(Card):
    def __init__(self, session: Session, title: str, text: str, note: str = "") -> None:
        super().__init__(session, "document", title, note)
        self.offer_text(title, f"{Path(title).stem}.txt", text)
        lines = [line for line in text[: _PREVIEW_CHARS + 1].splitlines() if line.strip()]
        preview = "\n".join(lines[:_PREVIEW_LINES]) + (" …" if len(lines) > _PREVIEW_LINES else "")
        self.preview = Text(shorten(preview, _PREVIEW_CHARS), f"color: {colours['muted']}")
        self.body.addWidget(self.preview)


class TableCard(Card):
    def __init__(self, session: Session, table: Json) -> None:
        columns, rows, total = table["columns"], table["rows"], table.get("row_count")
        title = string(table, "title") or tr("Table")
        note = tr("1 row") if len(rows) == 1 else tr("{count:,} rows", count=len(rows))
        name = "table.xlsx"
        if isinstance(total, int) and total > len(rows):
            note = tr("first {count:,} of {total:,} rows", count=len(rows), total=total)
            name = f"table ({note}).xlsx"  # So that the file cannot pass for the whole result.
        super().__init__(session, "table", title, note)

        def write(target: Path) -> None:
            from deskhand.sdk import tables

            tables.write(target, columns, rows)

        self.tools.addWidget(
            copy_tool(lambda: "\n".join("\t".join(map(_pasted, r)) for r in (columns, *rows)))
        )
        self.offer_saving(name, write)
        self.body.addWidget(Table(title, columns, rows))
        if query := string(table, "query"):
            self.body.addWidget(CodeBlock(query[:5000], "sql"))


def _pasted(value: object) -> str:
    """A cell for the clipboard: one line, which a spreadsheet will not take for a formula."""
    text = " ".join(cell_text(value).split())
    return f"'{text}" if isinstance(value, str) and text.startswith(("=", "+", "-", "@")) else text


class DiffCard(Card):
    def __init__(self, session: Session, diff: str) -> None:
        super().__init__(session, "diff", tr("Differences"))
        self.offer_text(tr("Differences"), "changes.diff", diff)
        styles = {
            "+": f"background: {colours['added']}",
            "-": f"background: {colours['removed']}",
            "@": f"color: {colours['muted']}",
        }
        lines = shorten(diff, 6000).split("\n")
        shown = [*lines[:_DIFF_LINES], "…"] if len(lines) > _DIFF_LINES else lines
        self.body.addWidget(
            Text().set_html("".join(escaped(line, styles.get(line[:1], "")) for line in shown))
        )


class ResultsCard(Card):
    def __init__(self, session: Session, results: list[Json]) -> None:
        super().__init__(session, "web", tr("Search results"))
        self.tools.addWidget(
            copy_tool(lambda: "\n".join(f"{string(r, 'title')} {r['url']}" for r in results))
        )
        self.list_items(results, self._result)

    @staticmethod
    def _result(result: Json) -> Text:
        url = result["url"]
        title = html.escape(shorten(string(result, "title") or url, 160))
        link = f'<a href="{html.escape(url)}">{title}</a>' if is_link(url) else title
        address = shorten(destination(QUrl(url)), 90)
        return Text().set_html(
            f"<div><b>{link}</b></div>"
            + escaped(address, f"color: {colours['muted']}; font-size: 9pt")
            + escaped(shorten(string(result, "snippet"), 260))
        )


class FilesCard(Card):
    def __init__(self, session: Session, listed: list[Json]) -> None:
        super().__init__(
            session,
            "folder",
            tr("1 file") if len(listed) == 1 else tr("{count:,} files", count=len(listed)),
        )
        self.tools.addWidget(copy_tool(lambda: "\n".join(file["path"] for file in listed)))
        self.list_items(listed, self._file)

    def _file(self, file: Json) -> Item:
        path, size = Path(file["path"]), file.get("bytes")
        where = Elided(home_relative(path.parent), "small", Qt.TextElideMode.ElideMiddle)
        about = column(Elided(path.name), where, gap=1)
        if snippet := string(file, "snippet"):
            about.addWidget(Elided(snippet, "small"))
        return row(
            picture(files.file_icon(path)),
            about,
            label(size_text(size) if isinstance(size, int) and 0 <= size < 2**62 else "", "small"),
            tool("open", tr("Open"), partial(files.open_path, self, path)),
            tool("folder", tr("Show in folder"), partial(files.open_path, self, path.parent)),
            gap=8,
        )


class ImageCard(Card):
    def __init__(self, session: Session, path: Path) -> None:
        super().__init__(session, "image", path.name)
        self.tools.addWidget(tool("open", tr("Open"), lambda: files.open_path(self, path)))
        self.offer_saving(path.name, lambda target: shutil.copyfile(path, target))
        session.tasks.run(
            self, lambda: load_png(path.read_bytes()), self._show, lambda _: self._show(QImage())
        )

    def _show(self, image: QImage) -> None:
        if image.isNull():
            self.body.addWidget(label(tr("The image has been moved or deleted."), "muted"))
        else:
            self.tools.insertWidget(
                4, tool("copy", tr("Copy"), lambda: QApplication.clipboard().setImage(image))
            )
            self.body.addWidget(
                Picture(image, self.accessibleName(), tallest=340 if image.width() > image.height() else 220)
            )


def _is_own_picture(call: Call, path: str) -> bool:
    """A PNG that the call drew. The window decodes no file of the user's, and nothing downloaded."""
    made = call.envelope.meta.get("made", ()) if call.envelope else ()
    return path.lower().endswith(".png") and path in made and not {"url", "paths"} & set(call.arguments)


def cards_of(session: Session, call: Call, receipt: str) -> Iterator[QWidget]:
    data = call.data
    if text := card_text(data, receipt):
        title = string(data, "title") or Path(string(data, "path")).name or title_of(call.skill)
        count = len(records(data, "pages", "text"))
        note = tr("1 page") if count == 1 else tr("{count:,} pages", count=count)
        yield TextCard(session, title, text, note if count else "")
    for table in tables_of(data)[:_LISTED]:
        yield TableCard(session, table)
    if diff := string(data, "diff"):
        yield DiffCard(session, diff)
    if results := records(data, "results", "url"):
        yield ResultsCard(session, results)
    listed = records(data, "files", "path")
    if len(listed) <= _LISTED and all(_is_own_picture(call, file["path"]) for file in listed):
        yield from (ImageCard(session, Path(file["path"])) for file in listed)
    else:
        yield FilesCard(session, listed)
