"""Bytes to text."""

from charset_normalizer import from_bytes

from deskhand.sdk.errors import SkillError

# What Windows and spreadsheets save. Among all encodings, a short file is often taken for an exotic one.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp932", "cp949", "big5"]
_ENCODINGS += ["cp1252", "cp1251"]


def decode(data: bytes) -> str:
    best = from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5).best()
    if best is None:
        raise SkillError("unreadable", "The file is not text in a known encoding. Save it as UTF-8.", "path")
    return str(best)
