"""Dates, times and periods as people say them, in English and Chinese.

A phrase is either understood to its last word or refused: a time that is silently wrong is the worst outcome.
"""

from deskhand.sdk.dates.display import describe
from deskhand.sdk.dates.moments import Moment, clock, parse, resolve
from deskhand.sdk.dates.periods import period

__all__ = ["Moment", "clock", "describe", "parse", "period", "resolve"]
