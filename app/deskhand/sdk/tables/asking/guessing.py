"""The words of a question that are neither the table's nor an operator's."""

import re
from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches

from deskhand.sdk.context import Context
from deskhand.sdk.errors import SkillError
from deskhand.sdk.tables.asking.fields import Field
from deskhand.sdk.tables.asking.marks import Mark
from deskhand.sdk.tables.asking.query import Condition, Query
from deskhand.sdk.tables.asking.reader import Reader
from deskhand.sdk.tables.asking.words import WORDING, stems, tokens
from deskhand.sdk.tables.sql import literal

_FEW = 3
"""Among more values than this, a word may well cover several ("food"), so the user is asked."""

_CATEGORIES = 30
_COLUMNS_SHOWN = 20
_MOST_UNKNOWN = 3
_OFTEN_MISTYPED = {"total": "sum", "average": "avg"}
_TAKE_A_COLUMN = ("function", "rank", "most", "much")


def settle(
    reader: Reader, ctx: Context, title: str, marks: list[Mark], draft: Callable[[list[Mark]], Query]
) -> list[Mark]:
    """The marks without an unknown one. `draft` makes a query of marks."""
    marks = list(marks)
    guesser = _Guesser(reader, ctx, title, marks)
    unknown = [mark for mark in marks if mark.kind == "unknown"]
    if len(unknown) > _MOST_UNKNOWN + 2:
        raise reader.refusal("beyond", reader.say.listed((mark.text for mark in unknown), 5))
    for step in (guesser.by_spelling, guesser.as_column, lambda mark: guesser.as_condition(mark, draft)):
        for mark in [mark for mark in marks if mark.kind == "unknown"]:
            if (meant := step(mark)) is not None:
                at = marks.index(mark)
                marks[at : at + 1] = [
                    replace(new, links=new.links if n else mark.links) for n, new in enumerate(meant)
                ]
    return marks


def _bare(sql: str) -> str:
    """SQL as a small model has mostly seen it."""
    return re.sub(r'"([^"]+)"', lambda name: re.sub(r"\W+", "_", name[1]).strip("_"), sql)


class _Guesser:
    def __init__(self, reader: Reader, ctx: Context, title: str, marks: list[Mark]) -> None:
        self._reader, self._fields, self._ctx, self._marks = reader, reader.fields, ctx, marks
        self._table = "_".join(re.findall(r"[^\W\d_]+", title))[:30] or "data"

    def _around(self, mark: Mark) -> tuple[Mark, Mark]:
        padded = [Mark(""), *self._marks, Mark("")]
        return padded[padded.index(mark) - 1], padded[padded.index(mark) + 1]

    def by_spelling(self, mark: Mark) -> list[Mark] | None:
        """A part of some values, or a near miss of a value or a column."""
        before, after = self._around(mark)
        if mark.source == "synonym":
            # The score in "maths score", where the column is Maths.
            beside = [
                other for other, links in ((before, mark.links), (after, after.links)) if "and" not in links
            ]
            if mark.value in ("score", "sold") and "and" not in mark.links:
                beside = self._marks
            return (
                [] if any(other.kind == "column" and other.fields[0].is_measure for other in beside) else None
            )
        if (
            len(
                begun := [
                    c
                    for c in self._fields
                    if len(mark.text) == 1 and not mark.text.isascii() and mark.text in c.name
                ]
            )
            == 1
        ):
            return [Mark("column", None, begun, mark.text, source="part")]
        if found := self._containing(mark.text):
            return [Mark("value", {found.field: found}, [found.field], mark.text)]
        typed = " ".join(tokens(mark.text))
        options = {word: Mark("function", function, text=word) for word, function in _OFTEN_MISTYPED.items()}
        options |= {
            " ".join(tokens(column.name)): Mark("column", None, [column], column.name, source="name")
            for column in self._fields
        }
        for column in self._fields.texts:
            options |= {
                " ".join(tokens(label)): Mark("value", {column: [label]}, [column], label)
                for label in column.labels
            }
        close = get_close_matches(typed, options, 2, 0.8) if len(typed) > 3 and typed.isascii() else []
        # "Engineers" for Engineering, "German" for Germany, "quantity" for Quant.
        close = close or [
            name
            for name in options
            if len(name) > 3 and typed.isascii() and len(typed) > 5 and name[:6] == typed[: min(6, len(name))]
        ]
        if len(close) != 1 or re.search(r"\d", typed):
            return None
        return self._took(mark, options[close[0]], options[close[0]].text)

    def _containing(self, text: str) -> Condition | None:
        if len(text) < (3 if text.isascii() else 2):
            return None
        root = re.sub("(?<=[^s])s$", "", text.lower())
        pattern = literal(rf"(?i)\b{re.escape(root)}(?:e?s)?\b" if text.isascii() else re.escape(text))
        tests = {column: f"regexp_matches({column.sql}, {pattern})" for column in self._fields.texts}
        tests = {column: test for column, test in tests.items() if column.fetch("1", f"WHERE {test} LIMIT 1")}
        if not tests:
            return None
        words = f"{' / '.join(column.name for column in tests)} = *{root if text.isascii() else text}*"
        return Condition(next(iter(tests)), f"({' OR '.join(tests.values())})", words.replace("*", "…"))

    def _took(self, mark: Mark, meant: Mark, words: str) -> list[Mark]:
        self._reader.notes.append(self._reader.say("took", mark.text, words))
        return [meant]

    def as_column(self, mark: Mark) -> list[Mark] | None:
        """Where a column has to stand, the model picks it."""
        before, after = self._around(mark)
        if after.kind in ("column", "record") and not after.links:
            return None
        has_number = any(other.kind == "column" and other.fields[0].is_measure for other in self._marks)
        operator = (
            before
            if before.kind in _TAKE_A_COLUMN and before.value != "count"
            else after
            if after.kind in ("rank", "most", "compare")
            else None
        )
        if before.kind in ("by", "distinct") and not (
            any(other.kind in ("most", "rank", "sort") for other in self._marks) and not has_number
        ):
            options, template = [column for column in self._fields if not column.is_measure], "SELECT {}, "
        elif (
            not has_number
            and (operator or before.kind == "by")
            and "place" not in mark.links
            and before.kind != "which"
        ):
            function = {"DESC": "max", "ASC": "min", "avg": "avg"}.get(
                operator.value if operator else "", "sum"
            )
            options, template = self._fields.measures, f"SELECT {function}({{}})"
        else:
            return None
        if self._reader.meanings:
            return self._reader.meanings.pop()
        # The user's own word stands for "none of these".
        queries = {template.format(_bare(column.sql)): column for column in options}
        column = queries.get(self._choose([*queries, template.format("_".join(mark.text.lower().split()))]))
        if column is None:
            raise self._reader.doubt(
                "unknown", [column.name for column in options] or self._fields.names, mark.text
            )
        return self._took(mark, Mark("column", None, [column], mark.text, source="name"), column.name)

    def as_condition(self, mark: Mark, draft: Callable[[list[Mark]], Query]) -> list[Mark]:
        """The model says whether the query lacks a condition, and which."""
        query = draft([other for other in self._marks if other.kind not in ("unknown", "not")])
        used = [condition.field for condition in query.conditions]
        tests = " AND ".join(condition.sql for condition in query.conditions)
        known = _bare(
            f"SELECT {query.measures[0].sql if query.measures else '*'} FROM {self._table}"
            + f" WHERE {tests}" * bool(tests)
        )
        opening = f"{known} {'AND' if tests else 'WHERE'} "
        options: dict[str, tuple[Field, str | None]] = {}
        for column in (column for column in self._fields if column not in used):
            name = _bare(column.sql)
            labels = column.labels if column.kind == "text" and len(column.labels) <= _CATEGORIES else []
            options |= {f"{opening}{name} = {literal(label)}": (column, label) for label in labels}
            decoys = [f"= {literal(word)}" for word in {mark.text, mark.text.title()}] if labels else [*"=<>"]
            options |= {f"{opening}{name} {decoy}": (column, None) for decoy in decoys}
        chosen = self._choose([known + ";", f"{known} GROUP BY", f"{known} ORDER BY", *options])
        column, label = options.get(chosen, (None, None))
        if chosen and not column and (idle := self._idle(mark)) is not None:
            return idle
        if self._reader.meanings:
            return self._reader.meanings.pop()
        if column and label and len(column.labels) <= _FEW and not mark.text[0].isupper():
            return self._took(
                mark, Mark("value", {column: [label]}, [column], mark.text), f"{column.name} = {label}"
            )
        choices = column.labels if column and column.kind == "text" else []
        raise self._reader.doubt("unknown", choices or self._fields.names, mark.text)

    def _idle(self, mark: Mark) -> list[Mark] | None:
        """What the word is, if it stands where no condition does: as the rows' name, or as a verb before one."""
        before, after = self._around(mark)
        if (" " in mark.text and mark.text.split()[-1].lower() not in ("up", "out")) or mark.text[
            0
        ].isupper():
            return None
        heads = before.value == "count" or before.kind in (
            "which",
            "list",
            "most",
            "rank",
            "number",
            "share",
            "much",
        )
        alone = after.kind not in ("record", "column") or bool(after.links)
        if alone and (
            (heads and "place" not in mark.links)
            or (
                stems(mark.text) != tokens(mark.text)
                and mark.text.endswith("s")
                and "place" not in mark.links
            )
        ):
            return [Mark("record", text=mark.text)]
        return (
            []
            if after.kind in ("value", "period", "compare", "most")
            and (after.links or after.kind != "value")
            and "place" not in mark.links
            else None
        )

    def _choose(self, queries: list[str]) -> str:
        """Nothing, where there is no model."""
        lines = []
        for column in self._fields[:_COLUMNS_SHOWN]:
            few = column.kind == "text" and 0 < len(column.labels) <= 6
            held = ", ".join(literal(label[:20]) for label in column.labels) if few else column.kind
            lines.append(f"- {_bare(column.sql)}: {held}")
        prompt = WORDING["prompt"]["text"].format(
            table=self._table, columns="\n".join(lines), question=self._reader.question
        )
        try:
            return str(self._ctx.generate(prompt, schema={"enum": queries}, max_tokens=600))
        except SkillError:
            return ""
