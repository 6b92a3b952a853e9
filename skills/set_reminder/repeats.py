"""The part of a time phrase that says how it repeats."""

import re

from deskhand.sdk import SkillError

_EVERY = r"\b(?:every|each) "
_DAY_NAME = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
# What a pattern's groups hold stays in the phrase, since it also says when.
_PATTERNS = {
    "weekdays": rf"(?:{_EVERY}|\b)(?:week ?days?|work(?:ing )?days?)\b"
    rf"|(?:{_EVERY})?monday (?:to|through) friday|每?个?工作日|每?周一[到至]周?五",
    "hourly": rf"{_EVERY}hour\b|\bhourly\b|每个?小时",
    "daily": rf"{_EVERY}day\b|\beveryday\b|\bdaily\b|{_EVERY}(morning|afternoon|evening|night)"
    r"|每[天日]|天天",
    "weekly": rf"{_EVERY}week\b|\bweekly\b|{_EVERY}({_DAY_NAME})|\b({_DAY_NAME})s\b"
    r"|每个?((?:周|星期|礼拜)[一二三四五六日天])|每周",
    "monthly": rf"(?:\bof )?{_EVERY}month\b|\bmonthly\b|每个?月",
    "yearly": rf"{_EVERY}year\b|\byearly\b|\bannually\b|每年",
}


def split_repeat(phrase: str) -> tuple[str | None, str]:
    """How it repeats, and what is left to say when it first goes off."""
    repeat, phrase = None, re.sub("每([早晚])上?", r"每天\1上", phrase)
    for name, pattern in _PATTERNS.items():
        if found := re.search(pattern, phrase, re.IGNORECASE):
            kept = "".join(filter(None, found.groups()))
            repeat, phrase = name, phrase[: found.start()] + kept + phrase[found.end() :]
            break
    if re.search(rf"{_EVERY}|每", phrase, re.IGNORECASE):
        raise SkillError(
            "invalid_argument",
            "A reminder can repeat every hour, day, weekday, week, month or year.",
            "when",
            example="every Monday at 9am",
        )
    return repeat, phrase.strip()
