"""The words that go with a call's card. They come from the call, never from the model's prose."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from deskhand.assistant.conversation import prompt
from deskhand.assistant.core import Core
from deskhand.assistant.phrases import Phrases
from deskhand.assistant.results import text_of
from deskhand.calls import Call
from deskhand.engine.interface import Turn
from deskhand.events import Frontend
from deskhand.registry.manifest import Manifest, format_of
from deskhand.registry.registry import Snapshot
from deskhand.runtime import templates
from deskhand.sdk import Json, SkillError
from deskhand.sdk.terms import terms

_GENERIC_CHARS = 4000
_EXPLAINED_CHARS = 900


def receipt(core: Core, call: Call, context: Json, say: Phrases) -> str:
    if call.envelope is None or call.status != "ok":
        error = (call.envelope and call.envelope.error) or {}
        return say(call.status, skill=call.skill, reason=error.get("message", ""))
    data, skill = call.envelope.data, core.registry.snapshot.skills.get(call.skill)
    if skill and skill.manifest.reply:
        # If the template fails, the result itself is still good, and the generic wording shows it.
        with suppress(SkillError):
            return templates.reply(core.runner, skill, templates.values_of(skill, call, context)).strip()
    text = text_of(data) if data is not None else ""
    return text[:_GENERIC_CHARS] + ("…" if len(text) > _GENERIC_CHARS else "") or say(
        "finished", skill=call.skill
    )


def question(manifest: Manifest, problem: SkillError, say: Phrases) -> str:
    schema = manifest.properties.get(problem.field or "", {})
    hint = schema.get("description", "")
    if choices := schema.get("enum"):
        hint += f" ({', '.join(map(str, choices))})"
    key = next((key for key in (f"ask_{problem.field}", f"ask_{format_of(schema)}") if key in say), "ask")
    asked = say(key, field=(problem.field or "").replace("_", " "), hint=hint)
    return asked if problem.code == "missing_argument" else f"{problem.message} {asked}"


@lru_cache(maxsize=1)
def _everyday_terms(snapshot: Snapshot) -> frozenset[str]:
    """Terms that requests for many different skills share, and which therefore ask for nothing."""
    skills = snapshot.skills.values()
    counts = Counter(term for s in skills for term in {t for e in s.manifest.examples for t in terms(e.text)})
    return frozenset(term for term, count in counts.items() if count >= min(len(skills) / 4, 8))


def asks_more(snapshot: Snapshot, manifest: Manifest, words: str, shown: str, call: Call) -> bool:
    """Whether the request holds words that neither the skill, its arguments nor its card account for."""
    known = " ".join([manifest.name, manifest.description, shown, *map(str, call.arguments.values())]).lower()
    everyday = _everyday_terms(snapshot)
    left = [term for term in terms(words) if term not in everyday and term not in known]
    # Chinese terms are overlapping pairs, so one unknown word leaves at least two.
    return sum(1 if term.isascii() else 0.34 for term in left) >= 1


def explain(core: Core, words: str, shown: str, on_text: Callable[[str], None], front: Frontend) -> None:
    """A short answer from the result. It is only shown: no call can start from it."""
    result = core.secrets.mask(shown[: 2 * _EXPLAINED_CHARS])[:_EXPLAINED_CHARS]
    asked: Turn = {"role": "user", "content": f"Result:\n{result}\n\nQuestion: {words}"}
    core.models.writer.generate(
        [prompt("explain"), asked], max_tokens=48, on_text=on_text, cancel=front.cancel
    )
