"""Markdown that loads nothing and runs no HTML."""

import html
import re
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import cache, lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QWidget

from deskhand.background import in_background
from deskhand.ui.kit.controls import copy_tool, delay, label, shorten
from deskhand.ui.kit.layout import Panel, column, discard, row
from deskhand.ui.kit.text import Text, is_link
from deskhand.ui.kit.theme import colours

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

_SETTLE_CHARS = 1500
"""While a reply streams, only about this much of its end is drawn again."""

_LITERAL = re.compile(r"_+|(?<=[\w)])\*(?=[\w(])|(?<=\d)\*\*(?=\d)", re.ASCII)
"""What Markdown would take for emphasis, turning 2*3*4 into 234 and __init__.py into init.py."""


def _image(renderer: Any, tokens: Sequence["Token"], at: int, *_: Any) -> str:
    return html.escape(f"![{tokens[at].content}]({tokens[at].attrs['src']})")


def _link_close(renderer: Any, tokens: Sequence["Token"], at: int, *_: Any) -> str:
    opening = next(token for token in reversed(tokens[:at]) if token.type == "link_open")
    url = QUrl(str(opening.attrs["href"]))
    # The encoded host, so that look-alike letters cannot pass for another site.
    leads_to = url.host(QUrl.ComponentFormattingOption.EncodeUnicode) or url.path()
    return f'</a> <span class="muted">({html.escape(leads_to)})</span>'


def _literal(state: "StateInline", silent: bool) -> bool:
    found = _LITERAL.match(state.src, state.pos, state.posMax)
    if found:
        state.pending += "" if silent else found[0]
        state.pos = found.end()
    return bool(found)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    class Parser(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            return is_link(url)

    parser = Parser("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
    parser.disable(["entity", "reference"])  # Both would drop text that the user should see.
    parser.inline.ruler.before("emphasis", "literal", _literal)
    parser.add_render_rule("image", _image)
    parser.add_render_rule("link_close", _link_close)
    return parser


def warm() -> None:
    """Call this from a worker: building the parser would stall the window."""
    _parser()


@lru_cache(maxsize=32)
def _colourer(language: str, style: str) -> Future[Callable[[str], str]]:
    """Made by a worker, since finding a lexer and compiling its patterns takes a tenth of a second."""

    def make() -> Callable[[str], str]:
        from pygments import formatters, highlight, lexers, util

        try:
            lexer = lexers.get_lexer_by_name(language)
        except util.ClassNotFound:
            return html.escape
        formatter = formatters.HtmlFormatter(nowrap=True, noclasses=True, style=style)
        return lambda code: highlight(code, lexer, formatter).rstrip()

    return in_background(make, "lexer")


class CodeBlock(Panel):
    def __init__(self, code: str = "", language: str = "") -> None:
        self.body = Text()
        self._language = label("", "small")
        heading = row(self._language, None, copy_tool(lambda: self._code))
        super().__init__("sunken", column(heading, self.body, gap=0, margins=(12, 4, 6, 10)))
        self._code = ""
        self._again = delay(self, 50, self._draw)
        self.set(code, language)

    def set(self, code: str, language: str) -> None:
        code, language = code.rstrip("\n"), shorten(language, 30)
        if (code, language) != (self._code, self._language.text()):
            self._code = code
            self._language.setText(language)
            self._draw()

    def _draw(self) -> None:
        render: Callable[[str], str] = html.escape
        # Colouring is redone with each streamed word, so a long block stays plain.
        if (language := self._language.text()) and len(self._code) <= _SETTLE_CHARS:
            if (colourer := _colourer(language, colours["code"])).done():
                render = colourer.result()
            else:
                self._again.start()
        self.body.set_html(f"<pre>{render(self._code)}</pre>")


_View = TypeVar("_View", Text, CodeBlock)


class Markdown(QWidget):
    def __init__(self, source: str = "") -> None:
        super().__init__()
        self._box = column(gap=6)
        self.setLayout(self._box)
        self._tail = ""
        self._tail_views: list[QWidget] = []
        self.append(source)

    def append(self, more: str) -> None:
        self._tail += more
        tokens = _parser().parse(self._tail)
        starts = [(at, t.map[0]) for at, t in enumerate(tokens) if t.level == 0 and t.map]
        if self._tail_views and len(self._tail) > _SETTLE_CHARS and len(starts) > 1:
            at, line = starts[-1]
            self._draw(tokens[:at])
            self._tail, self._tail_views = self._tail.split("\n", line)[-1], []
            tokens = tokens[at:]
        self._draw(tokens)

    def _draw(self, tokens: Sequence["Token"]) -> None:
        spare, self._tail_views = self._tail_views, []
        for is_code, run in groupby(tokens, lambda token: token.type == "fence" and not token.level):
            if is_code:
                for fence in run:
                    self._next_view(spare, CodeBlock).set(fence.content, fence.info.strip())
            else:
                markup = _parser().renderer.render(list(run), _parser().options, {})
                self._next_view(spare, Text).set_html(markup.strip())
        for view in spare:
            discard(view)

    def _next_view(self, spare: list[QWidget], kind: type[_View]) -> _View:
        """The view that showed this part last time, or a new one."""
        view = spare.pop(0) if spare and isinstance(spare[0], kind) else kind()
        assert isinstance(view, kind)
        if view.parent() is None:
            self._box.addWidget(view)
        self._tail_views.append(view)
        return view
