"""Photographs, screenshots and scans."""

from pathlib import Path

from PIL import Image, ImageOps

from deskhand.sdk.reading.document import MAX_PIXELS, Document, within

Image.MAX_IMAGE_PIXELS = None  # `frame` applies Deskhand's own limit, with a message that names it.


def picture(path: Path) -> Document:
    def text(number: int) -> str:
        image = frame(path, number)
        from deskhand.sdk.reading import ocr

        return ocr.read(image)

    with Image.open(path) as file:
        return Document(getattr(file, "n_frames", 1) if file.format == "TIFF" else 1, text)


def frame(path: Path, number: int) -> Image.Image:
    """One page, the way up that its camera recorded, on white, and no larger than OCR needs."""
    with Image.open(path) as file:
        file.seek(number - 1)
        within(file.width * file.height, MAX_PIXELS, path.name, "pixels")
        image = ImageOps.exif_transpose(file).convert("RGBA")
    image.thumbnail((4000, 4000) if max(image.size) > 2 * min(image.size) else (2400, 2400))
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
