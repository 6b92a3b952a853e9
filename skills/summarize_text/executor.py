import math
import time

from deskhand.sdk import Context, Json, SkillError
from deskhand.sdk.language import language_of
from deskhand.sdk.prose.checks import Facts, repeats
from deskhand.sdk.prose.headers import without_headers
from deskhand.sdk.prose.prompts import prompts_beside
from deskhand.sdk.prose.sentences import flat, grouped, length_of, packed, tokens_for

from .choosing import Sentence, choose, in_order
from .mending import Length, mend

_PROMPTS = prompts_beside(__file__)
_PASSAGE_WORDS = 600
_PART_WORDS = 800
_NOTE_WORDS = 70
_KEY_POINTS = 5


def run(args: Json, ctx: Context) -> Json:
    pages = without_headers(args["text"].split("\f"))
    source = "\n\n".join(pages).strip()
    if not (spoken := language_of(source)):
        raise SkillError("missing_argument", "There is no text to summarize.", "text")
    language = language_of(ctx.context.get("request") or "") or spoken
    say, size = _PROMPTS[language], length_of(source)
    length, wanted = _length(args, size, language)
    chosen = choose(pages, min(max(_PASSAGE_WORDS, 2 * length.words), 1200))
    points = [
        {"page": sentence.page if len(pages) > 1 else None, "text": sentence.text}
        for sentence in in_order(chosen[: min(_KEY_POINTS, size // 150)])
    ]
    if points:
        lines = (f"- {p['text']}{say['page'].format(**p) if p['page'] else ''}\n" for p in points)
        ctx.show(f"**{say['key_points']}**\n\n{''.join(lines)}\n")

    facts = Facts(source)
    if size <= _PART_WORDS:
        mode, material = "whole", _unwrapped(source)
    elif args["thorough"]:
        mode, material = "thorough", _condensed(source, facts, say, ctx)
    else:
        mode, material = "passages", "\n".join(sentence.text for sentence in in_order(chosen))
    prompt = say["prompt"].format(text=material, length=wanted)
    draft = ctx.generate(
        prompt, system=say["system"], max_tokens=tokens_for(length.words, language), stream=True
    )
    parts, failed = mend(draft, source, facts, length)

    extent = say["pages"].format(count=len(pages)) if len(pages) > 1 else ""
    method = say[mode].format(count=len(chosen), pages=extent) + ("" if parts else say["quoted"])
    if not parts or (language == spoken and failed and length_of(" ".join(parts)) < length.words / 3):
        parts = _filled(parts, chosen, length)
    return {
        "text": length.join(parts),
        "key_points": points,
        "mode": mode,
        "method": method,
        "mended": sorted(failed),
    }


def _length(args: Json, size: int, language: str) -> tuple[Length, str]:
    """The wanted length, and the prompt's words for it. Chinese lengths are in characters."""
    say = _PROMPTS[language]
    if count := args.get("bullets"):
        return Length(25 * count, count, bullets=True), say["bullets"].format(count=count)
    if count := args.get("sentences"):
        return Length(15 + 28 * count, count), say["sentences" if count > 1 else "sentence"].format(
            count=count
        )
    per_word = 1.5 if language == "zh" else 1
    usual = min(max(size // 12, 50), 150, max(size // 2, 15))
    words = round(args["words"] / per_word) if args.get("words") else usual
    return Length(words), say["words"].format(count=round(words * per_word))


def _unwrapped(text: str) -> str:
    return "\n".join(flat(text[start:end]) for start, end in grouped(text, _PART_WORDS))


def _filled(parts: list[str], chosen: list[Sentence], length: Length) -> list[str]:
    """Make up for dropped sentences with the text's own."""
    fresh = [sentence for sentence in chosen if not repeats(sentence.text, parts)]
    room = len(length.fit([*parts, *(sentence.text for sentence in fresh)])) - len(parts)
    return [*parts, *(sentence.text for sentence in in_order(fresh[:room]))]


def _condensed(text: str, facts: Facts, say: Json, ctx: Context) -> str:
    """Have the model read every part, then its own notes, until they fit one prompt."""
    language, length = language_of(text) or "en", Length(_NOTE_WORDS)
    own = _PROMPTS[language]
    while length_of(text) > _PART_WORDS:
        parts = [
            text[start:end] for start, end in packed(text, list(grouped(text, _PART_WORDS // 4)), _PART_WORDS)
        ]
        notes, started = [], time.monotonic()
        for done, part in enumerate(parts):
            minutes = math.ceil((time.monotonic() - started) / max(done, 1) * (len(parts) - done + 1) / 60)
            estimate = say["estimate"].format(minutes=minutes) if done else ""
            ctx.progress(done, len(parts), say["reading"].format(part=done + 1, parts=len(parts)) + estimate)
            prompt = own["part"].format(text=_unwrapped(part), words=_NOTE_WORDS)
            draft = ctx.generate(prompt, system=own["system"], max_tokens=tokens_for(_NOTE_WORDS, language))
            kept = mend(draft, part, facts, length)[0]
            notes.append(length.join(kept or _filled([], choose([part], _NOTE_WORDS), length)))
        text = "\n\n".join(notes)
    return text
