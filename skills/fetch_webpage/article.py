"""The title and the main text of a page."""

import lxml.etree
import trafilatura

from deskhand.sdk import Json
from deskhand.sdk.reading.markup import parse_html, text_of

_TITLES = ("//meta[@property='og:title']/@content", "//head/title", "//h1")


def article(html: str, url: str) -> Json:
    try:
        tree = parse_html(html)
    except lxml.etree.ParserError:
        return {"title": "", "text": ""}
    title = next(filter(None, (tree.xpath(f"normalize-space({path})") for path in _TITLES)), "")
    text = trafilatura.extract(tree, url=url, include_comments=False)
    return {"title": str(title), "text": text or "\n\n".join(map(text_of, tree.xpath("//body")))}
