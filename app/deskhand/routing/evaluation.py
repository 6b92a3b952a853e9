"""Cases that say what a request should call, and the figures of a run over them."""

import json
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pydantic

from deskhand.sdk import Json, SkillError
from deskhand.store.corrections import Correction

_CONFUSIONS = 10


class Case(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str
    query: str
    expected: list[str]
    """The acceptable skills; empty if none should be called."""

    attachments: list[str] = []
    mentions: list[str] = []
    """What must appear somewhere in the arguments."""

    @pydantic.field_validator("expected", mode="before")
    @classmethod
    def _listed(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value or []


def read_cases(lines: Iterable[Json]) -> list[Case]:
    cases = []
    for number, line in enumerate(lines, 1):
        try:
            cases.append(Case.model_validate({"id": number} | line))
        except pydantic.ValidationError as error:
            fault = error.errors()[0]
            raise SkillError("invalid_case", f"Case {number}, {fault['loc'][0]}: {fault['msg']}.") from error
    return cases


def corrected_cases(corrections: Iterable[Correction]) -> list[Case]:
    return [
        Case(
            id=f"correction_{number}",
            query=correction.text,
            expected=[correction.skill] if correction.skill else [],
            attachments=[f"file{place}.{kind}" for place, kind in enumerate(correction.attached, 1)],
        )
        for number, correction in enumerate(corrections, 1)
    ]


def mentions_found(mentions: Iterable[str], arguments: Json) -> bool:
    written = json.dumps(list(arguments.values()), ensure_ascii=False).casefold()
    return all(json.dumps(mention, ensure_ascii=False)[1:-1].casefold() in written for mention in mentions)


@dataclass(frozen=True)
class Outcome:
    case: Case
    skill: str | None
    arguments: Json
    seconds: float
    succeeded: bool | None = None
    """None for a call that was not run."""

    @property
    def right(self) -> bool:
        return self.skill in self.case.expected if self.skill else not self.case.expected


def _share(results: Iterable[bool]) -> float | None:
    counted = list(results)
    return sum(counted) / len(counted) if counted else None


def summarize(outcomes: Sequence[Outcome]) -> Json:
    """A share is None where no case bears on it."""
    seconds = sorted(outcome.seconds for outcome in outcomes)
    wrong = [outcome for outcome in outcomes if not outcome.right]
    confusions = Counter((next(iter(outcome.case.expected), None), outcome.skill) for outcome in wrong)
    run = [outcome.succeeded for outcome in outcomes if outcome.succeeded is not None]
    return {
        "cases": len(outcomes),
        "selection_accuracy": _share(outcome.right for outcome in outcomes),
        "argument_accuracy": _share(
            mentions_found(o.case.mentions, o.arguments) for o in outcomes if o.right and o.case.mentions
        ),
        "executed": len(run),
        "execution_success": _share(run),
        "false_calls": _share(bool(outcome.skill) for outcome in outcomes if not outcome.case.expected),
        "median_seconds": statistics.median(seconds),
        "p95_seconds": seconds[int(0.95 * len(seconds))],
        "confusions": [
            {"expected": expected, "chosen": chosen, "count": count}
            for (expected, chosen), count in confusions.most_common(_CONFUSIONS)
        ],
        "wrong": [outcome.case.id for outcome in wrong],
    }
