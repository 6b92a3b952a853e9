"""The language of the interface. The English text is the key to its translation."""

import json
import re
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from deskhand import paths
from deskhand.ui.kit.messages import use_catalogue

if TYPE_CHECKING:
    from deskhand.registry.manifest import Manifest

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

_ACRONYMS = {"pdf", "api", "qr", "url", "sql", "csv", "xlsx", "docx", "txt", "md", "mcp"}
_phrases: dict[str, str] = {}


def use_language(app: QCoreApplication, chosen: str | None) -> str:
    """None follows the system. Gives the language's code."""
    code = chosen or ("zh_CN" if QLocale.system().language() == QLocale.Language.Chinese else "en")
    QLocale.setDefault(QLocale(code))
    _phrases.clear()
    qt_own = app.findChild(QTranslator) or QTranslator(app)
    app.removeTranslator(qt_own)
    use_catalogue({})
    if code != "en":
        folder = paths.bundled("resources") / "translations"
        _phrases.update(json.loads((folder / f"{code}.json").read_bytes()))
        use_catalogue(json.loads((folder / f"{code}-messages.json").read_bytes()))
        qt_own.load(f"qtbase_{code}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
        app.installTranslator(qt_own)
    return code


def tr(phrase: str, /, **values: object) -> str:
    return _phrases.get(phrase, phrase).format(**values)


def title_of(name: str) -> str:
    """A skill's, a group's or a field's name as people would write it."""
    words = [word.upper() if word in _ACRONYMS else word for word in name.split("_")]
    plain = " ".join(words)
    return _phrases.get(f"name:{name}") or plain[:1].upper() + plain[1:]


def translated_skills() -> dict[str, str]:
    """The names of the built-in skills by their titles, where those are not English."""
    names = (key.removeprefix("name:") for key in _phrases if key.startswith("name:"))
    return {title_of(name): name for name in names if f"description:{name}" in _phrases}


def request_title(text: str) -> str:
    """A message or a chat's title. What was run from a form or a button is saved as `/name`."""
    return title_of(text[1:]) if re.fullmatch(r"/\w+", text) else text


def description_of(manifest: "Manifest", field: str = "") -> str:
    """Of a skill, or of one of its parameters."""
    if field:
        written = str(manifest.properties[field].get("description", ""))
        return _phrases.get(f"description:{manifest.name}.{field}", written)
    return _phrases.get(f"description:{manifest.name}", manifest.description)
