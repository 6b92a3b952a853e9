"""Checks a result in the sandbox. A stranger's schema could keep the host busy for hours with one value."""

import json
from pathlib import Path

from deskhand.registry.manifest import Manifest, Skill

CHECKER = Skill(
    Manifest(name="check_result", version="1", description="Checks a result.", parameters={}),
    Path(__file__).parent,
    "builtin",
)
_UNBOUNDED = ("pattern", "patternProperties", "uniqueItems", "$ref", "$dynamicRef")
"""The keywords whose time is not in proportion to the size of the value."""


def is_needed(skill: Skill) -> bool:
    if skill.source == "builtin":
        return False
    schema = json.dumps(skill.manifest.returns, default=str)
    return any(f'"{keyword}":' in schema for keyword in _UNBOUNDED)
