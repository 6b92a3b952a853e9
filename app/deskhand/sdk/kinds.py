"""Kinds of files, by suffix."""

KINDS = {
    kind: frozenset(suffixes.split())
    for kind, suffixes in {
        "pdf": "pdf",
        "word": "docx doc odt rtf pages wps",
        "spreadsheet": "xlsx xlsm xls ods csv tsv numbers",
        "slides": "pptx ppt odp key",
        "text": "txt text md markdown rst log",
        "image": "jpg jpeg png gif webp bmp tif tiff heic svg",
        "audio": "mp3 m4a wav flac ogg opus aac",
        "video": "mp4 mov mkv avi webm wmv m4v",
        "archive": "zip 7z rar tar gz tgz bz2 xz",
        "installer": "exe msi dmg pkg deb rpm appimage apk iso",
    }.items()
}
