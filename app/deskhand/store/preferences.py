"""The settings that users type, and what each accepts."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal
from zoneinfo import ZoneInfo

import pydantic

from deskhand.sdk import SkillError
from deskhand.store.settings import Settings


def _address(value: str) -> str:
    pydantic.HttpUrl(value)
    return value


_ADDRESS = (_address, "an http or https address")
KEYS: dict[str, tuple[Callable[[str], Any], str]] = {
    "offline": (pydantic.TypeAdapter(bool).validate_python, "true or false"),
    "output.folder": (lambda value: str(Path(value).expanduser().resolve()), "a folder"),
    "search.url": _ADDRESS,
    "weather.url": _ADDRESS,
    "endpoint.url": _ADDRESS,
    "endpoint.model": (str, "a model's name"),
    "endpoint.context": (pydantic.TypeAdapter(pydantic.PositiveInt).validate_python, "a number of tokens"),
    "models.idle_minutes": (
        pydantic.TypeAdapter(pydantic.NonNegativeInt).validate_python,
        "minutes; 0 is never",
    ),
    "context.home_city": (str, "a city"),
    "context.timezone": (lambda value: ZoneInfo(value).key, "a zone such as Europe/Paris"),
    "context.language": (pydantic.TypeAdapter(Literal["en", "zh"]).validate_python, "en or zh"),
}


def set_typed(settings: Settings, key: str, text: str) -> None:
    """Empty text restores the default."""
    parse, expected = KEYS[key]
    try:
        settings.set(key, parse(text.strip()) if text.strip() else None)
    except (ValueError, KeyError, OSError) as error:
        raise SkillError("invalid_argument", f"{key} takes {expected}.", key, expected) from error
