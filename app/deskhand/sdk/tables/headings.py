"""Labels that are written once and stand for the empty cells below them, as in a pivot table."""

from collections import Counter

from duckdb import DuckDBPyConnection

from deskhand.sdk.tables.columns import Column
from deskhand.sdk.tables.sql import identifier

_IN_ORDER = "OVER (ORDER BY rowid)"
_ROWS_COMPARED = 10_000


class Headings:
    def __init__(self, db: DuckDBPyConnection, table: str, columns: list[Column]) -> None:
        self._db, self._table = db, identifier(table)
        # A running number to the left of the labels changes nothing.
        is_numbered = len(columns) > 1 and self._counts_up(columns[0]) and not self._has_gaps(columns[0])
        self._columns = columns[is_numbered:]

    def certain(self) -> list[Column]:
        """The leading columns whose shape leaves no doubt, outermost first."""
        found: list[Column] = []
        for at, column in enumerate(self._columns):
            has_details = any(other.kind != "number" for other in self._columns[at + 1 :])
            if not (has_details and self._is_label(column) and self._heads_groups(column, found)):
                break
            found.append(column)
        return found

    def fill(self, headings: list[Column]) -> int:
        """Gives how many rows it deleted, since they only opened a group or summed it up."""
        if not headings:
            return 0
        for column in headings:
            self.fill_down(column)
        rest = self._columns[len(headings) :]
        figures = [identifier(c.name) for c in rest if c.kind == "number" and not c.problem]
        details = [identifier(c.name) for c in rest if c.kind != "number" or c.problem]
        group = f"OVER (PARTITION BY {', '.join(identifier(column.name) for column in headings)})"
        is_bare = " AND ".join(f"{name} IS NULL" for name in details)
        is_empty = " AND ".join(["true", *(f"{name} IS NULL" for name in figures)])
        is_sum = [f"{name} <> 0 AND abs(2 * {name} - sum({name}) {group}) < 0.005" for name in figures]
        test = f"{is_bare} AND count(*) {group} > 1 AND ({' OR '.join([is_empty, *is_sum])})"
        rows = f"SELECT rowid FROM {self._table} QUALIFY {test}"
        return int(self._db.execute(f"DELETE FROM {self._table} WHERE rowid IN ({rows})").fetchall()[0][0])

    def fill_down(self, column: Column) -> None:
        name = identifier(column.name)
        above = f"SELECT rowid AS n, last_value({name} IGNORE NULLS) {_IN_ORDER} AS cell FROM {self._table}"
        self._db.execute(
            f"UPDATE {self._table} AS t SET {name} = above.cell FROM ({above}) AS above "
            f"WHERE t.rowid = above.n AND t.{name} IS NULL"
        )

    def is_possible(self, column: Column) -> bool:
        """A label that stands in two rows running is not one that is written once."""
        is_placed = column.kind == "text" or (column is self._columns[0] and self._is_label(column))
        name = identifier(column.name)
        return is_placed and self._has_gaps(column) and not self._any(f"{name} = lag({name}) {_IN_ORDER}")

    def changes(self, column: Column, query: str) -> bool:
        """Whether filling the column down would give the query another result."""

        def result() -> Counter[str]:
            return Counter(map(repr, self._db.sql(query).limit(_ROWS_COMPARED).fetchall()))

        before = result()
        self._db.begin()
        try:
            self.fill_down(column)
            return result() != before
        finally:
            self._db.rollback()

    def _any(self, test: str) -> bool:
        return bool(self._db.sql(f"SELECT 1 FROM {self._table} QUALIFY {test} LIMIT 1").fetchall())

    def _holds(self, test: str, rows: str = "") -> bool:
        return bool(self._db.sql(f"SELECT {test} FROM {rows or self._table}").fetchall()[0][0])

    def _has_gaps(self, column: Column) -> bool:
        """Below a first row that is filled."""
        name = identifier(column.name)
        return self._holds(
            f"count({name}) < count(*) AND min(rowid) FILTER ({name} IS NOT NULL) = min(rowid)"
        )

    def _counts_up(self, column: Column) -> bool:
        """As years and running numbers do. An amount must never be copied into the rows below."""
        name = identifier(column.name)
        steps = f"count({name}) = count(DISTINCT {name}) AND count({name}) = max({name}) - min({name}) + 1"
        return (
            column.kind == "number" and not column.problem and self._holds(f"count({name}) > 1 AND {steps}")
        )

    def _is_label(self, column: Column) -> bool:
        return (column.kind in ("text", "date") or self._counts_up(column)) and self._has_gaps(column)

    def _heads_groups(self, column: Column, outer: list[Column]) -> bool:
        """Each label occurs once in its outer group, and most have empty cells below them."""
        name, parent = identifier(column.name), identifier(outer[-1].name) if outer else "NULL"
        rows = (
            f"(SELECT {name} AS cell, {parent} AS parent, count({parent}) {_IN_ORDER} AS part, "
            f"lead({name} IS NULL) {_IN_ORDER} AS is_followed FROM {self._table})"
        )
        tests = [
            "count(parent) FILTER (cell IS NULL) = 0",
            "count(DISTINCT (part, cell)) FILTER (cell IS NOT NULL) = count(cell)",
            "count(cell) FILTER (is_followed) >= greatest(2, count(cell) / 2)",
        ]
        return self._holds(" AND ".join(tests), rows)
