"""The words that code cannot place. The model picks from an enum of queries, or the user is asked."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from deskhand.sdk.context import Context
from deskhand.sdk.errors import Json, SkillError
from deskhand.sdk.tables.asking.fields import Field
from deskhand.sdk.tables.asking.idle import idle_word
from deskhand.sdk.tables.asking.marks import RANKING, Mark, Row
from deskhand.sdk.tables.asking.query import Query
from deskhand.sdk.tables.asking.reader import Reader
from deskhand.sdk.tables.asking.spelling import by_spelling
from deskhand.sdk.tables.asking.words import WORDING, Key, stems
from deskhand.sdk.tables.sql import literal

_FEW = 3
"""Among more values than this, a word may well cover several ("food"), so the user is asked."""

_CATEGORIES = 30
_COLUMNS_SHOWN = 20
_MOST_UNKNOWN = 5
_FIVE_WORDS = {
    "type": "array",
    "items": {"type": "string", "minLength": 2, "maxLength": 20},
    "minItems": 5,
    "maxItems": 5,
}

Draft = Callable[[list[Mark]], Query]
"""Makes a query of the marks that are known."""


def _bare(sql: str) -> str:
    """SQL as a small model has mostly seen it."""
    return re.sub(r'"([^"]+)"', lambda name: re.sub(r"\W+", "_", name[1]).strip("_"), sql)


class Guesser:
    def __init__(self, reader: Reader, ctx: Context, title: str) -> None:
        self._reader, self._fields, self._ctx = reader, reader.fields, ctx
        self._table = "_".join(re.findall(r"[^\W\d_]+", title))[:30] or "data"

    def settle(self, marks: list[Mark], draft: Draft) -> list[Mark]:
        """The marks, with a known one or none in place of each unknown one."""
        unknown = [mark.text for mark in marks if mark.kind == "unknown"]
        if len(unknown) > _MOST_UNKNOWN:
            raise self._reader.refusal("beyond", self._reader.say.listed(unknown, _MOST_UNKNOWN))
        steps: list[Callable[[Row, Mark], list[Mark] | None]] = [
            lambda row, mark: by_spelling(self._reader, row, mark),
            self._as_column,
            lambda row, mark: self._as_condition(row, mark, draft),
        ]
        marks = list(marks)
        for step in steps:
            # From the end, since a replacement changes the mark after it.
            for at, mark in reversed(list(enumerate(marks))):
                if mark.kind == "unknown" and (meant := step(Row(marks), mark)) is not None:
                    marks[at : at + 1] = meant
                    # The small words before it now lead to whatever stands there.
                    marks[at : at + 1] = [
                        replace(next_, links=mark.links + next_.links * (not meant))
                        for next_ in marks[at : at + 1]
                    ]
        return marks

    def _as_column(self, row: Row, mark: Mark) -> list[Mark] | None:
        if not (slot := self._slot(row, mark)):
            return None
        if self._reader.meanings:
            return self._reader.meanings.pop()
        template, options = slot
        queries = {template.format(_bare(column.sql)): column for column in options}
        column = queries.get(self._choose(list(queries))) if len(options) > 1 else next(iter(options), None)
        if column is None:
            raise self._reader.doubt(
                "unknown", [option.name for option in options or self._fields], mark.text
            )
        # A word of `synonyms` that is still unknown is a kind of column that the table lacks.
        names = [] if mark.source == "synonym" else self._fields.names_for(column)
        others = [option.name for option in options if option is not column]
        self._confirm(mark, column.name, names, [column.name, *others])
        return [Mark("column", None, [column], mark.text, source="name")]

    def _slot(self, row: Row, mark: Mark) -> tuple[str, list[Field]] | None:
        """Where a column has to stand: the start of a query, and the columns that could."""
        before, after = row.at(mark, -1), row.at(mark, 1)
        if after.kind in ("column", "record") and not after.links:
            return None
        lacks_number = not any(other.is_measure for other in row.all)
        is_ranked = any(other.kind in (*RANKING, "sort") for other in row.all)
        if before.kind in ("by", "distinct") and not (is_ranked and lacks_number):
            return "SELECT {}, ", [column for column in self._fields if not column.is_measure]
        operator = row.before(mark, "function", "rank", "most", "much", "by") or row.after(
            mark, "rank", "most", "compare"
        )
        if (
            not lacks_number
            or not operator
            or "count" in (before.value, operator.value)
            or "place" in mark.links
        ):
            return None
        function = {"DESC": "max", "ASC": "min", "avg": "avg"}.get(operator.value, "sum")
        return f"SELECT {function}({{}})", self._fields.measures

    def _confirm(self, mark: Mark, guess: str, names: Sequence[Key], choices: list[str]) -> None:
        """Made to pick, a small model takes the nearest even if none fits, and says yes to any pair of words.

        So it must come up with one of `names` as a synonym unprompted, or else the user must agree.
        """
        reader = self._reader
        if reader.agrees is False:
            raise reader.doubt("unknown", choices, mark.text)
        if not reader.agrees:
            prompt = WORDING["prompts"]["synonyms"].format(word=mark.text)
            synonyms = (self._generate(prompt, _FIVE_WORDS) or []) if names else []
            if not any(stems(word) in names for word in synonyms if stems(word)):
                raise reader.doubt("guess", choices, mark.text, guess)
        reader.notes.append(reader.say("took", mark.text, guess))

    def _as_condition(self, row: Row, mark: Mark, draft: Draft) -> list[Mark]:
        """The model says whether the query lacks a condition, and which."""
        query = draft([other for other in row.all if other.kind not in ("unknown", "not")])
        tests = " AND ".join(condition.sql for condition in query.conditions)
        keys = [group.field.sql for group in query.groups]
        selected = [", ".join([*keys, query.measures[0].sql]) if query.measures else "*"]
        # With nothing but conditions, the unknown word may be what asks for a sum.
        if all(other.kind in ("unknown", "value", "period") for other in row.all):
            selected += [f"sum({column.sql})" for column in self._fields.meaning("money")[:1]]
        options: dict[str, tuple[Field | None, str | None]] = {}
        for figure in selected:
            known = _bare(f"SELECT {figure} FROM {self._table}" + f" WHERE {tests}" * bool(tests))
            options |= dict.fromkeys([f"{known};", f"{known} GROUP BY", f"{known} ORDER BY"], (None, None))
            options |= self._conditions(f"{known} {'AND' if tests else 'WHERE'}", query, mark.text)
        chosen = self._choose(list(options))
        column, label = options.get(chosen, (None, None))
        is_needless = (chosen and not column) or self._reader.agrees is False
        if is_needless and (idle := idle_word(self._reader.question, row, mark)) is not None:
            return [Mark("much")] if selected[1:] and chosen.startswith("SELECT sum") else idle
        if self._reader.meanings:
            return self._reader.meanings.pop()
        if column and label and mark.source != "synonym" and not mark.text.endswith("est"):
            names = [stems(label)] if len(column.labels) <= _FEW else []
            self._confirm(mark, f"{column.name} = {label}", names, column.labels)
            return [Mark("value", {column: [label]}, [column], mark.text)]
        labels = [label for text in self._fields.texts for label in text.labels]
        choices = column.labels if column and column.kind == "text" and not label else []
        close = get_close_matches(mark.text.title(), labels, 3, 0.65)
        raise self._reader.doubt(
            "unknown", dict.fromkeys([*close, *choices]) or self._fields.names, mark.text
        )

    def _conditions(self, opening: str, query: Query, word: str) -> dict[str, tuple[Field, str | None]]:
        """A query for each real value. One with the user's own word, or no value, is "none of these"."""
        options: dict[str, tuple[Field, str | None]] = {}
        used = [condition.field for condition in query.conditions] + [group.field for group in query.groups]
        for column in (column for column in self._fields[:_COLUMNS_SHOWN] if column not in used):
            start = f"{opening} {_bare(column.sql)}"
            labels = column.labels if column.kind == "text" and len(column.labels) <= _CATEGORIES else []
            decoys = [f"= {literal(word)}", f"= {literal(word.title())}"] if labels else ["=", "<", ">"]
            options |= {f"{start} {decoy}": (column, None) for decoy in decoys}
            options |= {f"{start} = {literal(label)}": (column, label) for label in labels if len(label) < 60}
        return options

    def _choose(self, queries: list[str]) -> str:
        lines = []
        for column in self._fields[:_COLUMNS_SHOWN]:
            has_few = column.kind == "text" and 0 < len(column.labels) <= 6
            held = ", ".join(literal(label[:20]) for label in column.labels) if has_few else column.kind
            lines.append(f"- {_bare(column.sql)}: {held}")
        values = {"table": self._table, "columns": "\n".join(lines), "question": self._reader.question}
        return str(self._generate(WORDING["prompts"]["query"].format(**values), {"enum": queries}) or "")

    def _generate(self, prompt: str, schema: Json) -> Any:
        """Nothing where there is no model, so that the user is asked."""
        try:
            return self._ctx.generate(prompt, schema=schema, max_tokens=600)
        except SkillError:
            return None
