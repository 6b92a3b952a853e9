"""A page's encoding: what its server or its markup declares, where the bytes bear that out."""

import codecs
import re
from contextlib import suppress

from deskhand.sdk.decoding import decode

_DECLARED = re.compile(
    rb"<(?:meta|\?xml)[^>]{0,200}?(?:charset|encoding) ?= ?[\"']?([\w-]{1,30})", re.IGNORECASE
)
_DAMAGE = 0.1
_ISO_2022 = b"\x1b$"
# As browsers read these labels: pages that carry them use the larger sets.
_SUPERSETS = {
    "iso8859-1": "cp1252",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}


def decode_page(data: bytes, charset: str | None) -> str:
    text = data.decode("utf-8-sig", "replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    # Valid UTF-8 is never an accident, even where a teaser was cut in the middle of a character.
    if text.count("\ufffd") <= beyond_ascii * _DAMAGE and _ISO_2022 not in data:
        return text
    labels = [charset or "", *(label.decode() for label in _DECLARED.findall(data[:20_000]))]
    declared = []
    for label in labels:
        with suppress(LookupError, ValueError):
            name = codecs.lookup(label).name
            declared.append(_SUPERSETS.get(name, name))
    # Latin-1 is what a server says when nobody told it.
    declared.sort(key=lambda name: name == "cp1252")
    for encoding in declared:
        with suppress(UnicodeError, LookupError):
            return data.decode(encoding)
    return decode(data)
