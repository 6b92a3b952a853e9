"""Fonts for a chart. matplotlib would open every installed font in each call, as it can keep no list."""

import os
import re
from pathlib import Path

from deskhand.sdk.terms import UNSPACED

os.environ["MPL_IGNORE_SYSTEM_FONTS"] = "1"
from matplotlib import font_manager

del os.environ["MPL_IGNORE_SYSTEM_FONTS"]

# Files of Chinese fonts on Linux, Windows and macOS.
_CHINESE = "wqy|notosans(?:cjk|sc)|sourcehansans|droidsansfallback|msyh|simhei|hiragino sans gb|stheiti"


def families(text: str) -> tuple[list[str], bool]:
    """The font families for `text`, and whether they cover its Chinese."""
    if not re.search(f"[{UNSPACED}\uac00-\ud7af]", text):
        return ["DejaVu Sans"], True
    for file in sorted(font_manager.findSystemFonts()):
        if re.match(_CHINESE, Path(file).name, re.I):
            font_manager.fontManager.addfont(file)
            return ["DejaVu Sans", font_manager.get_font(file).family_name], True
    return ["DejaVu Sans"], False
