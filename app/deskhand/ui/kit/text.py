"""Selectable text that is as tall as its content."""

import html
import math
import re
from pathlib import Path
from typing import Self

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QCursor, QDesktopServices, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QTextBrowser, QToolTip

from deskhand.ui.kit.controls import tip
from deskhand.ui.kit.theme import MONOSPACE, colours


def home_relative(text: object) -> str:
    """With ~ for the user's home, at the start of each path in `text`."""
    return re.sub(rf"(?<!\S){re.escape(str(Path.home()))}(?=[/\\]|$)", "~", str(text))


def is_link(address: str) -> bool:
    """Other schemes can start programs or open local files."""
    return QUrl(address).scheme() in ("http", "https", "mailto")


def destination(url: QUrl) -> str:
    """Encoded and without a user name, so that neither can pass for another site."""
    without_user = QUrl.ComponentFormattingOption(QUrl.UrlFormattingOption.RemoveUserInfo.value)
    return url.toEncoded(without_user).toStdString()


def open_link(url: QUrl) -> None:
    if is_link(url.toString()):
        QDesktopServices.openUrl(url)


def escaped(text: str, style: str = "") -> str:
    """HTML for a paragraph of literal text."""
    return f'<div style="white-space: pre-wrap; line-height: 120%; {style}">{html.escape(text)}</div>'


class Text(QTextBrowser):
    """Unlike a label, it breaks a long path or address rather than overflow."""

    def __init__(self, text: str = "", style: str = "") -> None:
        super().__init__(openLinks=False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumWidth(1)
        self._width, self._markup = 600, ""
        document = self.document()
        document.setDocumentMargin(0)
        document.setIndentWidth(24)
        document.setDefaultStyleSheet(
            f"""p, li {{ line-height: 128%; }} p, ul, ol {{ margin-top: 0; margin-bottom: 8px; }}
            h1, h2 {{ font-size: large; }} h3, h4, h5, h6 {{ font-size: medium; }}
            a {{ color: {colours["link"]}; text-decoration: none; }}
            blockquote, .muted {{ color: {colours["muted"]}; }}
            code, pre {{ font-family: {MONOSPACE}; font-size: 9pt; white-space: pre-wrap; }}
            code, th {{ background: {colours["sunken"]}; }}
            table {{ border-collapse: collapse; margin-top: 8px; margin-bottom: 8px; }}
            td, th {{ border: 1px solid {colours["edge"]}; padding: 4px 10px; }}"""
        )
        document.documentLayout().documentSizeChanged.connect(self._fit)
        self.anchorClicked.connect(open_link)
        self.highlighted.connect(self._show_destination)
        self.set_html(escaped(text, style))

    def set_html(self, markup: str) -> Self:
        """`markup` must be our own, with all other text escaped: Qt reads any image that it names."""
        if markup != self._markup:
            self._markup = markup
            self.setHtml(markup)
            self._fit()
        return self

    def hug(self, widest: int) -> Self:
        """Be no wider than the text."""
        self.document().setTextWidth(widest)
        self._width = math.ceil(self.document().idealWidth()) + 2
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        return self

    def sizeHint(self) -> QSize:
        return QSize(self._width, self.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        self.setFixedHeight(math.ceil(self.document().size().height()))

    def _show_destination(self, url: QUrl) -> None:
        QToolTip.showText(QCursor.pos(), "" if url.isEmpty() else tip(destination(url)))
