import html
import os
import re

from deskhand.sdk import Context, Denied, Json, SkillError

_BRAVE = "https://api.search.brave.com/res/v1/web/search"
_HIGHLIGHT = re.compile(r"</?(?:strong|b|em)>")


def run(args: Json, ctx: Context) -> Json:
    query, count, since = " ".join(args["query"].split()), args["top_k"], args.get("time_range")
    if not query:
        raise SkillError("missing_argument", "What should I search for?", "query")
    if base := ctx.context["search_url"]:
        provider, found = "searxng", _searxng(ctx, base, query, since)
    elif ctx.context["offline"]:
        raise Denied("offline", "Deskhand is offline, so the web was not searched.")
    elif (keyed := _brave(ctx, query, count, since)) is not None:
        provider, found = "brave", keyed
    else:
        provider, found = "ddgs", _ddgs(query, count, since)
    results: dict[str, Json] = {}
    for title, url, snippet in found:
        if isinstance(url, str) and url.startswith(("http://", "https://")):
            results.setdefault(url, {"title": _plain(title) or url, "url": url, "snippet": _plain(snippet)})
    return {"query_text": query, "provider": provider, "results": list(results.values())[:count]}


def _plain(text: object) -> str:
    return " ".join(html.unescape(_HIGHLIGHT.sub("", str(text or ""))).split())


def _fields(results: object, *names: str) -> list[list[object]]:
    if not isinstance(results, list):
        raise SkillError("bad_response", "The search service's answer holds no list of results.")
    return [[result.get(name) for name in names] for result in results if isinstance(result, dict)]


def _searxng(ctx: Context, base: str, query: str, since: str | None) -> list[list[object]]:
    response = ctx.http.get(
        base.rstrip("/").removesuffix("/search") + "/search",
        params={"q": query, "format": "json"} | ({"time_range": since} if since else {}),
    )
    if response.status == 403:
        raise SkillError(
            "search_failed", "SearXNG refused (403). Add json to search.formats in its settings.yml."
        )
    answer = response.raise_for_status().json()
    found = _fields(answer.get("results") if isinstance(answer, dict) else None, "title", "url", "content")
    # SearXNG answers 200 even when its engines turned it away.
    if not found and (failed := answer.get("unresponsive_engines")):
        reasons = "; ".join(": ".join(map(str, engine)) for engine in failed)
        raise SkillError("rate_limited", f"SearXNG's engines did not answer ({reasons}). Try again later.")
    return found


def _brave(ctx: Context, query: str, count: int, since: str | None) -> list[list[object]] | None:
    """None without a key, which the host reports before it sends anything."""
    try:
        response = ctx.http.get(
            _BRAVE,
            params={"q": query, "count": count} | ({"freshness": f"p{since[0]}"} if since else {}),
            headers={"Accept": "application/json"},
            secret_header="X-Subscription-Token",
        )
    except SkillError as error:
        if error.code == "missing_secret":
            return None
        raise
    if response.status in (401, 403, 422):
        raise SkillError(
            "search_failed", f"Brave refused ({response.status}). Check BRAVE_API_KEY in Settings."
        )
    web = response.raise_for_status().json().get("web") or {}
    return _fields(web.get("results", []), "title", "url", "description")


def _ddgs(query: str, count: int, since: str | None) -> list[list[object]]:
    from ddgs import DDGS
    from ddgs.exceptions import DDGSException

    bundle = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("SSL_CERT_FILE")
    try:
        found = DDGS(verify=bundle or True).text(query, max_results=count, timelimit=since and since[0])
    except DDGSException as error:
        # ddgs says "No results found" when it is turned away, too.
        raise SkillError(
            "search_failed",
            "The search engines gave no answer. They may be limiting requests: try later, or in other words.",
        ) from error
    return _fields(found, "title", "href", "body")
