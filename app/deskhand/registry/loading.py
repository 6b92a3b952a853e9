"""Reading and checking one skill's folder."""

from pathlib import Path

import pydantic

from deskhand.registry import validation
from deskhand.registry.agent_skills import read_guide
from deskhand.registry.manifest import Example, Manifest, Skill
from deskhand.registry.yamlfile import ManifestError, read_yaml
from deskhand.sdk.guides import GUIDE

__all__ = [
    "EXAMPLES",
    "MANIFEST",
    "ManifestError",
    "is_skill",
    "load_skill",
    "read_manifest",
    "read_yaml",
    "told",
]

MANIFEST = "skill.yaml"
EXAMPLES = "examples.yaml"
_EXAMPLES = pydantic.TypeAdapter(list[Example])


def is_skill(folder: Path) -> bool:
    return (folder / MANIFEST).is_file() or (folder / GUIDE).is_file()


def told(error: pydantic.ValidationError) -> str:
    faults = error.errors()[:5]
    return "; ".join(f"{'.'.join(map(str, f['loc']))}: {f['msg']}".removeprefix(": ") for f in faults)


def read_manifest(folder: Path) -> Manifest:
    """`skill.yaml` or else `SKILL.md`, with the further examples of `examples.yaml`."""
    name = GUIDE if _is_guided(folder) else MANIFEST
    try:
        manifest = read_guide(folder) if name == GUIDE else Manifest.model_validate(read_yaml(folder / name))
        if not (folder / (name := EXAMPLES)).exists():
            return manifest
        more = _EXAMPLES.validate_python(read_yaml(folder / name) or [])
    except pydantic.ValidationError as error:
        raise ManifestError(f"{name}: {told(error)}") from error
    examples: dict[tuple[str, ...], Example] = {}
    for example in (*manifest.examples, *more):
        examples.setdefault((example.text, *example.attachments), example)
    return manifest.model_copy(update={"examples": list(examples.values())})


def load_skill(folder: Path, source: str) -> Skill:
    """Raises only `ManifestError`. Built-in skills get the slower checks from the tests instead."""
    if not is_skill(folder):
        raise ManifestError(f"the folder has neither a {MANIFEST} nor a {GUIDE}")
    try:
        manifest, guided = read_manifest(folder), _is_guided(folder)
        faults: list[str] = []
        if source != "builtin":
            faults += validation.manifest_faults(manifest)
            faults += () if guided else validation.code_faults(manifest, folder)
    except ManifestError:
        raise
    except Exception as error:  # no folder may keep the others from loading
        raise ManifestError(f"it cannot be loaded: {type(error).__name__}: {error}") from error
    if faults:
        raise ManifestError("; ".join(faults[:5]))
    return Skill(manifest, folder, "agent" if guided else source)


def _is_guided(folder: Path) -> bool:
    return not (folder / MANIFEST).exists() and (folder / GUIDE).exists()
