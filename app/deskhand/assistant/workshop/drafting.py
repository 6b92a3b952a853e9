"""The lines of a manifest that routing reads, as the local model would write them."""

import threading

from deskhand.engine.interface import LanguageModel, Turn
from deskhand.registry.manifest import Manifest
from deskhand.routing import choice_prompts
from deskhand.sdk import Json

_LONGEST_DESCRIPTION = 600


def draft(llm: LanguageModel, manifest: Manifest, cancel: threading.Event) -> Json:
    """`use_when`, `not_when`, and `examples` that the manifest does not have yet."""
    prompt = choice_prompts.read("draft_manifest")

    def lines(field: str, max_tokens: int) -> list[str]:
        shots = [(f"Tool: {shot['tool']}", shot[field]) for shot in prompt["shots"]]
        asked: Turn = {"role": "user", "content": f"Tool: {manifest.description[:_LONGEST_DESCRIPTION]}"}
        turns = [*choice_prompts.turns(prompt["system"][field], *shots), asked]
        written = llm.generate(turns, max_tokens=max_tokens, cancel=cancel)
        found = [line.strip() for line in written.text.splitlines() if line.strip()]
        return found[:-1] if not written.finished and len(found) > 1 else found

    had = {example.text for example in manifest.examples}
    return {
        "use_when": " ".join(lines("use_when", 40)),
        "not_when": " ".join(lines("not_when", 40)),
        "examples": [text for text in dict.fromkeys(lines("examples", 90)) if text not in had],
    }
