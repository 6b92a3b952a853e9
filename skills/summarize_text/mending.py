"""Checking a summary against its source, and mending what fails."""

from collections.abc import Sequence
from dataclasses import dataclass

from deskhand.sdk.language import language_of
from deskhand.sdk.prose.checks import Facts, copies_opening, repeats, stutters, unlisted
from deskhand.sdk.prose.keywords import is_english, keywords, overlap
from deskhand.sdk.prose.prompts import prompts_beside
from deskhand.sdk.prose.sentences import flat, length_of, sentences

from .choosing import Sentence, in_order, leans

_ENDINGS = tuple('.!?。！？"”)）')
_FRAMING = frozenset(keywords(prompts_beside(__file__)["framing"]))
_PARAGRAPH = 150
"""The most words that a small model writes to order."""


@dataclass(frozen=True)
class Length:
    words: int
    sentences: int | None = None
    bullets: bool = False
    asked: bool = True
    """Whether the user chose it, so that falling well short of it is a fault."""

    @property
    def slack(self) -> float:
        """How far a summary may run over. Cutting it loses the document's end."""
        return 1.15 if self.asked else 1.4

    @property
    def paragraphs(self) -> int:
        """One, or a beginning, a middle and an end."""
        return 1 if self.sentences or self.words <= _PARAGRAPH else max(3, -(-self.words // _PARAGRAPH))

    def fit(self, parts: list[str]) -> list[str]:
        """As many of the first parts as this length allows, and at least one."""
        if self.sentences:
            return parts[: self.sentences]
        total = 0
        for at, part in enumerate(parts):
            total += length_of(part)
            if at and total > self.slack * self.words:
                return parts[:at]
        return parts

    def is_met(self, parts: list[str]) -> bool:
        if self.sentences:
            return len(parts) >= self.sentences
        return sum(map(length_of, parts)) >= self.words * (0.6 if self.asked else 0.3)

    def join(self, parts: list[str]) -> str:
        if self.bullets:
            return "\n".join(f"- {part}" for part in parts)
        return "".join(part if part.endswith(("。", "！", "？")) else f"{part} " for part in parts).strip()


def mend(
    draft: str, material: str, facts: Facts, length: Length, told: Sequence[str] = ()
) -> tuple[list[str], set[str]]:
    """The sentences that pass, and the names of the checks that others failed.

    `material` is what the model read, and `facts` are those of the whole source. `told` are the sentences
    of earlier paragraphs.
    """
    parts = [flat(part) for part in sentences(unlisted(draft.replace("**", "")))]
    if len(parts) > 1 and parts[0].endswith(_ENDINGS) and not parts[-1].endswith(_ENDINGS):
        parts.pop()
    # Names change with the script, and wording with the language. Numbers can always be checked.
    same_script = language_of(draft) == language_of(material)
    same_wording = same_script and (is_english(material) or not is_english(draft))
    read = set(keywords(material))
    kept: list[str] = []
    failed, dropped = set(), False
    for part in (part for part in parts if not part.endswith((":", "："))):
        faults = {
            "numbers": facts.lacks_numbers(part) or facts.lacks_addresses(part),
            "names": same_script and (facts.lacks_names(part) or facts.misplaces_names(part, read)),
            "support": same_wording and overlap(part, facts.keywords, _FRAMING) < 0.4,
            "repetition": repeats(part, [*told, *kept]) or stutters(part),
        }
        failed |= {name for name, fault in faults.items() if fault}
        # In a summary, "It" is mostly the document.
        orphaned = dropped and leans(part) and not part.startswith("It ")
        if not (dropped := orphaned or any(faults.values())):
            kept.append(part)
    fitted = length.fit(kept)
    if len(fitted) < len(kept):
        failed.add("length")
    text = length.join(fitted)
    if length_of(material) > 2 * length_of(text) and copies_opening(text, material):
        return [], failed | {"copy"}
    return fitted, failed


def completed(parts: list[str], chosen: list[Sentence], length: Length) -> tuple[list[str], set[str]]:
    """With the text's own sentences where the summary misses its conclusion, or falls short."""
    failed = set()
    told = set(keywords(" ".join(parts)))
    point = next((sentence.text for sentence in chosen if sentence.stands_out), None)
    if parts and point and overlap(point, told) < 0.5:
        parts = [*length.fit([point, *parts])[1:], point]
        failed.add("omission")
    if not length.is_met(parts):
        fresh = [sentence for sentence in chosen if not repeats(sentence.text, parts)]
        room = len(length.fit([*parts, *(sentence.text for sentence in fresh)])) - len(parts)
        failed |= {"length"} if parts and room else set()
        parts = [*parts, *(sentence.text for sentence in in_order(fresh[:room]))]
    return parts, failed
