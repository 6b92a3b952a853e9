"""Reading and checking one skill's folder."""

import re
from pathlib import Path
from typing import Any

import pydantic
import yaml

from deskhand.registry.manifest import Manifest, Skill
from deskhand.sdk import SkillError

_NAME = re.compile(r"[a-z][a-z0-9]*(_[a-z0-9]+)*")
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class ManifestError(SkillError):
    def __init__(self, message: str) -> None:
        super().__init__("invalid_manifest", message)


def read_yaml(path: Path) -> Any:
    try:
        return yaml.load(path.read_bytes(), _LOADER)
    except (OSError, yaml.YAMLError) as error:
        raise ManifestError(f"{path.name} cannot be read: {error}") from error


def read_manifest(folder: Path) -> Manifest:
    """`skill.yaml`, with the further examples of `examples.yaml`."""
    more = folder / "examples.yaml"
    try:
        manifest = Manifest.model_validate(read_yaml(folder / "skill.yaml"))
        if more.exists():
            manifest = Manifest.model_validate(
                dict(manifest) | {"examples": [*manifest.examples, *read_yaml(more)]}
            )
    except pydantic.ValidationError as error:
        faults = (
            f"{'.'.join(map(str, fault['loc'])) or 'skill.yaml'}: {fault['msg']}" for fault in error.errors()
        )
        raise ManifestError("; ".join(faults)) from error
    return manifest


def load_skill(folder: Path, source: str) -> Skill:
    manifest = read_manifest(folder)
    if not _NAME.fullmatch(manifest.name):
        raise ManifestError(f"name: {manifest.name!r} must be snake_case, such as convert_units")
    if not (manifest.steps or manifest.command or (folder / "executor.py").is_file()):
        raise ManifestError("there is no executor.py, and the manifest has neither steps nor a command")
    return Skill(manifest, folder, source)
