"""A page's encoding: what its server or its markup declares, where the bytes bear that out."""

import codecs
import re
from contextlib import suppress

from deskhand.sdk.decoding import decode

_DECLARED = re.compile(
    rb"<(?:meta|\?xml)[^>]{0,200}?(?:charset|encoding) ?= ?[\"']?([\w-]{1,30})", re.IGNORECASE
)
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
    labels = [charset or "", *(label.decode() for label in _DECLARED.findall(data[:20_000]))]
    declared = []
    for label in labels:
        with suppress(LookupError, ValueError):
            name = codecs.lookup(label).name
            declared.append(_SUPERSETS.get(name, name))
    # Latin-1 is what a server says when nobody told it, while valid UTF-8 is never an accident.
    declared.sort(key=lambda name: name == "cp1252")
    for encoding in declared if _ISO_2022 in data else ["utf-8-sig", *declared]:
        with suppress(UnicodeError, LookupError):
            return data.decode(encoding)
    return decode(data)
