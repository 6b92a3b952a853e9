"""What a file records about itself."""

import re
from pathlib import Path

from deskhand.sdk import Json
from deskhand.sdk.reading.formats import IMAGES, is_pdf

_ARCHIVES = (".docx", ".pptx", ".xlsx", ".xlsm", ".odt", ".ods", ".odp", ".epub")
_LABELS = {
    **{"title": "Title", "subject": "Subject", "keywords": "Keywords", "language": "Language"},
    **{
        "initial-creator": "Author",
        "creator": "Author",
        "lastModifiedBy": "Last saved by",
        "publisher": "Publisher",
    },
    **{"created": "Created", "creation-date": "Created", "modified": "Saved", "date": "Date"},
    **{"Application": "Made with", "generator": "Made with", "Pages": "Pages"},
}
_PDF_LABELS = {"Creator": "Made with", "CreationDate": "Created", "ModDate": "Saved"}
_PDF_DATE = re.compile(r"D:(\d{4})(\d\d)(\d\d)(\d\d)(\d\d).*")


def properties(path: Path) -> Json:
    if is_pdf(path):
        return _of_pdf(path)
    if path.suffix.lower() in _ARCHIVES:
        return _of_archive(path)
    return _of_image(path) if path.suffix.lower() in IMAGES else {}


def _of_pdf(path: Path) -> Json:
    from deskhand.sdk.reading.pdf import open_pdf

    with open_pdf(path) as pdf:
        width, height = (round(points * 25.4 / 72) for points in pdf.get_page_size(0))
        stated = {
            _PDF_LABELS.get(key, key): _PDF_DATE.sub(r"\1-\2-\3 \4:\5", value)
            for key, value in pdf.get_metadata_dict().items()
        }
        return stated | {"Pages": len(pdf), "Page size": f"{width} × {height} mm"}


def _of_archive(path: Path) -> Json:
    from deskhand.sdk.reading.markup import parse_xml
    from deskhand.sdk.reading.office import unpack

    found: Json = {}
    with unpack(path) as archive:
        for name in archive.namelist():
            if name in ("docProps/core.xml", "docProps/app.xml", "meta.xml") or name.endswith(".opf"):
                for element in parse_xml(archive.read(name)).iter("{*}*"):
                    if (label := _LABELS.get(element.tag.rpartition("}")[2])) and element.text:
                        found.setdefault(label, element.text.strip())
                    if pages := "".join(element.xpath("@*[local-name()='page-count']")):
                        found["Pages"] = pages
            elif name == "xl/workbook.xml":
                found["Sheets"] = ", ".join(
                    parse_xml(archive.read(name)).xpath("//*[local-name()='sheet']/@name")
                )
            elif name == "ppt/presentation.xml":
                slides = len(parse_xml(archive.read(name)).findall("{*}sldIdLst/{*}sldId"))
        # Text flows, so its page count is only what the program that saved it last wrote down.
        found["Pages when last saved"] = found.pop("Pages", None)
        return found | ({"Pages": slides} if "ppt/presentation.xml" in archive.namelist() else {})


def _of_image(path: Path) -> Json:
    from PIL import ExifTags, Image

    with Image.open(path) as image:
        exif = image.getexif()
        return {
            "Dimensions": f"{image.width} × {image.height} pixels",
            "Camera": str(exif.get(ExifTags.Base.Model, "")).strip("\0 "),
            "Taken": str(exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal, "")).replace(
                ":", "-", 2
            ),
        }
