"""What can be known of a workflow before it runs. Its expressions are parsed here, never evaluated."""

from collections.abc import Iterator, Mapping
from typing import Any

from deskhand.registry.manifest import Manifest, Step
from deskhand.sdk import Json

_RESERVED = ("args", "context", "item", "loop", "self", "none", "true", "false", "None", "True", "False")


def dependencies(manifest: Manifest) -> set[str]:
    """The skills that its steps call."""
    return {step.skill for step in manifest.steps}


def problems(manifests: Mapping[str, Manifest]) -> dict[str, str]:
    """Why each workflow that cannot run among these skills cannot, by its name."""
    found: dict[str, str | None] = {}

    def problem(name: str, callers: tuple[str, ...]) -> str | None:
        if name in callers:
            return f"its steps form a cycle: {' → '.join((*callers[callers.index(name) :], name))}"
        if name not in found:
            manifest = manifests[name]
            fault = next(_faults(manifest, manifests), None) if manifest.steps else None
            for needed in sorted(dependencies(manifest)):
                if not fault and (theirs := problem(needed, (*callers, name))):
                    fault = f"it needs {needed}, which cannot run: {theirs}"
            found[name] = fault
        return found[name]

    return {name: fault for name in manifests if (fault := problem(name, ()))}


def _faults(manifest: Manifest, manifests: Mapping[str, Manifest]) -> Iterator[str]:
    from deskhand.sdk.expressions import braced

    if manifest.command:
        yield "a skill has steps or a command, not both"
    known: dict[str, Json | None] = {"args": manifest.properties, "context": dict.fromkeys(manifest.context)}
    for step in manifest.steps:
        where = f"step {step.id}"
        if not step.id.isidentifier() or step.id in _RESERVED or step.id in known:
            yield f"{where}: an id is a name such as read_page, used once, and not args, context or item"
        if (callee := manifests.get(step.skill)) is None:
            yield f"{where}: there is no skill named {step.skill}"
            return
        yield from (f"{where}: {fault}" for fault in _argument_faults(step, callee))
        inside = known | ({"item": None} if step.for_each else {})
        yield from _reference_faults(where, step.for_each and braced(step.for_each), known)
        yield from _reference_faults(where, [step.when and braced(step.when), step.arguments], inside)
        known[step.id] = None if step.for_each else _fields(callee.returns or {})
    yield from _reference_faults("output", manifest.output, known)


def _fields(schema: Json) -> Json | None:
    """The fields that a schema lists; None where it may have any."""
    fields = schema.get("properties")
    return fields if fields and isinstance(fields, dict) and not schema.get("additionalProperties") else None


def _argument_faults(step: Step, callee: Manifest) -> Iterator[str]:
    if taken := _fields(callee.parameters):
        yield from (
            f"{callee.name} has no argument named {name}" for name in step.arguments if name not in taken
        )
    for name in callee.required:
        if name not in step.arguments and "default" not in callee.properties.get(name, {}):
            yield f"{callee.name} needs {name}"


def _reference_faults(where: str, value: Any, known: Mapping[str, Json | None]) -> Iterator[str]:
    from jinja2 import TemplateSyntaxError, nodes

    from deskhand.sdk.expressions import ENVIRONMENT, templates

    for template in templates(value):
        try:
            tree = ENVIRONMENT.parse(template)
        except (TemplateSyntaxError, RecursionError) as error:
            yield f"{where}: {template!r} is not valid Jinja: {error}"
            continue
        # Not jinja2.meta: that compiles, which computes constants, and 9 ** 9 ** 9 would hang the host.
        names = list(tree.find_all(nodes.Name))
        own = {"loop", *(name.name for name in names if name.ctx != "load")}
        for name in names:
            if name.name not in {*known, *own, *ENVIRONMENT.globals}:
                yield f"{where}: {name.name} is not an earlier step; here there are {', '.join(known)}"
        for used in tree.find_all(nodes.Filter):
            if used.name not in ENVIRONMENT.filters:
                yield f"{where}: there is no filter named {used.name}"
        for part in tree.find_all(nodes.Getattr):
            if isinstance(part.node, nodes.Name) and part.node.name not in own:
                fields = known.get(part.node.name)
                if fields is not None and part.attr not in fields and part.attr != "get":
                    has = ", ".join(fields) or "nothing"
                    yield f"{where}: {part.node.name} has no {part.attr}; it has {has}"
