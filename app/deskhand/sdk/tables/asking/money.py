"""Tables in which one column holds both what came in and what went out."""

from dataclasses import replace

from deskhand.sdk.tables.asking.conditions import equal
from deskhand.sdk.tables.asking.fields import SYNONYMS
from deskhand.sdk.tables.asking.query import Condition, Query
from deskhand.sdk.tables.asking.reader import Reader
from deskhand.sdk.tables.asking.words import stems


def with_money_flow(reader: Reader, query: Query) -> Query:
    """Where one column holds both what came in and what went out, "spent" is only the latter."""
    columns = [measure.field for measure in query.measures] + [query.sort]
    column = next((column for column in columns if column and column.is_measure), None)
    kinds = [kind for kind in ("spending", "income") if reader.mentions(kind)]
    if not column or len(kinds) != 1 or column in reader.fields.called(kinds[0]):
        return query
    used = {condition.field for condition in query.conditions} | {group.field for group in query.groups}
    for text in reader.fields.texts:
        flows = {
            kind: [label for label in text.labels[:5] if stems(label) in SYNONYMS[kind]]
            for kind in ("spending", "income")
        }
        if all(flows.values()) and text not in used:
            query.conditions.append(equal(text, list(flows[kinds[0]])))
            break
    if not column.is_ledger:
        return query
    test = "< 0" if kinds == ["spending"] else "> 0"
    query.conditions.append(Condition(column, f"{column.sql} {test}", f"{column.name} {test}"))
    if kinds == ["spending"]:
        spent = reader.fields.derived(column, f"-{column.sql}")
        query.measures = [replace(m, field=spent) if m.field is column else m for m in query.measures]
        query.sort = spent if query.sort is column else query.sort
    return query
