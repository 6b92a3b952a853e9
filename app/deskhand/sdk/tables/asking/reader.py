"""What every step of reading a question shares, and the ways in which it asks back."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from deskhand.sdk.errors import SkillError
from deskhand.sdk.tables.asking.fields import SYNONYMS, Field, Fields
from deskhand.sdk.tables.asking.marks import Mark
from deskhand.sdk.tables.asking.words import WORDING, Labels, holds, phrases, stems

_FLOWS = {kind: [stems(word) for word in phrases(words)] for kind, words in WORDING["flows"].items()}


@dataclass
class Reader:
    fields: Fields
    question: str
    now: datetime
    say: Labels
    meanings: list[list[Mark]] = field(default_factory=list)
    """What the user has answered, for the first doubt that comes up."""

    agrees: bool | None = None
    """Their yes or no to the model's guess."""

    notes: list[str] = field(default_factory=list)

    def refusal(self, key: str, *values: object) -> SkillError:
        key = key if self.fields.position.has("true") else "no_data"
        return SkillError(
            "not_understood", self.say(key, *values, self.say.listed(self.fields.names)), "question"
        )

    def doubt(self, key: str, choices: Iterable[object], *values: object) -> SkillError:
        """The host puts it to the user, and calls again with their answer as `meaning`."""
        if not self.fields.position.has("true"):
            return self.refusal(key)
        names = [str(choice) for choice in choices][:20]
        return SkillError(
            "missing_argument", self.say(key, *values, self.say.listed(names)), "meaning", names, names[0]
        )

    def one_of(self, options: list[Field], mark: Mark | None = None) -> Field:
        if not options:
            raise self.refusal("no_numbers")
        answered = [
            column for marks in self.meanings for said in marks for column in said.fields if column in options
        ]
        if len(options) == 1 or len(answered) == 1:
            return (answered or options)[0]
        names = [column.name for column in options]
        raise self.doubt("either", names, mark.text) if mark else self.doubt("measure", names)

    def date(self, named: list[Field]) -> Field:
        """The column of dates that the question names, or else the first."""
        said = set(stems(self.question))
        return max(
            named or self.fields.dates, key=lambda column: len(said.intersection(column.words) - {"date"})
        )

    def flows(self, column: Field) -> list[str]:
        """Which of spending and income the question is about."""
        said = stems(self.question)
        named = [kind for kind in _FLOWS if any(holds(said, word) for word in SYNONYMS[kind])]
        implied = [kind for kind, words in _FLOWS.items() if any(holds(said, word) for word in words)]
        if named or not implied:
            return named
        return implied[:1] if column in self.fields.called("money") and column.is_ledger else []

    def is_spending(self, column: Field) -> bool:
        """Whether the question is about the amounts below zero of a bank's column."""
        return "spending" in self.flows(column) and column.is_ledger
