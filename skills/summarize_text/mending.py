"""Checking a summary against its source, and mending what fails."""

from dataclasses import dataclass

from deskhand.sdk.language import language_of
from deskhand.sdk.prose.checks import Facts, copies_opening, repeats, unlisted
from deskhand.sdk.prose.keywords import overlap
from deskhand.sdk.prose.sentences import flat, length_of, sentences

_ENDINGS = tuple('.!?。！？"”)）')


@dataclass(frozen=True)
class Length:
    words: int
    sentences: int | None = None
    bullets: bool = False

    def fit(self, parts: list[str]) -> list[str]:
        """As many of the first parts as this length allows, and at least one."""
        if self.sentences:
            return parts[: self.sentences]
        total = 0
        for at, part in enumerate(parts):
            total += length_of(part)
            if at and total > 1.2 * self.words:
                return parts[:at]
        return parts

    def join(self, parts: list[str]) -> str:
        if self.bullets:
            return "\n".join(f"- {part}" for part in parts)
        return "".join(part if part.endswith(("。", "！", "？")) else f"{part} " for part in parts).strip()


def mend(draft: str, source: str, facts: Facts, length: Length) -> tuple[list[str], set[str]]:
    """The sentences that pass, and the names of the checks that others failed."""
    parts = [flat(part) for part in sentences(unlisted(draft.replace("**", "")))]
    failed = set()
    if len(parts) > 1 and parts[0].endswith(_ENDINGS) and not parts[-1].endswith(_ENDINGS):
        parts.pop()
    # Names and wording change in translation, so across languages only numbers can be checked.
    comparable = language_of(draft) == language_of(source)
    kept: list[str] = []
    for part in (part for part in parts if not part.endswith((":", "："))):
        faults = {
            "numbers": facts.lacks_numbers(part) or facts.lacks_addresses(part),
            "names": comparable and facts.lacks_names(part),
            "support": comparable and overlap(part, facts.keywords) < 0.4,
            "repetition": repeats(part, kept),
        }
        failed |= {name for name, fault in faults.items() if fault}
        if not any(faults.values()):
            kept.append(part)
    fitted = length.fit(kept)
    if len(fitted) < len(kept):
        failed.add("length")
    text = length.join(fitted)
    if length_of(source) > 3 * length_of(text) and copies_opening(text, source):
        return [], failed | {"copy"}
    return fitted, failed
