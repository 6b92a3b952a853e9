"""Having the model translate or reword a text of any length, part by part, with its facts intact."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from deskhand.sdk import Context, SkillError
from deskhand.sdk.prose.sentences import flat, grouped, length_of, sentences

MAX_WORDS = 100_000
_PART_WORDS = 120
_TOKENS_A_WORD = 5
"""Enough for a draft in a script that the tokenizer spells byte by byte."""

_PREAMBLE = re.compile(r"\A[^\n]{0,120}[:：]\s*\n")
_MARK = re.compile(r"(?:[-*•>#]+|\d{1,2}[.)])\s+|")


@dataclass
class Recasting:
    ctx: Context
    prompts: dict[str, str]
    """`system`, `prompt` and `retry`. The last two take `{text}`, and `retry` takes `{facts}`."""

    faults: Callable[[str, str], set[str]]
    """The facts that differ between a part and its draft."""

    fields: dict[str, str]
    doubts: Callable[[str, str], set[str]] = lambda part, draft: set()
    """Differences that earn a second try, but do not rule a draft out."""

    shortest: int = 0
    """In a text of several parts, those of fewer words are copied."""

    kept: list[str] = field(default_factory=list)
    """The sentences that no draft got right, which stay as they were."""

    def apply(self, text: str) -> str:
        """Paragraph breaks, list marks and lines without words are copied."""
        text = text.replace("\f", "\n\n").strip()
        if not text:
            raise SkillError("missing_argument", "There is no text to work on.", "text")
        if length_of(text) > MAX_WORDS:
            raise SkillError("too_large", f"The text is too long: the limit is {MAX_WORDS:,} words.", "text")
        spans, written, position = list(grouped(text, _PART_WORDS)), [], 0
        for done, (start, end) in enumerate(spans):
            self.ctx.progress(done, len(spans))
            start = mark.end() if (mark := _MARK.match(text, start, end)) else start
            if len(spans) > 1 and length_of(text[start:end]) < self.shortest:
                continue
            if gap := text[position:start]:
                self.ctx.show(gap)
            written += [gap, self._part(flat(text[start:end]), stream=True)]
            position = end
        return "".join([*written, text[position:]])

    def _part(self, part: str, stream: bool = False) -> str:
        if not any(map(str.isalpha, part)):
            return part
        wrong: set[str] = set()
        passed = []
        for prompt in ("prompt", "retry"):
            asked = self.prompts[prompt].format(text=part, facts=", ".join(sorted(wrong)), **self.fields)
            room = _TOKENS_A_WORD * (length_of(part) + 15)
            draft = _bare(
                self.ctx.generate(asked, system=self.prompts["system"], max_tokens=room, stream=stream), part
            )
            faults, stream = self.faults(part, draft), False
            if not faults and length_of(part) / 5 <= length_of(draft) <= 2.5 * length_of(part) + 25 and draft:
                passed.append(draft)
                if not (faults := self.doubts(part, draft)):
                    break
            wrong = {fault for fault in faults if fault in part}
        if passed:
            return min(passed, key=lambda draft: len(self.doubts(part, draft)))
        if len(smaller := sentences(part)) > 1:
            return " ".join(map(self._part, smaller))
        self.kept.append(part)
        return part


def _bare(draft: str, part: str) -> str:
    """Without the introduction, the afterword and the quotation marks that models add."""
    draft = _PREAMBLE.sub("", draft.strip()).strip()
    blocks = draft.split("\n\n")
    draft = blocks[0] if length_of(blocks[0]) >= 0.6 * length_of(part) else draft
    quoted = re.fullmatch(r"(?:[^\"“”]{0,200}(?:is|[:：])\s*)?[\"“]([^\"“”]+)[\"”]\.?", draft)
    return quoted[1] if quoted and not re.search('["“]', part) else draft
