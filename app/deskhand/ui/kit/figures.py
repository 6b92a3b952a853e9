"""Sizes, durations and times as text."""

from datetime import date, datetime

from PySide6.QtCore import QDate, QLocale

from deskhand.ui.kit.language import tr


def size_text(size: float) -> str:
    return QLocale().formattedDataSize(
        int(size), int(size >= 10**9 or size < 10**7), QLocale.DataSizeFormat.DataSizeSIFormat
    )


def seconds_text(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def day_text(day: date) -> str:
    return QLocale().toString(QDate(day.year, day.month, day.day), tr("d MMM"))


def time_text(timestamp: float, brief: bool = False) -> str:
    """The time if it is today; else the day, and the time too unless `brief`."""
    moment = datetime.fromtimestamp(timestamp)
    if moment.date() == date.today():
        return f"{moment:%H:%M}"
    return day_text(moment) if brief else f"{day_text(moment)} {moment:%H:%M}"
