import math
import time
from dataclasses import dataclass, field

from deskhand.sdk import Context, Json, SkillError
from deskhand.sdk.language import language_of
from deskhand.sdk.prose.checks import Facts, unlisted
from deskhand.sdk.prose.headers import without_headers
from deskhand.sdk.prose.prompts import prompts_beside
from deskhand.sdk.prose.sentences import flat, grouped, length_of, packed, tokens_a_word, tokens_for

from .choosing import choose, in_order, key_points
from .mending import Length, completed, mend
from .speech import fluent
from .stretches import Stretch, stretches

_PROMPTS = prompts_beside(__file__)
_PASSAGE_WORDS = 450
_READ_PER_WRITTEN = 2.8
_SHORT_WORDS = 550
"""Choosing passages from a text this short would save little."""

_LONG_WORDS = 3000
_PART_WORDS = 1200
_PROMPT_TOKENS = 2000
"""Half the model's window, which a part in another script would pass at `_PART_WORDS`."""

_NOTE = Length(70, asked=False)
_KEY_POINTS = 5


@dataclass
class _Summary:
    paragraphs: list[list[str]] = field(default_factory=list)
    failed: set[str] = field(default_factory=set)
    quoted: int = 0
    """How many paragraphs kept nothing of the model's draft."""


def run(args: Json, ctx: Context) -> Json:
    pages = without_headers(fluent(args["text"]).split("\f"))
    source = "\n\n".join(pages).strip()
    if not (spoken := language_of(source)):
        raise SkillError("missing_argument", "There is no text to summarize.", "text")
    language = language_of(ctx.context.get("request") or "") or spoken
    say, size = _PROMPTS[language], length_of(source)
    room = max(1, min(_PART_WORDS, round(_PROMPT_TOKENS / tokens_a_word(source))))
    length = _length(args, size, language)
    wanted = max(_PASSAGE_WORDS, round(_READ_PER_WRITTEN * length.words))
    chosen = choose(pages, min(wanted, room * length.paragraphs))
    points = [
        {"page": sentence.page if len(pages) > 1 else None, "text": unlisted(sentence.text)}
        for sentence in key_points(chosen, min(_KEY_POINTS, size // 150))
    ]
    if points:
        lines = (f"- {p['text']}{say['page'].format(**p) if p['page'] else ''}\n" for p in points)
        ctx.show(f"**{say['key_points']}**\n\n{''.join(lines)}\n")

    facts = Facts(source)
    if size <= (room if args["thorough"] else min(room, max(_SHORT_WORDS, 3 * length.words))):
        mode, material = "whole", _unwrapped(source)
    elif args["thorough"]:
        mode, material = "thorough", _condensed(source, room, facts, say, ctx)
    else:
        mode, material = "passages", " ".join(sentence.text for sentence in in_order(chosen))

    summary = _written(stretches(material, chosen, length, source), facts, language, language == spoken, ctx)
    extent = say["pages"].format(count=len(pages)) if len(pages) > 1 else ""
    caveat = say["quoted" if summary.quoted == len(summary.paragraphs) else "partly_quoted"]
    return {
        "text": "\n\n".join(filter(None, map(length.join, summary.paragraphs))),
        "key_points": points,
        "mode": mode,
        "method": say[mode].format(count=len(chosen), pages=extent) + (caveat if summary.quoted else ""),
        "mended": sorted(summary.failed),
    }


def _written(plan: list[Stretch], facts: Facts, language: str, may_quote: bool, ctx: Context) -> _Summary:
    """Sentences of the text fill a paragraph up only if they are in its language, or nothing else is left."""
    summary = _Summary()
    for stretch in plan:
        if summary.paragraphs:
            ctx.show("\n\n")
        told = [part for parts in summary.paragraphs for part in parts]
        draft = _draft(stretch, language, ctx, stream=True)
        parts, failed = mend(draft, stretch.text, facts, stretch.length, told)
        summary.quoted += not parts
        if not parts or may_quote:
            parts, lacking = completed(parts, stretch.chosen, stretch.length)
            failed |= lacking
        summary.paragraphs.append(parts)
        summary.failed |= failed
    return summary


def _length(args: Json, size: int, language: str) -> Length:
    if count := args.get("bullets"):
        return Length(30 * count, count, bullets=True)
    if count := args.get("sentences"):
        return Length(15 + 28 * count, count)
    if count := args.get("words"):
        return Length(round(count / _PROMPTS[language]["units_a_word"]))
    if size >= _LONG_WORDS:
        return Length(180, asked=False)
    return Length(min(max(size // 12, 60), 120, max(size // 2, 15)), asked=False)


def _draft(stretch: Stretch, language: str, ctx: Context, stream: bool = False) -> str:
    """Told to summarize, small models copy the opening or lecture on the topic. So they are asked."""
    say, length = _PROMPTS[language], stretch.length
    form = "bullets" if length.bullets else {None: "words", 1: "sentence"}.get(length.sentences, "sentences")
    wanted = say[form].format(count=length.sentences or round(length.words * say["units_a_word"]))
    prompt = say["prompts"][stretch.place].format(text=stretch.text, length=wanted, subjects=stretch.subjects)
    room = tokens_for(round(length.words * length.slack), say["system"])
    enough = None if length.sentences else length.words
    return str(ctx.generate(prompt, system=say["system"], max_tokens=room, words=enough, stream=stream))


def _unwrapped(text: str) -> str:
    return "\n".join(flat(text[start:end]) for start, end in grouped(text, _PART_WORDS))


def _condensed(text: str, room: int, facts: Facts, say: Json, ctx: Context) -> str:
    """Have the model read every part, then its own notes, until they fit one prompt."""
    language = language_of(text) or "en"
    while (size := length_of(text)) > room:
        parts = [
            _unwrapped(text[slice(*span)]) for span in packed(text, list(grouped(text, room // 4)), room)
        ]
        notes, started = [], time.monotonic()
        for done, part in enumerate(parts):
            minutes = math.ceil((time.monotonic() - started) / max(done, 1) * (len(parts) - done + 1) / 60)
            estimate = say["estimate"].format(minutes=minutes) if done else ""
            ctx.progress(done, len(parts), say["reading"].format(part=done + 1, parts=len(parts)) + estimate)
            stretch = Stretch(part, choose([part], _NOTE.words), _NOTE)
            kept = mend(_draft(stretch, language, ctx), part, facts, _NOTE)[0]
            notes.append(_NOTE.join(completed(kept, stretch.chosen, _NOTE)[0]))
        text = "\n\n".join(notes)
        if length_of(text) >= size:
            raise SkillError("too_large", "This text is not prose, and cannot be read part by part.", "text")
    return text
