"""Deciding what a request would call, and running nothing."""

from collections.abc import Sequence
from contextlib import suppress

import pydantic

from deskhand.assistant import context
from deskhand.assistant.core import Core
from deskhand.assistant.handles import readings
from deskhand.assistant.plan import Step, narrow, understand
from deskhand.registry.manifest import Manifest
from deskhand.sdk import Json, SkillError

_SURE_WITHOUT_VALUES = 0.85
"""A tool that matches less well, and whose required values the request lacks too, is not the one meant."""


def as_manifests(tools: Sequence[Json]) -> list[Manifest]:
    """Tools in the usual function-calling form: `name`, `description` and optional `parameters`."""
    try:
        return [
            Manifest(
                name=tool["name"],
                version="0",
                description=tool.get("description") or tool["name"],
                parameters={key: v for key, v in (tool.get("parameters") or {}).items() if v is not None},
            )
            for tool in tools
        ]
    except (AttributeError, KeyError, TypeError, pydantic.ValidationError) as error:
        raise SkillError(
            "invalid_tools", "Each tool needs a name, and its parameters must be a JSON Schema object."
        ) from error


def route(
    core: Core,
    text: str,
    attachments: Sequence[str] = (),
    tools: list[Manifest] | None = None,
    *,
    retrieve_only: bool = False,
) -> Json:
    """`skill`, `arguments` and `candidates` for a request, or for the first step of its plan."""
    queries = readings(text, attachments, context.gather(core.settings, text))
    query = queries[0]
    if retrieve_only:
        return {
            "skill": None,
            "arguments": {},
            "candidates": [c.name for c in core.selector.rank(query, tools)],
        }
    if tools is None:
        query, (step, *_) = understand(core, queries, None)
    else:
        step = Step(query.text, core.selector.choose(query, tools=tools))
    skill = step.choice.name if step.choice.kind == "skill" else None
    arguments = {}
    if skill:
        manifest = (
            core.registry.get(skill).manifest if tools is None else next(t for t in tools if t.name == skill)
        )
        # A schema that nothing satisfies, or a model that fails, leaves the choice standing.
        with suppress(SkillError):
            own = narrow(query, step.words, None, None)
            arguments = core.filler.fill(manifest, own, cache=tools is None).arguments
            lacking = core.models.state.usable and not arguments.keys() >= set(manifest.required)
            if tools is not None and lacking and step.choice.confidence < _SURE_WITHOUT_VALUES:
                skill, arguments = None, {}
    return {"skill": skill, "arguments": arguments, "candidates": [c.name for c in step.choice.candidates]}
