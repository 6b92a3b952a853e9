"""Bytes to text."""

import chardet

from deskhand.sdk.errors import SkillError

# What Windows and spreadsheets save. Among all encodings, a short file is often taken for an exotic one.
_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_LEGACY = ["gb18030", "big5", "cp932", "euc-jp", "cp949", *(f"cp{page}" for page in range(1250, 1257))]


def decode(data: bytes) -> str:
    found = chardet.detect(
        data, max_bytes=len(data) or 1, include_encodings=_UNICODE + _LEGACY, compat_names=False
    )
    try:
        return data.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError as error:
        message = "The file is not text in a known encoding. Save it as UTF-8."
        raise SkillError("unreadable", message, "path") from error
