"""Groups and their items in one column, as in Excel's compact pivot table. Only the figures tell which."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal

from duckdb import DuckDBPyConnection

from deskhand.sdk.tables.columns import Column
from deskhand.sdk.tables.layout import unique
from deskhand.sdk.tables.loading import Table
from deskhand.sdk.tables.sql import identifier

_MOST_ROWS = 20_000
_DEEPEST = 3
_ROUNDING = Decimal("0.011")
_DOUBTFUL, _SURE = 5, 1000
"""Odds against the figures adding up by chance."""

Parents = dict[int, tuple[int, ...]]
"""For each item's row, those of its groups, outermost first."""


@dataclass(frozen=True)
class Outline:
    groups: dict[int, tuple[object, ...]]
    """For each item's rowid, the labels of its groups, outermost first."""

    is_certain: bool

    def unfold(self, db: DuckDBPyConnection, table: Table, heading: str) -> list[str]:
        """Move the groups into columns of their own. Gives the names of those."""
        levels = [list(level) for level in zip(*self.groups.values(), strict=True)]
        taken = {column.name.lower() for column in table.columns}
        names = [unique(heading, taken) for _ in levels]
        name, added = identifier(table.name), ", ".join(f"unnest(?) AS {identifier(n)}" for n in names)
        db.execute(
            f"CREATE OR REPLACE TABLE {name} AS SELECT g.* EXCLUDE (n), t.* FROM {name} AS t "
            f"JOIN (SELECT unnest(?) AS n, {added}) AS g ON t.rowid = g.n ORDER BY g.n",
            [list(self.groups), *levels],
        )
        table.columns[:0] = [Column(own, table.columns[0].kind) for own in names]
        return names


def find_outline(db: DuckDBPyConnection, table: Table) -> Outline | None:
    """None unless all rows fall into groups, each under a row that adds it up."""
    first, *others = table.columns
    if first.kind == "number" or not others or any(other.kind != "number" for other in others):
        return None
    name, label = identifier(table.name), identifier(first.name)
    fits = f"count(*) BETWEEN 5 AND {_MOST_ROWS} AND count({label}) = count(*)"
    if not db.sql(f"SELECT {fits} FROM {name}").fetchall()[0][0]:
        return None
    # A column of averages does not add up, and a pivot table's fullest column is its last.
    usable = [identifier(other.name) for other in others if not other.problem]
    rows = db.sql(f"SELECT rowid, {', '.join([label, *usable[3:][-1:], *usable[:3]])} FROM {name}").fetchall()
    rowids, labels, *columns = zip(*rows, strict=True)
    for cells in columns:
        figures = [Decimal(str(cell or 0)) for cell in cells]
        parents = _parents(figures) if all(map(Decimal.is_finite, figures)) else {}
        if parents and (odds := _odds(parents, figures, labels, table.left_out_figures)) > _DOUBTFUL:
            groups = {rowids[at]: tuple(labels[head] for head in heads) for at, heads in parents.items()}
            return Outline(groups, odds > _SURE)
    return None


def _parents(figures: list[Decimal]) -> Parents:
    for depth in range(_DEEPEST, 0, -1):
        parents: Parents = {}
        at: int | None = 0
        while at is not None and at < len(figures):
            at = _group(figures, at, depth, (), parents)
        if at is not None and 1 < len({heads[0] for heads in parents.values()}) < len(parents):
            return parents
    return {}


def _group(
    figures: list[Decimal], head: int, depth: int, above: tuple[int, ...], parents: Parents
) -> int | None:
    """Where the group that begins at `head` ends, if the rows below add up to it."""
    if not depth:
        parents[head] = above
        return head + 1
    at: int | None = head + 1
    left = figures[head]
    while figures[head] and at is not None and at < len(figures):
        left -= figures[at]
        at = _group(figures, at, depth - 1, (*above, head), parents)
        if abs(left) < _ROUNDING and at is not None and figures[at : at + 1] != [0]:
            return at
    return None


def _odds(
    parents: Parents, figures: list[Decimal], labels: Sequence[object], totals: Collection[Decimal]
) -> float:
    """A total row settles it. So do items that recur from group to group, if no group is named like one."""
    heads = {own[0] for own in parents.values()}
    for whole, odds in ((sum(figures), 0), (sum(figures[head] for head in heads), math.inf)):
        if any(abs(total - whole) < _ROUNDING for total in totals):
            return odds
    items = {labels[at] for at in parents}
    if len(items) < len(parents) and items.isdisjoint(labels[own[-1]] for own in parents.values()):
        return math.inf
    # The next rows add up to a figure by chance about once in as many times as it has steps.
    cents = [abs(round(figure * 100)) for figure in figures]
    step = math.gcd(*cents) or 1
    return math.prod(cents[head] // step for head in heads if figures[head] != figures[head + 1])
