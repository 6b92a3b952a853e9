"""Reading a question as marks. At each place the longest known phrase wins."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from deskhand.sdk.numbers import NUMERAL, to_digits
from deskhand.sdk.tables.asking.fields import SYNONYMS, Field, Fields
from deskhand.sdk.tables.asking.marks import RANKING, Mark, Row
from deskhand.sdk.tables.asking.namesakes import is_part_of_label
from deskhand.sdk.tables.asking.periods import PERIOD
from deskhand.sdk.tables.asking.query import Condition
from deskhand.sdk.tables.asking.words import TOKEN, WORDING, Key, folded, listed, phrases, stem, stems, tokens
from deskhand.sdk.tables.sql import literal

_NUMBER = re.compile(rf"{NUMERAL}|(?:(?<!\w)-)?(?:\d{{1,3}}(?:,\d{{3}})+(?!\d)|\d+)(?:\.\d+)?(?:k(?![a-z]))?")
_CODE = re.compile(r"[a-z]+-?[0-9][a-z0-9-]*")
_LINKS = (*WORDING["links"], "verb")
_LONGEST_PHRASE = 40

# Of two readings of the same words, the earlier in this order wins.
_ORDER = "name value period shorthand operator thing link record number part synonym verb".split()  # noqa: SIM905


def _entries(section: str, source: str) -> Iterator[tuple[str, Mark]]:
    for key, words in WORDING[section].items():
        kind, _, value = key.partition(" ")
        yield from ((phrase, Mark(kind, value, source=source or kind)) for phrase in phrases(words))


class Lexicon:
    def __init__(self, fields: Fields, title: str, question: str, *, drawing: bool) -> None:
        self._fields = fields
        self._exact: dict[Key, list[Mark]] = defaultdict(list)
        self._stemmed: dict[Key, list[Mark]] = defaultdict(list)
        for phrase, mark in (*_entries("operators", "operator"), *_entries("links", "link")):
            if mark.kind not in ("chart", "drawing"):
                self._exact[tokens(phrase)].append(mark)
            elif drawing:
                self._exact[tokens(phrase)] = [mark]
        for words, longhands in WORDING["shorthand"].items():
            for phrase in phrases(words):
                self._exact[tokens(phrase)].append(Mark("shorthand", longhands, source="shorthand"))
        for phrase, mark in _entries("general", ""):
            self._stemmed[stems(phrase)].append(mark)
        # In trips.csv, a trip is a row.
        for word in re.findall(r"[^\W\d_]{2,}", title):
            self._stemmed[stems(word.rstrip("表"))].append(Mark("record", source="verb"))
        for kind, keys in SYNONYMS.items():
            found = fields.meaning(kind)
            for key in keys if kind != "name" else (stems("name"), stems("姓名"), stems("名字")):
                self._stemmed[key].append(
                    Mark("column" if found else "unknown", kind, found, source="synonym")
                )
        self._add_columns()
        if names := fields.recurring_names:
            for key in listed("persons"):
                self._stemmed[key] += [
                    Mark("column", None, names, source="thing"),
                    Mark("record", source="record"),
                ]
        self._add_values(question)

    def _add_columns(self) -> None:
        named: dict[tuple[Key, str], list[Field]] = defaultdict(list)
        for index, column in enumerate(self._fields):
            words = column.words
            letter = [stems(f"column {chr(97 + index)}"), stems(f"{chr(97 + index)}列")] if index < 26 else []
            for key in {words, stems(column.name), *letter} - {column.thing}:
                named[key, "name"].append(column)
            named[column.thing or (), "thing"].append(column)
            runs = {words[a:b] for a in range(min(len(words), 12)) for b in range(a + 1, len(words) + 1)}
            for run in runs:
                if len("".join(run)) > 1 and not run[0].isdigit():
                    named[run, "part"].append(column)
        for (key, source), found in named.items():
            found.sort(key=lambda column: (column.kind == "date", not column.is_measure and source == "part"))
            self._stemmed[key].append(Mark("column", None, found, source=source))

    def _add_values(self, question: str) -> None:
        held: dict[Key, dict[Field, list[str]]] = defaultdict(lambda: defaultdict(list))
        for column in self._fields:
            if column.kind == "text" or column.column.problem:
                quoted = f"WHERE contains({literal(question.lower())}, lower({column.sql})) LIMIT 1000"
                for label in column.labels or column.fetch(f"DISTINCT {column.sql}", quoted):
                    if len(label) < 200 and (column.kind == "text" or not re.search(r"\d", label)):
                        held[stems(label)][column].append(label)
        sexes = [[stems(word) for word in phrases(words)] for words in WORDING["columns"]["sexes"]]
        for column in (column for column in self._fields.texts if len(column.labels) <= 4):
            found = [[label for label in column.labels if stems(label) in words] for words in sexes]
            for words, labels in zip(sexes, found, strict=True):
                for word in words[1:] if all(found) else []:
                    held[word][column] = labels
        for key, columns in held.items():
            self._stemmed[key].append(Mark("value", dict(columns), list(columns), source="value"))

    def read(self, line: str) -> list[Mark]:
        """Small words become the `links` of the next mark, and unknown words in a row become one mark."""
        marks: list[Mark] = []
        links: list[str] = []
        line = re.sub(r"(?i)n['’]t\b", " not", unicodedata.normalize("NFKC", line))
        row = Row(list(self._scan(re.sub(r"(?<![\w.])\.(?=\d)", "0.", line))))
        for mark in row.all:
            if _is_number_one(row, mark):
                mark = Mark("number", Decimal(1), text=mark.text, source="number")
            if mark.kind in _LINKS:
                links.append(mark.kind)
                continue
            if marks and not links and _is_one_phrase(marks[-1], mark):
                marks[-1].text += f" {mark.text}" if mark.text.isascii() else mark.text
                continue
            if marks and marks[-1].kind == "by" and mark.kind == "value":  # sold by Mia
                links += [*marks.pop().links, "place"]
            marks.append(replace(mark, links=tuple(links)))
            links = []
        return self._with_products(marks)

    def _with_products(self, marks: list[Mark]) -> list[Mark]:
        """Quantity times price is one column. Elsewhere, "times" are rows."""
        for at in reversed([at for at, mark in enumerate(marks) if mark.kind == "times"]):
            factors = [mark.fields[0] for mark in marks[max(0, at - 1) : at + 2] if mark.is_measure]
            if len(factors) == 2:
                product = self._fields.product(*factors)
                marks[at - 1 : at + 2] = [replace(marks[at - 1], fields=[product], source="name", value=None)]
            elif marks[at].text.lower() == "times":
                marks[at].kind = "record"
        return marks

    def _scan(self, line: str) -> Iterator[Mark]:
        lower = folded(line)
        found = list(TOKEN.finditer(lower))
        end = 0
        for at, token in enumerate(found):
            if (start := token.start()) < end:
                continue
            options = list(self._phrases(line, found[at : at + _LONGEST_PHRASE]))
            # Where months are labels, "Feb 2023" is a label and a year.
            if self._fields.dates or not any(mark.kind == "value" for _, mark in options):
                options += _period(lower, start)
            options += _number(lower, start)
            if (code := _CODE.match(lower, start)) and all(mark.source != "operator" for _, mark in options):
                options = [(stop, mark) for stop, mark in options if stop >= code.end()] or [
                    (code.end(), Mark("unknown"))
                ]
            end = max((stop for stop, _ in options), default=token.end())
            readings = {mark.source: mark for stop, mark in reversed(options) if stop == end}
            marks = self._meant(readings, lower[:start], lower[start:end], lower[end:])
            if len(marks) == 1 and is_part_of_label(self._fields, marks[0], line, start, end):
                marks = [Mark("unknown")]
            yield from (
                replace(mark, text=mark.text if mark.kind == "period" and mark.text else line[start:end])
                for mark in marks
            )

    def _phrases(self, line: str, found: list[re.Match[str]]) -> Iterator[tuple[int, Mark]]:
        """Each known phrase that these tokens begin with, and where it ends."""
        words = tuple(token[0] for token in found)
        stemmed = tuple(map(stem, words))
        for length, last in enumerate(found, 1):
            plain = self._exact.get(words[:length], [])
            for mark in (*plain, *self._stemmed.get(stemmed[:length], [])):
                if mark.kind == "value":
                    value = _as_value(mark, line, found[0].start(), last.end(), is_common=bool(plain))
                    yield from [(last.end(), value)] if value else []
                # "Or under" ends a comparison, unless a number follows it.
                elif mark.kind != "bound" or not re.match(r" (?:\$?\d|than)", line[last.end() :]):
                    yield last.end(), mark

    def _meant(self, readings: dict[str, Mark], before: str, words: str, after: str) -> list[Mark]:
        if not any(readings):
            opposite = list(self._scan(words[2:])) if re.match("(?:un|in)[a-z]{3}", words) else []
            is_known = opposite and (opposite[0].kind == "value" or opposite[0].source == "name")
            return [Mark("not", source="operator"), *opposite] if is_known else [Mark("unknown")]
        first = readings[min(readings, key=_ORDER.index)]
        if first.source == "name":
            first = self._instead_of_column(first, readings, before, words, after)
        if _is_only_akin(first, words, is_title="verb" in readings):
            is_rows = words.endswith("s") or readings.get("verb", Mark()).kind == "record"
            return [Mark("record" if is_rows and not words.endswith("ed") else "verb", source="verb")]
        # In "how many of them are students", the students are not the rows but some of them.
        if first.kind == "record" and re.search(r"many .* (?:are|were) $", before):
            return [Mark("unknown", source="record")]
        if first.kind == "beyond":
            first = readings.get("part", first)
        if first.kind == "shorthand":
            options = [list(self._scan(longhand)) for longhand in first.value]
            return next((marks for marks in options if all(m.kind != "unknown" for m in marks)), options[0])
        synonym = readings.get("synonym")
        # Beside a column that says "expense" or "income", that word is both a condition and the amount.
        if first.kind == "value" and first.fields[0].flows and synonym and synonym.fields:
            return [first, synonym]
        if column := self._in_comparison(first, before, words, after):
            return [column]
        is_counted = before.endswith(("many ", "number of ", "count ", "count of "))
        # "How many activities" are not the different values of Activity Type.
        if is_counted and first.source == "part" and _names_what_is_sorted(first.fields[0], words):
            return [Mark("record", source="record")]
        # With a column called Gift, "how many gifts" are the rows that have one.
        is_plural = words.endswith("s") and first.is_measure and words not in first.fields[0].name.lower()
        if (
            is_plural
            and first.source != "synonym"
            and not (synonym and synonym.value == "quantity" and synonym.fields)
            and is_counted
        ):
            return [Mark("record", source="record"), *_having_one(first.fields[0])]
        if first.source in ("name", "thing") and "record" in readings:
            return [replace(first, value="record")]
        # "Units" are a quantity rather than the Unit Price, and "sales" an amount rather than the Sales Rep.
        if (
            first.source == "part"
            and synonym
            and synonym.fields
            and not before.endswith((" by ", " per ", " each "))
        ):
            return [replace(synonym, source="part" if synonym.fields[0] in first.fields else "synonym")]
        return [first]

    def _in_comparison(self, mark: Mark, before: str, words: str, after: str) -> Mark | None:
        """In "more than 3 items" they are a quantity, and what "costs over 10" has that price."""
        if (
            mark.kind == "record"
            and words == "items"
            and re.search(r"(?:than|over|under|least) \d+ $", before)
        ):
            kind = "quantity"
        elif (
            mark.source == "synonym"
            and words in ("cost", "costs")
            and re.match(" (?:more|less|over|under)", after)
        ):
            kind = "price"
        else:
            return None
        found = self._fields.called(kind)
        return Mark("column", kind, found, source="synonym") if found else None

    def _instead_of_column(
        self, column: Mark, readings: dict[str, Mark], before: str, words: str, after: str
    ) -> Mark:
        """A column's name may be meant as a value ("in Sales") or as an operator ("total quantity")."""
        if value := readings.get("value"):
            is_exact = tokens(words) == tokens(column.fields[0].name)
            return value if not is_exact or before.endswith((" in ", " from ")) else column
        operator = readings.get("operator")
        if operator and operator.kind in ("function", "rank"):
            following = self.read(after)[:1]
            if (
                following
                and following[0].kind in ("column", "record")
                and set(following[0].links) <= {"of", "filler"}
            ):
                return operator
        return column


def _is_only_akin(mark: Mark, words: str, *, is_title: bool) -> bool:
    """Whether a word only shares its root with a column: "ordered" with Order ID, "loans" with Loan Date."""
    if mark.kind != "column" or mark.is_measure or mark.source == "synonym":
        return mark.kind == "record" and words.endswith("ed")
    column = mark.fields[0]
    if words.endswith("ed") and words not in tokens(column.name):
        return column.yes is None
    is_qualifier = mark.source == "part" and column.words[-1] != stems(words)[-1]
    return (
        is_qualifier
        and (column.kind == "date" or is_title)
        and not any(field.is_measure for field in mark.fields)
    )


def _names_what_is_sorted(column: Field, words: str) -> bool:
    return column.words[-1:] in listed("kinds") and column.words[:-1] == stems(words)


def _having_one(column: Field) -> list[Mark]:
    present = Condition.present(column)
    lacking = column.has(present.negated().sql)
    return [Mark("value", {column: present}, [column], source="value")] if lacking else []


def _is_number_one(row: Row, mark: Mark) -> bool:
    """As in "more than one" and "quantity one", but not "which one" or "the cheapest one"."""
    if mark.kind != "filler" or mark.text.lower() not in ("one", "一"):
        return False
    before, after = row.at(mark, -1), row.at(mark, 1)
    if before.text in ("is", "是", "为") and row.at(before, -1).is_measure:
        return True
    if mark.text == "一":  # more often part of 一下 or 一个
        return before.kind == "compare"
    if before.is_measure:
        return row.at(before, -1).kind not in RANKING
    return before.kind == "compare" or (before.kind != "which" and after.is_measure and after.value != "sold")


def _is_one_phrase(first: Mark, second: Mark) -> bool:
    """A name ends with its capitals."""
    return first.source == second.source == "" and first.text[0].isupper() == second.text[0].isupper()


def _as_value(mark: Mark, line: str, start: int, end: int, *, is_common: bool) -> Mark | None:
    """Labels that are spelled as typed go before those that only share its stems."""
    typed = line[start:end]
    exact = {
        column: [label for label in labels if tokens(label) == tokens(typed)]
        for column, labels in mark.value.items()
    }
    held = {column: labels for column, labels in exact.items() if labels} or mark.value
    # A label such as "A", "No" or "IT" counts only beside its column's name, or in its own capitals.
    if is_common or typed.isdigit() or (len(typed) == 1 and typed.isascii()):
        is_article = typed in ("a", "s", "是", "的") and len(line) - end > 2
        near = set() if is_article else {*stems(line[:start])[-2:], *stems(line[end:])[:1]}
        stands_out = (start > 0 and typed not in ("I", typed.lower())) or (typed.isdigit() and len(typed) > 4)
        held = {
            c: labels for c, labels in held.items() if near & set(c.words) or (stands_out and typed in labels)
        }
    return replace(mark, value=held, fields=list(held)) if held else None


def _period(lower: str, start: int) -> list[tuple[int, Mark]]:
    found = PERIOD.match(lower, start)
    return [(found.end(), Mark("period", source="period"))] if found else []


def _number(lower: str, start: int) -> list[tuple[int, Mark]]:
    if not (found := _NUMBER.match(lower, start)):
        return []
    digits = to_digits(found[0].replace(",", "").replace("k", "e3"))
    if digits == found[0] and digits.isalpha():  # a rough range, such as 两三千
        return [(found.end(), Mark("beyond", source="number"))]
    return [(found.end(), Mark("number", Decimal(digits), source="number"))]
