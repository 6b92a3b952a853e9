"""The parts of an Agent Skill's folder, which the registry and the sandbox both read."""

import re
from pathlib import Path

GUIDE = "SKILL.md"
INTERPRETERS = {".py": "python", ".js": "node", ".mjs": "node", ".sh": "bash"}

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)---[ \t]*(?:\n|\Z)", re.DOTALL)


def split_guide(text: str) -> tuple[str, str]:
    """Its front matter, and its body."""
    text = text.replace("\r\n", "\n")
    found = _FRONT_MATTER.match(text)
    return (found[1], text[found.end() :].strip()) if found else ("", text)


def scripts_in(folder: Path) -> list[Path]:
    found = (folder / "scripts").glob("[!_.]*")
    return sorted(path for path in found if path.suffix in INTERPRETERS and path.is_file())
