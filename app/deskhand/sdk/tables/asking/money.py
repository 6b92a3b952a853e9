"""Tables in which one column holds both what came in and what went out, or several currencies."""

import re
from dataclasses import replace

from deskhand.sdk.tables.asking.query import Condition, Group, Query
from deskhand.sdk.tables.asking.reader import Reader
from deskhand.sdk.tables.figures import CURRENCY


def with_money_flow(reader: Reader, query: Query) -> Query:
    """There, "spent" and "income" are each only some of the rows: by a column that says which, or by sign."""
    columns = [measure.field for measure in query.measures] + [query.sort]
    # "How many expenses" computes with no column.
    ledgers = (column for column in reader.fields.called("money") if column.is_ledger)
    column = next((column for column in columns if column and column.is_measure), None) or next(ledgers, None)
    if not column:
        return query
    kinds = reader.flows(column)
    if len(kinds) == 2 and column in reader.fields.called("money") and column.is_ledger:
        raise reader.refusal("flows")
    if len(kinds) != 1 or column in reader.fields.called(kinds[0]):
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


def by_currency(reader: Reader, query: Query, *, can_group: bool = True) -> Query:
    """Where a column says each row's currency, dollars are not added to yen."""
    amounts = [column for column in reader.fields.meaning("money") if not re.search(CURRENCY, column.name)]
    if not any(measure.field and measure.field.name == a.name for measure in query.measures for a in amounts):
        return query
    grouped = [group.field for group in query.groups]
    where = " AND ".join(["true", *(condition.sql for condition in query.conditions)])
    for column in reader.fields.texts:
        if column in grouped or not re.search(r"(?i)currency|\bccy\b|币种|货币", column.name):
            continue
        if (
            len(found := column.fetch(f"DISTINCT {column.sql}", f"WHERE {where} AND {column.sql} NOTNULL"))
            > 1
        ):
            if not can_group or query.direction or query.share or query.over or query.having:
                raise reader.refusal("currencies", reader.say.listed(sorted(found)))
            query.groups.append(Group(column))
    return query


def by_flow(reader: Reader, query: Query) -> Query:
    """Where a column says which way each amount went, what came in is not added to what went out."""
    used = {condition.field for condition in query.conditions} | {group.field for group in query.groups}
    money = reader.fields.called("money")
    is_summed = any(
        m.function == "sum" and m.field in money and not m.field.is_ledger for m in query.measures if m.field
    )
    where = " AND ".join(["true", *(condition.sql for condition in query.conditions)])
    for column in (text for text in reader.fields.texts if is_summed and text.flows and text not in used):
        if column.fetch(f"count(DISTINCT {column.sql})", f"WHERE {where}")[0] > 1:
            if query.direction or query.share or query.over or query.having:
                raise reader.refusal("flows")
            query.groups.append(Group(column))
    return query
