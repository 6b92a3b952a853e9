import mimetypes
from pathlib import Path

from deskhand.sdk import Context, Json, changes


def run(args: Json, ctx: Context) -> Json:
    response = ctx.http.download(args["url"], headers={"Accept-Encoding": "identity"}).raise_for_status()
    name = changes.safe_name(response.filename, "download")
    if not Path(name).suffix and response.media_type != "application/octet-stream":
        name += mimetypes.guess_extension(response.media_type) or ""
    size = response.path.stat().st_size
    path = changes.create(ctx, response.path.rename(ctx.scratch / name), args.get("destination"))
    return {"url": response.url, "files": [{"path": path, "bytes": size}]}
