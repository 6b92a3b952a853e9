import json
import re
from typing import Any

from deskhand.sdk import Context, Json, SkillError

_LARGEST_ANSWER = 10 * 10**6
_QUOTED_FAULT = 500


def run(args: Json, ctx: Context) -> Json:
    body = args.get("body")
    if body is None and args["method"] != "GET":
        body = _typed_json((ctx.context["request"] or "").replace(args["url"], ""))
    elif isinstance(body, str):
        body = _typed_json(body, whole=True)
    response = ctx.http.request(
        args["method"],
        args["url"],
        headers={"Accept": "application/json"} | args.get("headers", {}),
        json=body,
        secret=args.get("secret"),
        secret_header=args.get("secret_header"),
    )
    if response.path.stat().st_size > _LARGEST_ANSWER:
        raise SkillError(
            "too_large", f"The answer is over {_LARGEST_ANSWER // 10**6} MB. Download it instead."
        )
    try:
        response.raise_for_status()
    except SkillError as error:
        raise SkillError(error.code, f"{error.message} {response.text[:_QUOTED_FAULT]}".strip()) from error
    result = {"status": response.status, "url": response.url}
    try:
        value = response.json()
        return result | {
            "json": value,
            "text": json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False),
        }
    except (SkillError, ValueError):
        return result | {"text": response.text}


def _typed_json(text: str, whole: bool = False) -> Any:
    """The body comes from the user's own characters: a model that retyped it could change it."""
    start = re.search(r"[\[{]", text)
    try:
        if whole:
            return json.loads(text)
        return json.JSONDecoder().raw_decode(text, start.start())[0] if start else None
    except ValueError as error:
        raise SkillError(
            "invalid_argument", f"The body is not valid JSON: {error}.", "body", "JSON", '{"name": "Ada"}'
        ) from error
