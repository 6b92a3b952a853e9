"""Dates, times, periods and durations as people say them, in English and Chinese.

A phrase is either understood to its last word or refused: a time that is silently wrong is the worst outcome.
"""

from deskhand.sdk.dates.display import describe
from deskhand.sdk.dates.moments import Moment, clock, parse, resolve
from deskhand.sdk.dates.periods import period
from deskhand.sdk.dates.spans import duration

__all__ = ["Moment", "clock", "describe", "duration", "parse", "period", "resolve"]
