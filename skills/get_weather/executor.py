import re
import tomllib
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from deskhand.sdk import Context, Json, SkillError, dates
from deskhand.sdk.language import language_of

_CONDITIONS = tomllib.loads(Path(__file__).with_name("conditions.toml").read_text("utf-8"))
_SERVERS = {"search": "https://geocoding-api.open-meteo.com", "forecast": "https://api.open-meteo.com"}
_NOW = {
    "conditions": "weather_code",
    "temperature": "temperature_2m",
    "feels_like": "apparent_temperature",
    "humidity": "relative_humidity_2m",
    "wind": "wind_speed_10m",
}
_DAILY = {
    "conditions": "weather_code",
    "low": "temperature_2m_min",
    "high": "temperature_2m_max",
    "rain_chance": "precipitation_probability_max",
    "wind": "wind_speed_10m_max",
}
_FORECAST_DAYS, _WEEK, _USUAL_DAYS = 16, 7, 3


def run(args: Json, ctx: Context) -> Json:
    chinese, new_home = ctx.context["language"] == "zh", args.get("home_city", "").strip()
    city = args.get("city", "").strip() or new_home or ctx.context["home_city"]
    if not city:
        question = "你在哪个城市？我会记住它。" if chinese else "Which city are you in? I will remember it."
        raise SkillError("missing_argument", question, "home_city", example="Leeds")
    place = _place(ctx, city)
    imperial = args.get("units", "imperial" if place.get("country_code") == "US" else "metric") == "imperial"
    forecast = _ask(
        ctx,
        "forecast",
        latitude=place["latitude"],
        longitude=place["longitude"],
        current=",".join(_NOW.values()),
        daily=",".join(_DAILY.values()),
        timezone="auto",
        forecast_days=_FORECAST_DAYS,
        **({"temperature_unit": "fahrenheit", "wind_speed_unit": "mph"} if imperial else {}),
    )
    if not forecast.get("current") or not forecast.get("daily", {}).get("time"):
        raise SkillError("bad_response", "The weather service's answer holds no forecast.")
    daily = forecast["daily"]
    days = [
        {
            "date": dates.describe(
                datetime.fromisoformat(values["time"]), ctx.context["language"], with_time=False
            )
        }
        | _named(values, _DAILY, chinese)
        for values in (dict(zip(daily, row, strict=True)) for row in zip(*daily.values(), strict=False))
    ]
    wanted = _wanted(args.get("day", ""), daily["time"])
    if new_home:
        ctx.request("remember", field="home_city", value=new_home)
    degrees, speed = ("°F", "mph") if imperial else ("°C", "km/h")
    heads = (
        ("日期", "天气", "最低", "最高", "降水", "风速")
        if chinese
        else ("Day", "Sky", "Low", "High", "Rain", "Wind")
    )
    name = ", ".join(dict.fromkeys(place[part] for part in ("name", "admin1", "country") if place.get(part)))
    return {
        "place": name,
        "title": name,
        "now": _named(forecast["current"], _NOW, chinese),
        "days": [days[index] for index in wanted],
        "units": {"temperature": degrees, "wind": speed},
        "remembered": bool(new_home),
        "columns": [
            f"{h} {unit}".strip()
            for h, unit in zip(heads, ("", "", degrees, degrees, "%", speed), strict=True)
        ],
        "rows": [list(day.values()) for day in days[: max(_WEEK, wanted[-1] + 1)]],
    }


def _ask(ctx: Context, endpoint: str, **params: object) -> Json:
    base = re.sub(r"(/v1(/forecast|/search)?)?/*$", "", ctx.context["weather_url"] or _SERVERS[endpoint])
    answer = ctx.http.get(f"{base}/v1/{endpoint}", params=params).raise_for_status().json()
    if not isinstance(answer, dict):
        raise SkillError("bad_response", "The weather service's answer is not Open-Meteo's.")
    return answer


def _place(ctx: Context, city: str) -> Json:
    # Names are matched in the language that is asked for. 北京 alone finds villages; the capital is 北京市.
    language = language_of(city) or "en"
    names = [city, f"{city}市"] if language == "zh" and not city.endswith("市") else [city]
    answers = (_ask(ctx, "search", name=name, count=1, language=language) for name in names)
    if found := [answer["results"][0] for answer in answers if answer.get("results")]:
        return dict(max(found, key=lambda place: place.get("population") or 0))
    raise SkillError("not_found", f"No place named {city} was found.", "city", example="Portland, Maine")


def _named(values: Json, names: dict[str, str], chinese: bool) -> Json:
    named = {ours: values.get(theirs) for ours, theirs in names.items()}
    return named | {"conditions": _CONDITIONS.get(str(named["conditions"]), "??")[chinese]}


def _wanted(phrase: str, days: list[str]) -> list[int]:
    """The days asked about, counted from the place's own today. An unclear phrase gets the whole week."""
    today = datetime.fromisoformat(days[0]).replace(tzinfo=UTC)
    try:
        start = dates.resolve(phrase, today).replace(hour=0, minute=0, second=0)
    except SkillError:
        return list(range(len(days))[: _WEEK if phrase else _USUAL_DAYS])
    end = start + timedelta(days=1)
    with suppress(SkillError):
        first, last = dates.period(phrase, today)
        if first <= start < last:
            start, end = first, last
        elif (ahead := dates.period(phrase, start))[0] == start:  # A period is read as past: the weekend.
            end = ahead[1]
    if wanted := [index for index in range(len(days)) if start <= today + timedelta(days=index) < end]:
        return wanted
    raise SkillError(
        "out_of_range", f"The forecast covers only today and the next {len(days) - 1} days.", "day"
    )
