"""Applies a schema in the sandbox. A stranger's could keep the host busy for hours with one value."""

from pathlib import Path
from typing import Any

from deskhand.registry.manifest import Manifest, Skill
from deskhand.runtime.schemas import is_quick
from deskhand.sdk import Json

CHECKER = Skill(
    Manifest(name="check_schema", version="1", description="Checks arguments or a result.", parameters={}),
    Path(__file__).parent,
    "builtin",
)


def is_needed(skill: Skill, schema: Json | None, value: Any) -> bool:
    return skill.source != "builtin" and not is_quick(schema, value)
