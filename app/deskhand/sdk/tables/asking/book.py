"""A file opened for a question: the sheet that is meant, as the table `data`."""

import re
from collections.abc import Callable
from functools import reduce
from pathlib import Path

from deskhand.sdk import Context, Json, SkillError, dates
from deskhand.sdk.reading.document import within
from deskhand.sdk.tables.asking.fields import Fields
from deskhand.sdk.tables.asking.guessing import Guesser
from deskhand.sdk.tables.asking.lexicon import Lexicon
from deskhand.sdk.tables.asking.marks import Mark
from deskhand.sdk.tables.asking.parts import Parts, gather
from deskhand.sdk.tables.asking.query import Query
from deskhand.sdk.tables.asking.reader import Reader
from deskhand.sdk.tables.asking.words import WORDING, Labels, holds, phrases, stems
from deskhand.sdk.tables.headings import Headings
from deskhand.sdk.tables.layout import Layout, find_layout
from deskhand.sdk.tables.loading import Table, connect, load
from deskhand.sdk.tables.outlines import find_outline
from deskhand.sdk.tables.sources import Source, sources
from deskhand.sdk.tables.sql import mentions

Planner = Callable[[Reader, Parts], Query]

_LONGEST_QUESTION = 2000
_NTH = ["first|1st|第[一1]", "second|2nd|第[二2]", "third|3rd|第[三3]", "fourth|4th|第[四4]"]


class Book:
    """Takes the arguments that query_table and plot_table share."""

    def __init__(self, args: Json, ctx: Context) -> None:
        self._args, self._ctx, self.path = args, ctx, Path(args["path"])
        self.say = Labels(ctx.context.get("language") or "en")
        self.notes: list[str] = []
        self._title = self.path.stem
        within(len(args.get("question", "")), _LONGEST_QUESTION, "The question", "characters")
        self.question = re.sub(rf"(?i)\S*{re.escape(self.path.name)}", " ", args.get("question", ""))
        found = [(source, find_layout(source)) for source in sources(self.path, mark_numbers=True)]
        self.sheets = {source.name: (source, layout) for source, layout in found if layout}
        if not self.sheets:
            raise SkillError("empty_file", f"{self.path.name} holds no table.", "path")
        self.db = connect(ctx.scratch)
        self._loaded: list[tuple[Table, Headings]] = []
        self._meaning = args.get("meaning", "")
        self._fills = self._take_gaps_answer()

    def _take_gaps_answer(self) -> bool | None:
        """Whether the user has said that labels stand for the rows below them."""
        earlier, _, said = self._meaning.replace("；", ";").strip(' .!。“”"').rpartition(";")
        for labels in WORDING["labels"].values():
            for key, fills in (("fill", True), ("as_groups", True), ("leave", False), ("as_rows", False)):
                if said.strip().lower() == labels[key]:
                    self._meaning = earlier
                    return fills
        return None

    def load(self, name: str, sheet: str) -> Table:
        options = self._args.get("decimal"), self._args.get("date_order")
        table = load(self.db, name, *self.sheets[sheet], self._ctx.scratch, *options)
        if table.left_out:
            rows = (self.say("row", number, label[:30]) for number, label in table.left_out.items())
            self.notes.append(self.say("left_out", self.say.listed(rows, 5)))
        if self._fills is not False:
            self._unfold(table)
        headings = Headings(self.db, name, table.columns)
        filled = headings.certain() if self._fills is not False else []
        for column in filled:
            column.notes.append(self.say("filled", column.name))
        if count := headings.fill(filled):
            self.notes.append(self.say("group_rows", count))
        self._loaded.append((table, headings))
        return table

    def _unfold(self, table: Table) -> None:
        if not (outline := find_outline(self.db, table)):
            return
        if not (outline.is_certain or self._fills):
            heads = dict.fromkeys(str(labels[0]) for labels in outline.groups.values())
            raise self._question("subtotals", self.say.listed(heads), "as_groups", "as_rows")
        added = outline.unfold(self.db, table, self.say("group"))
        self.notes.append(self.say("outline", self.say.listed(added)))

    def _question(self, key: str, subject: str, *answers: str) -> SkillError:
        """The answer replaces `meaning`, so it has to repeat an earlier one."""
        earlier = self._meaning and f"{self._meaning}; "
        choices = [earlier + self.say(answer) for answer in answers]
        return SkillError(
            "missing_argument", self.say(key, subject, *choices), "meaning", choices, choices[0]
        )

    def sheet(self, words: str) -> str:
        """The sheet that is named, or else whose headings the words fit best."""
        if wanted := self._args.get("sheet"):
            said = stems(wanted)
            named = [name for name in self.sheets if name.casefold() == wanted.casefold()]
            named = named or [name for name in self.sheets if holds(said, stems(name))]
            if not named:
                raise self._which_sheet(list(self.sheets))
            return named[0]
        visible = [name for name, (source, _) in self.sheets.items() if not source.hidden] or list(
            self.sheets
        )
        if len(visible) == 1:
            return visible[0]
        chosen = self._named_sheet(visible) or self._fitting_sheet(visible, stems(words))
        self.notes.append(
            self.say("on_sheet", chosen, self.say.listed(name for name in visible if name != chosen))
        )
        return chosen

    def _named_sheet(self, names: list[str]) -> str | None:
        spellings = {
            name: rf"(?<![a-z\d]){re.escape(name)}(?![a-z\d])"
            for name in sorted(names, key=len, reverse=True)
        }
        for name, nth in zip(names, _NTH, strict=False):
            spellings[name] += f"|(?:{nth})[ 个张]*(?=sheet|tab|工作表|表)"
        found = [name for name, pattern in spellings.items() if re.search(f"(?i){pattern}", self.question)]
        if len(found) != 1:
            return None
        # A sheet called Sales may have a column of that name too.
        if not any(holds(stems(heading), stems(found[0])) for heading in self.sheets[found[0]][1].names):
            self.question = re.sub(
                f"(?i)(?:{spellings[found[0]]})(?: ?(?:sheet|tab\\b|工作表))?", " ", self.question
            )
        return found[0]

    def _fitting_sheet(self, names: list[str], said: tuple[str, ...]) -> str:
        def fit(sheet: tuple[Source, Layout]) -> tuple[int, bool]:
            return sum(holds(said, stems(heading)) for heading in sheet[1].names if heading), sheet[
                1
            ].filled > 1

        best = max(names, key=lambda name: fit(self.sheets[name]))
        alike = [name for name in names if self.sheets[name][1].names == self.sheets[best][1].names]
        if len(alike) > 1:
            raise self._which_sheet(alike)
        return best

    def _which_sheet(self, names: list[str]) -> SkillError:
        message = self.say("sheet", self.path.name, self.say.listed(names))
        return SkillError("missing_argument", message, "sheet", names, names[0])

    def open(self) -> Reader:
        sheet = self.sheet(self.question)
        self._title += f" {sheet}" if sheet != self._title else ""
        fields = Fields(self.db, self.load("data", sheet).columns)
        return Reader(fields, self.question, dates.clock(self._ctx.context), self.say, notes=self.notes)

    def read(self, reader: Reader, planner: Planner, *, drawing: bool = False) -> Parts:
        """Each later line of the question amends those before it."""
        meaning = self._meaning
        lexicon = Lexicon(reader.fields, self._title, f"{reader.question} {meaning}", drawing=drawing)
        answer = lexicon.read(meaning)
        replies = {word: reply for reply in ("yes", "no") for word in phrases(WORDING["columns"][reply])}
        if reply := replies.get(meaning.lower().strip(" .!。")):
            reader.agrees = reply == "yes"
        elif len(answer) > 1 and any(
            mark.kind in ("function", "rank", "most", "much", "list", "chart") for mark in answer
        ):
            reader.question = meaning  # The user asked anew rather than answer.
        elif answer and all(mark.kind != "unknown" for mark in answer):
            reader.meanings.append(answer)

        def amend(earlier: Parts, line: str) -> Parts:
            def draft(marks: list[Mark]) -> Query:
                try:
                    return planner(reader, earlier.amended(gather(reader, marks)))
                except SkillError:
                    return Query()

            marks = Guesser(reader, self._ctx, self._title).settle(lexicon.read(line), draft)
            return earlier.amended(gather(reader, marks))

        return reduce(amend, reader.question.splitlines(), Parts())

    def prepare(self, sql: str) -> None:
        """Take the notes of the columns that a query uses, and settle what their empty cells mean."""
        for table, headings in self._loaded:
            for column in (column for column in table.columns if mentions(sql, column.name)):
                self.notes += column.notes
                if self._fills is False or not (_sorts_by(sql, column.name) and headings.is_possible(column)):
                    continue
                if self._fills:
                    headings.fill_down(column)
                    self.notes.append(self.say("filled", column.name))
                elif headings.changes(column, sql):
                    raise self._question("gaps", column.name, "fill", "leave")


def _sorts_by(sql: str, name: str) -> bool:
    """Whether a query tells rows apart by a column's labels, rather than show them or ask for its gaps."""
    if re.search(rf'(?i){re.escape(name)}"? is (?:not )?null', sql):
        return False
    _, *tests = re.split(r"(?i)\b(?:where|filter|join)\b", sql)
    return "group by" in sql.lower() or any(mentions(test, name) for test in tests)
