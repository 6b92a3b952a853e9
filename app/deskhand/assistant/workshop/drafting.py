"""A first draft of the lines of a manifest that routing reads."""

import threading
from collections import Counter

from deskhand.assistant.core import Core
from deskhand.engine.interface import LanguageModel, Turn
from deskhand.registry.manifest import Manifest
from deskhand.registry.preview import Preview
from deskhand.routing import prompts
from deskhand.routing.query import Query
from deskhand.routing.selector import Selector
from deskhand.sdk import Json

_LONGEST_DESCRIPTION = 600
_RIVALS = 2


def draft(core: Core, manifest: Manifest, cancel: threading.Event) -> Json:
    """`use_when`, `not_when`, and `examples` that the manifest does not have yet."""
    llm, had = core.models.llm, [example.text for example in manifest.examples]
    examples = [
        text for text in dict.fromkeys(_lines(llm, manifest, "examples", 90, cancel)) if text not in had
    ]
    return {
        "use_when": " ".join(_lines(llm, manifest, "use_when", 40, cancel)),
        "not_when": _rivals_work(core, manifest, [*examples, *had][:20]),
        "examples": examples,
    }


def _lines(
    llm: LanguageModel, manifest: Manifest, field: str, tokens: int, cancel: threading.Event
) -> list[str]:
    prompt = prompts.read("draft_manifest")
    shots = [(f"Tool: {shot['tool']}", shot[field]) for shot in prompt["shots"]]
    asked: Turn = {"role": "user", "content": f"Tool: {manifest.description[:_LONGEST_DESCRIPTION]}"}
    turns = [*prompts.turns(prompt["system"][field], *shots), asked]
    written = llm.generate(turns, max_tokens=tokens, cancel=cancel)
    found = [line.strip() for line in written.text.splitlines() if line.strip()]
    return found[:-1] if not written.finished and len(found) > 1 else found


def _rivals_work(core: Core, manifest: Manifest, requests: list[str]) -> str:
    """What the nearest skills do. Asked what a skill does not do, a small model names its very job."""
    selector = Selector(Preview(core.registry, without=manifest.name), core.models, core.database)
    nearest = Counter(rival.name for text in requests for rival in selector.rank(Query(text))[:_RIVALS])
    return " ".join(core.registry.get(name).manifest.description for name, _ in nearest.most_common(_RIVALS))
