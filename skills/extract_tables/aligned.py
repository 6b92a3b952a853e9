"""Tables without rules, found from how their words line up."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

from pdfplumber.utils.clustering import cluster_objects

from deskhand.sdk import Json
from deskhand.sdk.prose.sentences import length_of

from .table import is_number


@dataclass
class Cell:
    text: str
    left: float
    right: float
    top: float
    bottom: float
    words: list[Json]


Line = list[Cell]
_TIGHT = 0.4


def aligned_tables(words: list[Json]) -> Iterator[tuple[list[list[str]], float, float]]:
    """Each table's rows, its top and its bottom."""
    lines = [
        _cells(line) for line in cluster_objects(words, lambda word: (word["top"] + word["bottom"]) / 2, 3)
    ]
    for run in _runs(lines):
        columns = _columns(run)
        rows = _merged([_row(line, columns) for line in run])
        if len(rows[0]) > 1 and _is_table(rows):
            yield _with_one_header(rows), run[0][0].top, run[-1][0].bottom


def _cells(words: list[Json], gap: float = 0.75) -> Line:
    """Words less than `gap` of their height apart share a cell. Figures stand closer than words do."""
    cells: Line = []
    for word in sorted(words, key=lambda word: word["x0"]):
        text, height = word["text"], word["bottom"] - word["top"]
        cell = Cell(text, word["x0"], word["x1"], word["top"], word["bottom"], [word])
        if cells and cells[-1].text in ("$", "€", "£", "¥"):
            sign = cells.pop()
            cell.text, cell.words = sign.text + text, [word | {"text": sign.text + text}]
        elif cells and cell.left - cells[-1].right < height * (
            _TIGHT if is_number(text) and is_number(cells[-1].text) else gap
        ):
            cells[-1].text += f" {text}"
            cells[-1].right = cell.right
            cells[-1].words.append(word)
            continue
        cells.append(cell)
    return cells


def _runs(lines: list[Line]) -> Iterator[list[Line]]:
    """Neighbouring lines of several cells. Short lines between them are subheadings, or wrapped cells."""
    run: list[Line] = []
    between: list[Line] = []
    for line in lines:
        if run:
            above = (between or run)[-1][0]
            width = max(earlier[-1].right - earlier[0].left for earlier in run)
            crosses = len(line) == 1 and line[0].right - line[0].left > 0.6 * width
            if crosses or len(between) > 3 or line[0].top - above.bottom > 2.5 * (above.bottom - above.top):
                yield run
                run, between = [], []
        if len(line) > 1:
            run += [*between, line]
            between = []
        elif run:
            between.append(line)
    if run:
        yield run


def _columns(run: list[Line]) -> list[tuple[float, float]]:
    """The stretches that cells cover. A line with fewer cells than usual may span columns."""
    usual = Counter(len(line) for line in run if len(line) > 1).most_common(1)[0][0]
    columns: list[tuple[float, float]] = []
    for left, right in sorted((cell.left, cell.right) for line in run if len(line) >= usual for cell in line):
        if columns and left < columns[-1][1]:
            columns[-1] = (columns[-1][0], max(columns[-1][1], right))
        else:
            columns.append((left, right))
    return columns


def _row(line: Line, columns: list[tuple[float, float]]) -> list[str]:
    row = [""] * len(columns)
    for cell in _cells([word for part in line for word in part.words], _TIGHT):
        shared = [min(cell.right, right) - max(cell.left, left) for left, right in columns]
        at = shared.index(max(shared))
        row[at] = f"{row[at]} {cell.text}".strip()
    return row


def _merged(rows: list[list[str]]) -> list[list[str]]:
    """Neighbours that no row fills together are one column, whose heading and figures are aligned apart."""
    columns: list[list[str]] = []
    for column in zip(*rows, strict=True):
        if columns and not any(left and right for left, right in zip(columns[-1], column, strict=True)):
            columns[-1] = [left or right for left, right in zip(columns[-1], column, strict=True)]
        else:
            columns.append(list(column))
    return [list(row) for row in zip(*columns, strict=True)]


def _is_table(rows: list[list[str]]) -> bool:
    """Not columns of prose, a numbered list, or a formula."""
    full = [row for row in rows if sum(map(bool, row)) >= max(2, len(row) / 2)]
    if len(full) < max(3, len(rows) / 2):
        return False
    columns = [[cell for cell in column if cell] for column in zip(*full, strict=True)]
    short = [column for column in columns if column and median(map(length_of, column)) <= 4]
    figures = any(sum(map(is_number, column)) > len(full) / 2 for column in columns[1:])
    worded = sum(median(map(len, column)) > 2 for column in short)
    return figures or (worded > 1 and sum(map(len, columns)) > 0.75 * len(rows) * len(columns))


def _with_one_header(rows: list[list[str]]) -> list[list[str]]:
    """A header is the lines above the first labelled row that has a figure, or is a subheading."""
    starts = (
        at for at, row in enumerate(rows[:8]) if row[0] and (any(map(is_number, row[1:])) or not any(row[1:]))
    )
    depth = next(starts, 1)
    if depth < 2 or sum(bool(row[0]) for row in rows[:depth]) > 1:
        return rows
    return [[" ".join(filter(None, column)) for column in zip(*rows[:depth], strict=True)], *rows[depth:]]
