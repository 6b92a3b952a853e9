"""A calculation in words, as a small model copies it from a request, rewritten in symbols."""

import re

from deskhand.sdk.numbers import to_digits
from deskhand.sdk.terms import fold

from .arithmetic import FUNCTIONS

_N = r"(?:\d*\.?\d+|\([^()]*\))"
_SIGNED = rf"(?:-?{_N})"
_LIST = rf"{_SIGNED}(?:(?:,? and |, ?|[和与、]){_SIGNED})+"
_PARTS = {"half": 2, "halve": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7}
_PARTS |= {"eighth": 8, "ninth": 9, "tenth": 10}
_POWERS = "|".join(["second", *list(_PARTS)[2:]])
_SIGNS = str.maketrans(
    {"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "⁄": "/", "[": "(", "]": ")", "’": "'"}
)

_ASKING = (
    r"\b(?:what(?:'s|s| is| are)|how (?:much|many) is|(?:can|could) you|tell me|"
    r"please|calculate|compute|evaluate|"
    r"solve|work out|find|(?:the )?(?:answer|result|value) (?:of|to)|equals?(?: to)?)\b|"
    r"请问?|帮我|帮忙|计算|算[一算]?下?|求(?!和|余)|一下|一共|总共|结果|[等得][于出]?|(?:是|为)?(?:多少钱?|几)$|[呢啊呀吗]"
)
_THINGS = (
    r"\b(?:the|dollars?|bucks|euros?|pounds?|yuan|usd|people|persons|friends|ways|bill|price)\b|"
    "[$€£¥]|块钱?|元|个?人"
)

# In order: a rule may rely on those before it.
_RULES = [
    (r"(\d*\.?\d+) ?k\b", r"(\1 * 1000)"),
    (rf"({_N}) dozen", r"(\1 * 12)"),
    (r"\bmath\.", ""),
    (r"^(?:round )?(.+?),? (?:rounded )?to (\d+) (?:decimal places?|decimals?|places|dp)$", r"round(\1, \2)"),
    (r"^(.+?),?保留(\d+)位小数$", r"round(\1, \2)"),
    (r"^(\d+) choose (\d+)$", r"comb(\1, \2)"),
    (rf"^split (?:an? )?({_N}) ({_N})$", r"\1 / \2"),
    # What is split, or done next, is all that came before.
    (r"^(.*[^,]),? split\b", r"(\1) split"),
    (r"^(.+ (?:tip|tax|vat|off|discount)),? (?=divided|times)", r"(\1) "),
    (r"^(.*[^,]),?(?:再|然后)(?=[乘除])", r"(\1)"),
    (r"(divided by |除以)(\d+/\d+)", r"\1(\2)"),
    (rf"^([\d.]+折)的?({_N})$", r"\2打\1"),
    (r"([1-9])成", r"\g<1>0%"),
    (r"\b(?:negative)\s*|负的?", "-"),
    (r" ?\b(?:per ?cent|percentage)\b", "%"),
    (rf"(?<![\d.])100分之(-?{_N})", r"\1%"),
    (rf"({_N})分之({_N})", r"(\2/\1)"),
    (r"(\d+) and (?:a )?\((\d+/\d+)\)|(\d+)(?: and)? (\d+/\d+)", r"(\1\3 + \2\4)"),
    (rf"^what ?% of ({_N}) is ({_N})$", r"\2 / \1 * 100"),
    (rf"^({_N}) (?:is what|as an?) ?% of ({_N})$", r"\1 / \2 * 100"),
    (rf"^({_N}) out of ({_N}) (?:as an?|in) ?%$", r"\1 / \2 * 100"),
    (rf"^({_N})[是占]({_N})的(?:100分之|100分比)是?$", r"\1 / \2 * 100"),
    (rf"^% (?:change|increase|growth) from ({_N}) to ({_N})$", r"(\2 - \1) / \1 * 100"),
    (rf"^% (?:decrease|drop) from ({_N}) to ({_N})$", r"(\1 - \2) / \1 * 100"),
    (rf"^(?:an? )?({_N}%) (?:off(?: of)?|less than) (?:an? )?(.+)", r"(\2) - \1"),
    (rf"^({_N}%) more than (.+)", r"(\2) + \1"),
    (r"(?:\ban? )?(\S+%) (?:tip|tax|vat|interest) (?:on|of|for)(?: an?\b)?", r"\1 *"),
    (rf"(?:with|plus) (?:an? )?({_N}%) (?:tip|tax|vat)", r"+ \1"),
    (rf"(?:with|less) (?:an? )?({_N}%) (?:off|discount)", r"- \1"),
    (r"打?([1-9])\.?([1-9])折", r" * 0.\1\2"),
    (r"打?([1-9])折", r" * 0.\1"),
    (rf"\b(?:average|mean) (?:of )?({_LIST})|({_LIST})的平均[数值]?", r"mean(\1\2)"),
    (rf"\b(?:sum of|total of|sum|add up|add) ({_LIST})|({_LIST})(?:的总?和|之和|相加|加起来)", r"sum(\1\2)"),
    (rf"\b(?:product of|multiply) ({_LIST})|({_LIST})(?:的乘?积|相乘)", r"product(\1\2)"),
    (rf"\bdifference (?:between|of) ({_SIGNED}) and ({_SIGNED})", r"abs(\1 - \2)"),
    (r"^(?:add) (.+?) to (.+)", r"(\2) + \1"),
    (r"^(?:subtract|take) (.+?) (?:away )?from (.+)", r"(\2) - (\1)"),
    (r"^increase (.+?) by (.+)", r"(\1) + \2"),
    (r"^(?:decrease|reduce) (.+?) by (.+)", r"(\1) - (\2)"),
    (r"^multiply (.+?) (?:by|with|times) (.+)", r"(\1) * (\2)"),
    (r"^(?:divide|split) (?:an? )?(.+?) (?:by|between|among|into) (.+?)( [-+] [\d.]+%)?$", r"(\1) / (\2)\3"),
    (
        rf"(?:\b(?:square ?root|sqrt)(?: of)? |根号下?|√ ?)({_SIGNED})|({_N})(?:的平方根|开平?方|开根号)",
        r"sqrt(\1\2)",
    ),
    (rf"\bcubed? root(?: of)? ({_SIGNED})|({_SIGNED})(?:的立方根|开立方)", r"cbrt(\1\2)"),
    (rf"\blog(?:arithm)? base ({_N}) of ({_N})", r"log(\2, \1)"),
    (r"\bnatural log(?:arithm)?\b", "ln"),
    (r"\b(sin|cos)(?:ine|e)\b|\b(tan)gent\b", r"\1\2"),
    (rf"({_N}) ?(?:degrees?|deg\b|°|度)", r"(\1*pi/180)"),
    (rf"\b({'|'.join(FUNCTIONS)})(?: of)? (-?\d*\.?\d+|pi)", r"\1(\2)"),
    (rf"\b({'|'.join(FUNCTIONS)})(?: of)? \(", r"\1("),
    (rf"\bsquare of ({_N})", r"\1^2"),
    (r" ?\bsquared\b|的?平方", "^2"),
    (r" ?\bcubed\b|的?立方", "^3"),
    (r" (?:raised )?to (\d+)(?:st|nd|rd|th)(?: power)?", r"^\1"),
    (r" ?\b(?:(?:raised )?to power(?: of)?|raised to) | ?\*\* ?", "^"),
    (rf"的({_SIGNED})次[方幂]", r"^\1"),
    (r" factorial\b|的阶乘", "!"),
    (r"\b(?:double|twice)\b", "2 *"),
    (r"\btriple\b", "3 *"),
    (r"的1半", " / 2"),
    (rf"的({_N})倍", r" * \1"),
    (r"\b(?:plus|added to|increased by)\b|再?(?:加上?|增加|上?涨了?)", " + "),
    (r"\b(?:minus|less|take away|subtract|decreased by|reduced by)\b|再?(?:减[去少]?|降低?了?)", " - "),
    (r"\b(?:divided (?:by|between|among)|over|out of|split(?: between| among| by)?)\b|再?除以?", " / "),
    (r"\b(?:times|multiplied by|of)\b|(?<=[\d) ])x(?=[\d( ])|再?乘[以上]?|的(?=[\d(])", " * "),
    (r"\b(?:modulo|mod)\b|%(?= ?[\d(])", " mod "),
    (r"(?<=[\d)]) ?(?=\(|π|(?:pi|sqrt)\b)(?<!log10)(?<!log2)|(?<=\))(?=\d)", " * "),
    ("π", "pi"),
    (r",? and |[和与、]", ", "),
    (r"(?<![\w.)!])\((\d*\.?\d+%?)\)(?![\w.])", r"\1"),
]


def _fraction(found: re.Match[str]) -> str:
    return f"({found[1] or 1}/{_PARTS[found[2]]})" + (" of " if found[3] else "")


def _ungrouped(number: re.Match[str]) -> str:
    return re.sub(r"\D", "", number[0])


def _without_grouping(text: str) -> str:
    """1,234 is one number and 3,5 a decimal, except where commas plainly separate the items of a list."""
    is_list = re.search(r"\b(?:min|max|sum|mean|average|avg|median|gcd|lcm|round|pow|log)\b|平均", text)
    if is_list and not re.search(", | and |[和与、]", text):
        if not re.search(r"\d \d", text):
            return text
        text = re.sub(r"(?<=\d) (?=\d)", ", ", text)
    text = re.sub(r"(?<![\d.,])\d{1,3}(?:(?:\.\d{3})+(?=,\d)|(?: \d{3})+(?![\d/]))", _ungrouped, text)
    text = re.sub(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?![\d])", _ungrouped, text)
    return re.sub(r"(?<![\d.,])(\d+),(\d+)(?![\d.]|,\d)", r"\1.\2", text)


def symbols(expression: str) -> str:
    # Before NFKC, which would make 2³ into 23 and 1½ into 11/2.
    text = re.sub("[⁰¹²³⁴-⁹⁻]+", r"^\g<0>", expression)
    text = re.sub("(?<=\\d)(?=[¼-¾⅐-⅞])", " ", text)
    text = fold(text).translate(_SIGNS).strip(" ?=。").removesuffix(".")
    text = to_digits(_without_grouping(re.sub(_ASKING, " ", text)), decimal_point=True)
    text = " ".join(re.sub(_THINGS, " ", text).split()).strip(" ,:?=是")
    text = re.sub(r"(?<=[\u3400-\u9fff]) | (?=[\u3400-\u9fff])", "", text)
    text = re.sub(rf"\bto ({_POWERS})(?: power)?\b", lambda power: f"to {_PARTS.get(power[1], 2)}th", text)
    text = re.sub(rf"\b(?:(?:an?|(\d+))[ -])?({'|'.join(_PARTS)})s?\b( (?=\d))?", _fraction, text)
    for pattern, replacement in _RULES:
        text = " ".join(re.sub(pattern, replacement, text).split())
    return text
