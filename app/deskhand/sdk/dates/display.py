"""Dates in words, so that the user can check what was understood."""

from datetime import datetime

from deskhand.sdk.dates.phrase import HAN_WEEKDAYS, MONTHS, WEEKDAYS


def describe(at: datetime, language: str | None = "en", with_time: bool = True) -> str:
    if language == "zh":
        day = f"{at.year}年{at.month}月{at.day}日 星期{HAN_WEEKDAYS[at.weekday()]}"
        return f"{day} {at:%H:%M}" if with_time else day
    day = f"{WEEKDAYS[at.weekday()]} {at.day} {MONTHS[at.month - 1]} {at.year}"
    return f"{day}, {at:%H:%M}" if with_time else day
