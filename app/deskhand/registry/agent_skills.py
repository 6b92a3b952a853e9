"""Agent Skills (agentskills.io): a `SKILL.md` of front matter and instructions, seen as a manifest."""

import re
from pathlib import Path

from deskhand.registry.manifest import Manifest, Permissions
from deskhand.registry.yamlfile import ManifestError, parse_yaml, read_text
from deskhand.sdk import Json
from deskhand.sdk.guides import GUIDE, scripts_in, split_guide

_LONGEST_DESCRIPTION = 1024
_BARE_VALUE = re.compile(r"^(\w[\w-]*): +([^\s'\"|>\[{].*: .*?)\s*$", re.MULTILINE)


def snake_case(name: str) -> str:
    words = re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name).lower())
    return "_".join(words)


def read_guide(folder: Path) -> Manifest:
    head, _ = split_guide(read_text(folder / GUIDE))
    # Other clients tolerate an unquoted colon in a value, so published skills have them.
    quoted = _BARE_VALUE.sub(lambda found: f"{found[1]}: |-\n  {found[2]}", head)
    fields = parse_yaml(f"---\n{quoted}", GUIDE)
    if not isinstance(fields, dict) or not (fields.get("name") and fields.get("description")):
        raise ManifestError(f"{GUIDE} must begin with front matter that has a name and a description")
    metadata, scripts = fields.get("metadata"), bool(scripts_in(folder))
    material: Json = (
        {"files": {"type": "array", "items": {"type": "string", "format": "file"}}}
        if scripts
        else {"text": {"type": "string", "format": "text", "description": "The text to work on."}}
    )
    return Manifest(
        name=re.sub(r"^(?=\d)", "skill_", snake_case(str(fields["name"]))),
        version=str(metadata.get("version", 0) if isinstance(metadata, dict) else 0),
        description=" ".join(str(fields["description"]).split())[:_LONGEST_DESCRIPTION],
        group="agent_skills",
        parameters={
            "properties": {"request": {"type": "string", "format": "request"}, **material},
            "required": ["request"],
        },
        timeout=120,
        permissions=Permissions(generate=True, file_changes=scripts),
    )
