"""The context fields that a skill may declare."""

from datetime import datetime
from zoneinfo import ZoneInfo

import tzlocal

from deskhand.assistant.passages import spoken_language
from deskhand.sdk import Json
from deskhand.store.settings import Settings


def gather(settings: Settings, request: str = "", chat: Json | None = None) -> Json:
    """The global layer, then the chat's, then this task's."""
    zone = settings.get("context.timezone") or tzlocal.get_localzone_name() or "UTC"
    everywhere = {
        "language": "en",
        "timezone": zone,
        "home_city": None,
        "offline": settings.offline,
        "output_folder": str(settings.output_folder),
        "folders": [str(folder) for folder in settings.folders],
        "search_url": settings.get("search.url"),
        "weather_url": settings.get("weather.url"),
    } | settings.under("context")
    task = {"request": request, "now": datetime.now(ZoneInfo(zone)).isoformat(timespec="seconds")}
    if language := spoken_language(request):
        task["language"] = language
    return everywhere | (chat or {}) | task
