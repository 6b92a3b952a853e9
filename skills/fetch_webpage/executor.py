from pathlib import Path

from deskhand.sdk import Context, Json, SkillError, reading
from deskhand.sdk.changes import safe_name
from deskhand.sdk.http import Response

_LARGEST_PAGE = 20 * 10**6
_ACCEPT = "text/html,application/xhtml+xml,*/*;q=0.8"
_PAGES = ("text/html", "application/xhtml+xml")
_DOCUMENTS = {
    "application/pdf": ".pdf",
    "application/rtf": ".rtf",
    "application/epub+zip": ".epub",
    "application/vnd.oasis.opendocument.text": ".odt",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
    "application/vnd.openxmlformats-officedocument.presentationml.presentation": ".pptx",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": ".xlsx",
    "image/png": ".png",
    "image/jpeg": ".jpg",
}


def run(args: Json, ctx: Context) -> Json:
    response = ctx.http.get(args["url"], headers={"Accept": _ACCEPT}).raise_for_status()
    with response.path.open("rb") as body:
        start = body.read(1024).lstrip().lower()
    unlabelled = "content-type" not in response.headers or response.media_type == "application/octet-stream"
    if start.startswith(b"%pdf-"):
        found = _document(response, ".pdf", ctx)
    elif response.media_type in _PAGES or (unlabelled and b"<html" in start):
        found = _page(response)
    elif response.media_type.startswith("text/") and not unlabelled:
        found = {"title": response.filename, "text": response.text}
    else:
        found = _document(response, _DOCUMENTS.get(response.media_type, ""), ctx)
    if not found["text"].strip():
        raise SkillError(
            "no_text", "There is no text at that address. The page may need a browser to run it."
        )
    return {"url": response.url} | found


def _page(response: Response) -> Json:
    from .article import article

    if response.path.stat().st_size > _LARGEST_PAGE:
        raise SkillError("too_large", f"The page is over the limit of {_LARGEST_PAGE // 10**6} MB.", "url")
    return article(response.text, response.url)


def _document(response: Response, suffix: str, ctx: Context) -> Json:
    name = Path(safe_name(response.filename, "document"))
    file = response.path.rename(ctx.scratch / (name.with_suffix(suffix) if suffix else name))
    pages = reading.read_pages(file, ctx.progress)
    return {
        "title": name.name,
        "text": "\n\n".join(pages),
        "pages": [{"number": number, "text": text} for number, text in enumerate(pages, 1)],
    }
