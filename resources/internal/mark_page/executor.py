import base64
import io
from pathlib import Path

from deskhand.sdk import Context, Json
from deskhand.sdk.reading.marking import marked_page


def run(args: Json, ctx: Context) -> Json:
    png = io.BytesIO()
    marked_page(Path(args["path"]), args["page"], args["quote"]).save(png, "PNG", compress_level=3)
    return {"png": base64.b64encode(png.getvalue()).decode()}
