import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QLabel, QToolButton, QWidget

from deskhand.ui.kit.controls import tip
from deskhand.ui.kit.markdown import CodeBlock, Markdown
from deskhand.ui.kit.text import Text
from deskhand.ui.kit.theme import use_theme


@pytest.fixture
def shown(qtbot, qapp):
    use_theme(qapp, "light")

    def show(source=""):
        view = Markdown(source)
        qtbot.addWidget(view)
        return view

    return show


def parts(view):
    return [text for text in view.findChildren(Text) if text.isVisibleTo(view)]


def plain(view):
    return "\n".join(text.toPlainText() for text in parts(view))


@pytest.mark.parametrize(
    "source",
    [
        "$5 and $10",
        "List<T>",
        "2*3*4, 2**3**2, __init__.py and &amp;",
        "[1]: https://example.org",
        "<b>bold</b> <script>alert(1)</script>",
        "![chart](https://example.org/a.png)",
        "![chart]({picture})",
        "![chart](file://{picture})",
        '<img src="{picture}">',
        "[run](file:///bin/sh)",
    ],
)
def test_a_reply_is_shown_as_written_and_loads_nothing(shown, tmp_path, source):
    QImage(9, 9, QImage.Format.Format_RGB32).save(str(tmp_path / "a.png"))
    source = source.format(picture=tmp_path / "a.png")
    [text] = parts(view := shown(source))
    assert plain(view) == source
    assert not [f for f in text.document().allFormats() if f.isImageFormat() or f.toCharFormat().isAnchor()]


def test_emphasis_still_works(shown):
    assert plain(shown("*one* is **409.5**km, 共**4**字")) == "one is 409.5km, 共4字"


def test_a_link_shows_where_it_leads_and_only_web_links_open(shown, opened):
    view = shown("[https://bank.example](https://bank.example@аpple.test/x)")
    assert plain(view) == "https://bank.example (xn--pple-43d.test)"
    for address in ("file:///bin/sh", "https://example.org"):
        parts(view)[0].anchorClicked.emit(QUrl(address))
    assert opened == [QUrl("https://example.org")]


def test_a_code_block_is_copied_as_written(shown):
    view = shown("Try:\n\n```python\nif a < b:\n    print('&amp;')\n```")
    view.findChild(CodeBlock).findChild(QToolButton).click()
    assert QApplication.clipboard().text() == "if a < b:\n    print('&amp;')" == parts(view)[1].toPlainText()


def test_code_is_coloured_once_its_lexer_is_ready(shown, qtbot):
    [text] = parts(view := shown("```ruby\ndef a; end\n```"))
    qtbot.waitUntil(lambda: "font-weight:700" in text.toHtml(), timeout=60_000)
    assert plain(view) == "def a; end"


def test_streaming_gives_the_same_text_and_redraws_only_the_end(shown):
    source = "".join(
        f"Part **{n}** {'of it ' * 40}end.\n\n```\ncode {n}\n\nmore\n```\n\n- a\n- b\n\n" for n in range(12)
    )
    view = shown()
    for start in range(0, len(source), 23):
        view.append(source[start : start + 23])
    assert plain(view).split() == plain(shown(source)).split()
    redrawn = []
    parts(view)[0].textChanged.connect(lambda: redrawn.append(True))
    view.append("The end.")
    assert plain(view).endswith("The end.") and not redrawn


def test_no_label_or_tooltip_guesses_at_rich_text(user):
    markup = "<img src='x.png'><b>a</b>"
    data = {"files": [{"path": f"/{markup}", "snippet": markup}], "columns": [markup], "rows": [[markup]]}
    user.exchange(
        markup, markup, data, offers=[{"label": markup}], citations=[{"file": markup, "quote": markup}]
    )
    user.wait(user.window.sidebar.list.count)
    labels = [label for label in user.window.findChildren(QLabel) if label.text()]
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
    tips = [widget.toolTip() for widget in user.window.findChildren(QWidget)]
    assert not [text for text in (*tips, user.window.sidebar.list.item(1).toolTip()) if "<img" in text]
    assert QTextDocumentFragment.fromHtml(tip(markup)).toPlainText() == markup
