"""The title and the main text of a page."""

import lxml.etree
import trafilatura

from deskhand.sdk import Json
from deskhand.sdk.reading.markup import parse_html, text_of

_TITLES = ("//meta[@property='og:title']/@content", "//head/title", "//h1")
# Only small ones: a whole article may be a newsletter.
_SIGN_UP_BOXES = (
    "//*[self::div or self::section][contains(translate(@class, 'N', 'n'), 'newsletter')]"
    "[string-length(normalize-space()) < 500]"
)


def article(html: str, url: str) -> Json:
    try:
        tree = parse_html(html)
    except lxml.etree.ParserError:
        return {"title": "", "text": ""}
    title = next(filter(None, (tree.xpath(f"normalize-space({path})") for path in _TITLES)), "")
    text = trafilatura.extract(tree, url=url, include_comments=False, prune_xpath=_SIGN_UP_BOXES)
    text = text or "\n\n".join(map(text_of, tree.xpath("//body")))
    headline, _, rest = text.partition("\n")
    return {"title": str(title), "text": rest.strip() if rest.strip() and headline in title else text}
