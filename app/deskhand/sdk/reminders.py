"""Reminders as their skills show them."""

from datetime import datetime

from deskhand.sdk import dates
from deskhand.sdk.errors import Json, SkillError

_REPEATS = {
    "hourly": ("every hour", "每小时"),
    "daily": ("every day", "每天"),
    "weekdays": ("every weekday", "每个工作日"),
    "weekly": ("every week", "每周"),
    "monthly": ("every month", "每月"),
    "yearly": ("every year", "每年"),
}


def shown(reminder: Json, context: Json) -> Json:
    """With its time spelled out, so that the user can see what was understood."""
    now, chinese = dates.clock(context), context["language"] == "zh"
    due = datetime.fromtimestamp(reminder["due"], now.tzinfo)
    when = dates.describe(due, context["language"]) + (f":{due:%S}" if due.second else "")
    if repeat := reminder["repeat"]:
        when += f" ({_REPEATS[repeat][chinese]})"
    return {
        "id": reminder["id"],
        "about": reminder["text"],
        "due": due.isoformat(),
        "when": when,
        "repeat": repeat,
    }


def upcoming(due: datetime, context: Json, field: str) -> float:
    if due < dates.clock(context):
        raise SkillError("invalid_argument", f"{dates.describe(due)} has already passed.", field)
    return due.timestamp()
