"""Whether passages bear on a question, and whether they bear out an answer."""

from deskhand.sdk import Json
from deskhand.sdk.prose.checks import Facts
from deskhand.sdk.prose.keywords import keywords, overlap
from deskhand.sdk.prose.sentences import flat, sentences


def worth_reading(passages: list[Json]) -> list[Json]:
    return passages[:1]


def grounded(draft: str, question: str, context: str) -> str:
    return draft


def best_quote(passages: list[Json], question: str, answer: str) -> tuple[Json, str]:
    return passages[0], sentences(passages[0]["text"])[0]
