"""The lines of a manifest that routing reads, as the local model would write them."""

import json
import threading

from deskhand.engine.interface import LanguageModel
from deskhand.registry.manifest import Manifest
from deskhand.routing import choice_prompts
from deskhand.sdk import Json

_FIELDS = ("use_when", "not_when", "examples")
_SENTENCE = {"type": "string", "minLength": 10, "maxLength": 160}
_REQUESTS = {"type": "array", "items": _SENTENCE | {"maxLength": 90}, "minItems": 6, "maxItems": 6}
_SCHEMA = {
    "type": "object",
    "properties": dict(zip(_FIELDS, (_SENTENCE, _SENTENCE, _REQUESTS), strict=True)),
    "required": list(_FIELDS),
    "additionalProperties": False,
}


def draft(llm: LanguageModel, manifest: Manifest, cancel: threading.Event) -> Json:
    """`use_when`, `not_when`, and `examples` that the manifest does not have yet."""
    prompt = choice_prompts.read("draft_manifest")
    shots = [(s["tool"], json.dumps({field: s[field] for field in _FIELDS})) for s in prompt["shots"]]
    tool = f"{manifest.name}({', '.join(manifest.properties)}): {manifest.description}"[:800]
    written: Json = llm.fill(choice_prompts.turns(prompt["system"], *shots), tool, _SCHEMA, cancel=cancel)
    had = {example.text for example in manifest.examples}
    return written | {"examples": [text for text in dict.fromkeys(written["examples"]) if text not in had]}
