"""Writes docs/skills.md from the built-in manifests: `python -m tests.support.reference`."""

from itertools import groupby
from pathlib import Path

from deskhand import paths
from deskhand.registry.consent import in_words
from deskhand.registry.loading import read_manifest
from deskhand.registry.manifest import format_of
from deskhand.registry.workflows import dependencies

PAGE = Path(__file__).parents[2] / "docs" / "skills.md"
OPENING = """\
# The built-in skills

Ask in your own words, or give the arguments yourself with `deskhand run SKILL --args JSON`. \
An argument in **bold** is required. \
This page is made from the manifests by `.venv/bin/python -m tests.support.reference`."""


def _argument(name, schema, required):
    kind = format_of(schema) or schema.get("type", "any")
    if choices := schema.get("enum") or schema.get("items", {}).get("enum"):
        kind = ", ".join(f"`{choice}`" for choice in choices)
    if schema.get("type") == "array" and kind != "array":
        kind = f"list of {kind}"
    default = f"By default `{schema['default']}`" if "default" in schema else ""
    meaning = ". ".join(filter(None, (schema.get("description", "").rstrip("."), default)))
    cells = (
        f"**`{name}`**" if required else f"`{name}`",
        " or ".join(kind) if type(kind) is list else kind,
        meaning,
    )
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _section(manifest):
    yield f"### {manifest.name}"
    short = [e.text for e in manifest.examples if len(e.text) < 70 and "\n" not in e.text]
    yield f"{manifest.description} For example: `{short[0]}`"
    if rows := [_argument(n, s, n in manifest.required) for n, s in manifest.properties.items()]:
        yield "\n".join(["| Argument | Takes | Meaning |", "|---|---|---|", *rows])
    if asked := in_words(manifest.permissions.asked()):
        yield f"Permissions: {'; '.join(line[0].lower() + line[1:] for line in asked)}."
    if steps := sorted(dependencies(manifest)):
        yield f"A [workflow](workflows.md) of {', '.join(f'`{step}`' for step in steps)}."


def page():
    manifests = [read_manifest(path.parent) for path in paths.bundled("skills").glob("*/skill.yaml")]
    index, sections = ["| Group | Skills |", "|---|---|"], []
    for group, grouped in groupby(sorted(manifests, key=lambda m: (m.group, m.name)), lambda m: m.group):
        members = list(grouped)
        index.append(f"| {group} | {', '.join(f'[{m.name}](#{m.name})' for m in members)} |")
        sections += [f"## {group.capitalize()}", *(part for m in members for part in _section(m))]
    return "\n\n".join([OPENING, "\n".join(index), *sections]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
