import calendar
import re
from functools import partial

from deskhand.sdk import Context, Json, SkillError
from deskhand.sdk.language import language_of
from deskhand.sdk.prose.checks import Facts
from deskhand.sdk.prose.keywords import is_english
from deskhand.sdk.prose.prompts import prompts_beside
from deskhand.sdk.prose.recasting import Recasting
from deskhand.sdk.terms import terms

_SMALL = {str(number) for number in range(13)}
_DIGITS = re.compile(r"\d+")
_FULL_NAME = re.compile(r"(?<=[a-z,] )(?:[A-Z][a-z]+ )+[A-Z][a-z]+")


def run(args: Json, ctx: Context) -> Json:
    to = args.get("to") or _usual_target(args["text"], ctx)
    faults = partial(_faults, english=to.casefold() in ("english", "en", "英文", "英语"))
    recasting = Recasting(ctx, prompts_beside(__file__), faults, {"to": to}, _lost_names)
    return {"text": recasting.apply(args["text"]), "to": to, "kept": recasting.kept}


def _usual_target(text: str, ctx: Context) -> str:
    """The user's own language, unless the text is in it already."""
    if language_of(text) == "zh":
        return "English"
    if ctx.context.get("language") == "zh":
        return "Chinese"
    if is_english(text):
        raise SkillError("missing_argument", "Into which language?", "to", example="French")
    return "English"


def _faults(part: str, draft: str, english: bool) -> set[str]:
    source, result = Facts(part), Facts(draft)
    lost, added = result.lacks_numbers(part), source.lacks_numbers(draft)
    # 3 pm is 15 h elsewhere.
    for number in list(lost):
        if same := {other for other in added if _equivalent(number, other)}:
            lost, added = lost - {number}, added - same
    # A small number may become a word or a month's name, and the reverse; but not another number.
    replaced = lost and (added or len(_DIGITS.findall(draft)) >= len(_DIGITS.findall(part)))
    excused = set() if replaced else _SMALL
    # English number words were counted above, so there only "a", "noon" and the months can hide one.
    months = {str(at) for at, name in enumerate(calendar.month_abbr) if name and name in draft}
    changed = (lost - (excused & {"1", "12", *months} if english else excused)) | (added - excused)
    copied = {"untranslated"} if len(terms(part)) > 3 and terms(part) == terms(draft) else set()
    return changed | result.lacks_addresses(part) | source.lacks_addresses(draft) | copied


def _equivalent(one: str, other: str) -> bool:
    return max(float(one), float(other)) <= 24 and abs(float(one) - float(other)) == 12


def _lost_names(part: str, draft: str) -> set[str]:
    """Places and institutions have their own names in each language, so a loss only earns a second try."""
    latin = sum(map(str.isascii, draft)) > len(draft) / 2
    return {name for name in _FULL_NAME.findall(part) if latin and name not in draft}
