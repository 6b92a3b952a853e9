"""Examples from the local model, for skills that came with none."""

import json
import threading
from collections.abc import Callable, Sequence

from deskhand.engine.interface import EngineError, LanguageModel
from deskhand.registry.manifest import Example, Manifest
from deskhand.routing import prompts
from deskhand.routing.caches import Shelf, digest
from deskhand.routing.learning import stop_if

_MOST_SKILLS = 30
"""A large catalogue would keep the model busy for hours; the rest are found by their descriptions."""

_SHELVED = 5000
_SCHEMA = {
    "type": "object",
    "properties": {
        "requests": {
            "type": "array",
            "items": {"type": "string", "minLength": 4, "maxLength": 90},
            "minItems": 4,
            "maxItems": 4,
        }
    },
    "required": ["requests"],
    "additionalProperties": False,
}


def _tool(manifest: Manifest) -> str:
    return f"{manifest.name}: {manifest.description[:400]} {manifest.use_when[:200]}".strip()


def _drafts(manifests: Sequence[Manifest]) -> dict[str, list[str] | None]:
    """By the name of each manifest that has no examples."""
    keys = {m.name: digest(_tool(m)) for m in manifests if not m.examples}
    kept = Shelf("examples", _SHELVED).get(list(keys.values()))
    return {name: json.loads(kept.get(key, b"null")) for name, key in keys.items()}


def with_drafts(manifests: Sequence[Manifest]) -> list[Manifest]:
    drafts = _drafts(manifests)
    return [
        m.model_copy(update={"examples": [Example(text=t) for t in texts]})
        if (texts := drafts.get(m.name))
        else m
        for m in manifests
    ]


def draft_missing(
    llm: LanguageModel,
    manifests: Sequence[Manifest],
    cancel: threading.Event | None,
    progress: Callable[..., None],
) -> bool:
    """Whether any were missing."""
    drafts = _drafts(manifests)
    room = max(0, _MOST_SKILLS - sum(texts is not None for texts in drafts.values()))
    missing = [m for m in manifests if m.name in drafts and drafts[m.name] is None][:room]
    prompt = prompts.read("write_examples")
    shots = ((shot["tool"], json.dumps({"requests": shot["requests"]})) for shot in prompt["shots"])
    prefix = prompts.turns(prompt["system"], *shots)
    for number, manifest in enumerate(missing):
        stop_if(cancel)
        progress("Writing examples", number, len(missing))
        try:
            written = llm.fill(prefix, _tool(manifest), _SCHEMA, cancel=cancel)["requests"]
        except EngineError as error:
            if error.code != "unfinished":
                raise
            written = []
        Shelf("examples", _SHELVED).put({digest(_tool(manifest)): json.dumps(written).encode()})
    return bool(missing)
