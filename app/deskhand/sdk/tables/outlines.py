"""Groups and their items in one column, as in Excel's compact pivot table. Only the figures tell which."""

import math
from collections.abc import Collection
from decimal import Decimal

from duckdb import DuckDBPyConnection

from deskhand.sdk.tables.columns import Column
from deskhand.sdk.tables.layout import unique
from deskhand.sdk.tables.loading import Table
from deskhand.sdk.tables.sql import identifier

_MOST_ROWS = 20_000
_DEEPEST = 3
_ROUNDING = Decimal("0.011")
_UNLIKELY = 1000

Parents = dict[int, tuple[int, ...]]
"""For each item's row, those of its groups, outermost first."""


def unfold(db: DuckDBPyConnection, table: Table, heading: str) -> list[str]:
    """Move the groups of such a table into columns of their own. Gives the names of those."""
    first, *others = table.columns
    if first.kind == "number" or not others or any(other.kind != "number" for other in others):
        return []
    name, label = identifier(table.name), identifier(first.name)
    usable = [identifier(other.name) for other in others if not other.problem]
    if db.sql(f"SELECT count(*) NOT BETWEEN 5 AND {_MOST_ROWS} FROM {name}").fetchall()[0][0]:
        return []
    rows = db.sql(f"SELECT rowid, {', '.join([label, *usable[:3], *usable[3:][-1:]])} FROM {name}").fetchall()
    rowids, labels, *columns = zip(*rows, strict=True)
    for cells in columns:
        if parents := _outline([Decimal(str(cell or 0)) for cell in cells], labels, table.left_out_figures):
            break
    else:
        return []
    taken = {column.name.lower() for column in table.columns}
    names = [unique(heading, taken) for _ in next(iter(parents.values()))]
    groups = [f"unnest(?) AS {identifier(added)}" for added in names]
    db.execute(
        f"CREATE OR REPLACE TABLE {name} AS SELECT g.* EXCLUDE (n), t.* FROM {name} AS t "
        f"JOIN (SELECT unnest(?) AS n, {', '.join(groups)}) AS g ON t.rowid = g.n ORDER BY g.n",
        [
            [rowids[at] for at in parents],
            *([labels[at] for at in level] for level in zip(*parents.values(), strict=True)),
        ],
    )
    table.columns[:0] = [Column(added, first.kind) for added in names]
    return names


def _outline(figures: list[Decimal], labels: tuple[object, ...], totals: Collection[Decimal]) -> Parents:
    """Nothing unless all rows fall into groups, and that can hardly be chance."""
    for depth in range(_DEEPEST, 0, -1):
        parents: Parents = {}
        at: int | None = 0
        while at is not None and at < len(figures):
            at = _group(figures, at, depth, (), parents)
        heads = {groups[0] for groups in parents.values()}
        if at is None or not 1 < len(heads) < len(parents) or not all(figures[head] for head in heads):
            continue
        whole = sum(figures[head] for head in heads)
        if totals:
            is_borne_out = any(abs(total - whole) < _ROUNDING for total in totals)
        else:
            is_borne_out = _share_items(parents, labels) or _odds_against(figures, heads) > _UNLIKELY
        if is_borne_out:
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
    while at is not None and at < len(figures):
        left -= figures[at]
        at = _group(figures, at, depth - 1, (*above, head), parents)
        if abs(left) < _ROUNDING and at is not None and figures[at : at + 1] != [0]:
            return at
    return None


def _share_items(parents: Parents, labels: tuple[object, ...]) -> bool:
    """Whether items recur from group to group, and no group is named like one."""
    items = {labels[at] for at in parents}
    return len(items) < len(parents) and items.isdisjoint(labels[at[-1]] for at in parents.values())


def _odds_against(figures: list[Decimal], heads: set[int]) -> int:
    """The next rows add up to a figure by chance about once in as many times as it has steps."""
    cents = [abs(round(figure * 100)) for figure in figures]
    step = math.gcd(*cents) or 1
    return math.prod(cents[head] // step for head in heads if figures[head] != figures[head + 1])
