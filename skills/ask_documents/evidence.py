"""Whether the documents bear out the model's answer, and which sentence does."""

import math
import re

from deskhand.sdk import Json
from deskhand.sdk.language import language_of
from deskhand.sdk.prose.checks import Facts
from deskhand.sdk.prose.keywords import keywords, overlap
from deskhand.sdk.prose.sentences import flat, length_of, sentences

_REPLY_WORDS = 55
_LEAST_QUOTED = 20
_PHRASE_WORDS = 12
_PREAMBLE = re.compile(r"^(?:Answer:|答案?：|(?:According to|Based on) the [a-z ]{4,20},|根据[原上]文，)\s*")
_ABSTENTION = re.compile(
    r"not (?:\w+ly )?(?:mention|provide|specif|state|say)|no (?:mention|information)"
    r"|(?:没有|未)(?:提到|提及|说明)"
)


def abstains(draft: str, context: str) -> bool:
    """Whether the model says that the text does not tell."""
    return any(phrase not in context for phrase in _ABSTENTION.findall(draft))


def grounded(draft: str, question: str, context: str) -> str:
    """The draft's first sentence; nothing if it holds a number, a name or mostly words from elsewhere.

    Across languages only its numbers can be checked.
    """
    answer = flat(next(iter(sentences(_PREAMBLE.sub("", draft.strip()))), ""))
    if length_of(answer) > _PHRASE_WORDS and answer[-1].isalnum():  # It ran out of room.
        return ""
    facts = Facts(f"{context}\n\n{question}")
    news = set(keywords(answer)) - set(keywords(question))
    if facts.lacks_numbers(answer):
        return ""
    if language_of(context) != language_of(question) == language_of(answer):
        return answer
    if facts.lacks_names(answer) or len(news & facts.keywords) < len(news) / 2:
        return ""
    return answer if news else ""


def best_quote(excerpts: list[Json], question: str, answer: str) -> tuple[Json, str]:
    """The sentence that best supports the answer. It is a slice of its page, never the model's words."""
    asked = set(keywords(question))
    news = set(keywords(answer)) - asked

    def support(rank: int, sentence: str) -> float:
        own = set(keywords(sentence))
        return len(own & news) / (len(news) or 1) + 0.1 * overlap(question, own) - 0.2 * math.sqrt(rank)

    options = [
        (rank, sentence) for rank, excerpt in enumerate(excerpts) for sentence in sentences(excerpt["text"])
    ]
    rank, sentence = max(options, key=lambda option: support(*option))
    # With no answer to go by, a label may match the question while the next line holds the fact.
    return excerpts[rank], sentence if news and len(keywords(sentence)) > 2 else excerpts[rank]["text"]


def is_stitched(answer: str, quote: str, context: str) -> bool:
    """Whether the answer joins its quote with words of other sentences, to say what none of them does."""
    return bool(set(keywords(answer)).intersection(keywords(context)) - set(keywords(quote)))


def reply(answer: str, quote: str, question: str) -> str:
    """The answer and the part of its quote that matters; the quote alone if the answer only repeats it."""
    words, room = quote.split(" "), max(_REPLY_WORDS - len(answer.split()), _LEAST_QUOTED)
    if len(words) > room and answer:
        asked, told = set(keywords(question)), set(keywords(answer))
        marks = [sum(1 if k in asked else 3 * (k in told) for k in keywords(word)) for word in words]
        start = max(range(len(words) - room + 1), key=lambda at: sum(marks[at : at + room]))
        end = start + room
        quote = "…" * (start > 0) + " ".join(words[start:end]) + "…" * (end < len(words))
    repeated = len(answer) > 0.6 * len(quote) and overlap(answer, set(keywords(quote))) > 0.9
    return f"{answer}\n\n“{quote}”" if answer and not repeated else f"“{quote}”"
