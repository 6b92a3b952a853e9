"""Making a PDF smaller. Nearly all of a large one is pictures."""

import io

import pikepdf
from PIL import Image

from deskhand.sdk import Context

_LONGEST_SIDE = 1800
"""About 150 dots an inch across a whole A4 page."""

_QUALITY = 70
_WORTHWHILE = 20_000


def shrink_pictures(pdf: pikepdf.Pdf, ctx: Context) -> None:
    pdf.remove_unreferenced_resources()
    pictures = [
        item for item in pdf.objects if isinstance(item, pikepdf.Stream) and item.get("/Subtype") == "/Image"
    ]
    masks = {picture.SMask.objgen for picture in pictures if "/SMask" in picture}
    for done, picture in enumerate(pictures):
        # Transparency and colour keys do not survive JPEG.
        if picture.objgen not in masks and "/Mask" not in picture and "/Decode" not in picture:
            _shrink(picture)
        ctx.progress(done + 1, len(pictures))


def _shrink(stream: pikepdf.Stream) -> None:
    size = len(stream.read_raw_bytes())
    if size < _WORTHWHILE or stream.get("/BitsPerComponent") != 8:
        return
    try:
        source = pikepdf.PdfImage(stream)
        if source.mode not in ("RGB", "L") or source.is_separation or source.is_device_n:
            return
        image = source.as_pil_image().convert(source.mode)
    except (pikepdf.PdfError, pikepdf.UnsupportedImageTypeError, NotImplementedError, OSError, ValueError):
        return  # A picture that cannot be decoded stays as it is.
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), Image.Resampling.LANCZOS)
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=_QUALITY, optimize=True)
    if encoded.tell() < 0.9 * size:
        stream.write(encoded.getvalue(), filter=pikepdf.Name.DCTDecode)
        stream.Width, stream.Height = image.size
