"""Tables in which one column holds both what came in and what went out."""

from dataclasses import replace

from deskhand.sdk.tables.asking.query import Condition, Query
from deskhand.sdk.tables.asking.reader import Reader


def with_money_flow(reader: Reader, query: Query) -> Query:
    """There, "spent" and "income" are each only some of the rows: by a column that says which, or by sign."""
    columns = [measure.field for measure in query.measures] + [query.sort]
    column = next((column for column in columns if column and column.is_measure), None)
    kinds = [kind for kind in ("spending", "income") if reader.mentions(kind)]
    if not column or len(kinds) != 1 or column in reader.fields.called(kinds[0]):
        return query
    used = {condition.field for condition in query.conditions} | {group.field for group in query.groups}
    for text in [text for text in reader.fields.texts if text.flows and text not in used][:1]:
        query.conditions.append(Condition.equal(text, text.flows[kinds[0]]))
    if not column.is_ledger:
        return query
    query.conditions.append(Condition.comparing(column, "< 0" if kinds == ["spending"] else "> 0"))
    if kinds == ["spending"]:
        spent = reader.fields.derived(column, f"-{column.sql}")
        query.measures = [replace(m, field=spent) if m.field is column else m for m in query.measures]
        query.sort = spent if query.sort is column else query.sort
    return query
