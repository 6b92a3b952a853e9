"""From the parts of a question to a query."""

import re

from deskhand.sdk.tables.asking.fields import Field
from deskhand.sdk.tables.asking.measures import (
    amounts_of,
    by_time,
    compared_groups,
    measures_of,
    usual_measure,
)
from deskhand.sdk.tables.asking.money import by_currency, by_flow, with_money_flow
from deskhand.sdk.tables.asking.parts import Parts
from deskhand.sdk.tables.asking.query import Group, Measure, Query
from deskhand.sdk.tables.asking.ranking import rank
from deskhand.sdk.tables.asking.reader import Reader
from deskhand.sdk.tables.asking.words import holds, listed, stems

_PEOPLE = re.compile(r"(?i)\b(?:people|persons)\b|(?:多少|几)[个名位]?人|人数")
_PER_HEAD = re.compile(r"(?i)\bper person\b|人均|每人平均")
_SAID_OF_WHOLE = re.compile(r"(?:percent|%|share|proportion|fraction).* (?:is|are|was|were) (.*)")


def plan(reader: Reader, parts: Parts) -> Query:
    query = Query(list(parts.conditions), groups=list(parts.groups), having=parts.having)
    if parts.has("trend") and not query.groups:
        if not reader.fields.dates:
            raise reader.refusal("no_dates", reader.question)
        query.groups = [by_time(reader.date([]))]
    # In "the average discount percentage", no share is asked for.
    is_share = parts.has("share") and not (parts.columns and {"avg", "median"} & set(parts.functions))
    if parts.has("duplicate"):
        _duplicates(reader, parts, query)
    elif parts.having:
        _passing_groups(reader, parts, query)
    elif parts.ranks or parts.has("sort") or parts.direction:
        if is_share and not parts.columns:
            raise reader.refusal("beyond", "%")
        rank(reader, parts, query)
    elif is_share:
        _share(reader, parts, query)
    else:
        # In "who bought A or B", the answer is neither A nor B.
        tested = [condition.field for condition in parts.conditions]
        is_choice = parts.has("which") and all(subject.field in tested for subject in parts.subjects)
        query.groups += compared_groups(parts, query.groups) if parts.has("apart") or is_choice else []
        _unranked(reader, parts, query)
    _refuse_all_or_any(reader, parts, query)
    return by_flow(reader, by_currency(reader, with_money_flow(reader, query)))


def _refuse_all_or_any(reader: Reader, parts: Parts, query: Query) -> None:
    """The customers who bought A and B need a row for each, and a condition sees one row at a time."""
    if parts.ranks:
        return
    things = [subject.field for subject in parts.subjects]
    things += [
        measure.field for measure in query.measures if measure.function == "distinct" and measure.field
    ]
    for condition in parts.conditions:
        is_open = condition.is_joined and all(group.field is not condition.field for group in query.groups)
        if is_open and any(thing is not condition.field and not thing.unique for thing in things):
            raise reader.refusal("all_or_any", reader.say.listed(condition.values))


def _unranked(reader: Reader, parts: Parts, query: Query) -> None:
    # 多少 is "how many" as well as "how much".
    is_how_many = (
        parts.has("much") and not reader.question.isascii() and not parts.columns and not parts.functions
    )
    if "count" in parts.functions or (is_how_many and (parts.subjects or parts.has("record"))):
        _count(reader, parts, query)
    elif parts.functions:
        query.measures = measures_of(reader, parts, parts.functions, [])
        if wholes := _wholes(reader, parts, query):
            _mean_of_wholes(reader, wholes[0], query)
        # The customers in "the average age of customers" are the rows.
        elif parts.has("apart", "which", "list") or not parts.has("record"):
            query.groups += [s for s in parts.subjects if parts.has("which", "list") or not s.field.unique]
    elif query.groups or parts.has("much", "apart", "spread"):
        _figures(reader, parts, query)
    else:
        _listing(reader, parts, query)
    _mean_of_totals(parts, query)


def _wholes(reader: Reader, parts: Parts, query: Query) -> list[Group]:
    """The orders in "the average order value" and the people in 人均, where each has several rows."""
    if parts.functions != ["avg"] or not all(m.field and m.field.adds_up for m in query.measures):
        return []
    named = [s for s in parts.subjects if (s.field.thing or s.field.words) in listed("bills")]
    named += [Group(column) for column in reader.fields.people if _PER_HEAD.search(reader.question)]
    return [whole for whole in named if not whole.field.unique and whole not in query.groups]


def _mean_of_wholes(reader: Reader, whole: Group, query: Query) -> None:
    if query.groups or len(query.measures) > 1:
        raise reader.refusal("beyond", reader.question)
    query.groups, query.measures, query.over = [whole], [Measure("sum", query.measures[0].field)], "avg"


def _count(reader: Reader, parts: Parts, query: Query) -> None:
    counted = list(parts.subjects)
    if counted and not query.groups and (len(counted) > 1 or parts.has("apart", "spread", "list", "which")):
        query.groups = [] if parts.has("distinct") else [counted.pop(0)]
    query.measures = measures_of(reader, parts, [*parts.functions, "count"], counted)
    if counted and counted[0].grain and not query.groups:  # on how many days
        query.groups, query.measures, query.over = counted[:1], [Measure()], "count"
    # Where a person has several rows, "how many people" is not the number of rows.
    people = reader.fields.people
    if (
        query.measures == [Measure()]
        and _PEOPLE.search(reader.question)
        and len(people) == 1
        and not people[0].unique
    ):
        query.measures.insert(0, Measure("distinct", people[0]))
    elif query.measures == [Measure()] and parts.has("distinct") and not parts.subjects:
        raise reader.refusal("beyond", reader.question)
    # "How many laptops" may be the rows or the sum of their quantities, so both are given.
    units = reader.fields.called("quantity")
    is_thing = any(condition.field.kind == "text" for condition in parts.conditions) and not parts.has(
        "record"
    )
    if (
        is_thing
        and len(units) == 1
        and query.measures == [Measure()]
        and "how many" in reader.question.lower()
    ):
        query.measures.insert(0, Measure("sum", units[0]))


def _figures(reader: Reader, parts: Parts, query: Query) -> None:
    """No function is named, as in "sales by region" or "how much was food"."""
    if not query.groups and not parts.has("much"):
        query.groups = parts.subjects[:1]
    implied = parts.has("much", "apart") and not parts.has("record")
    columns = parts.columns or (reader.fields.usual if implied else [])
    counted = [subject for subject in parts.subjects if subject not in query.groups]
    query.measures = [usual_measure(column) for column in columns] or measures_of(
        reader, parts, ["count"], counted
    )
    if query.groups:
        return
    if parts.has("spread") and columns:
        query.groups, query.measures = [Group(columns[0])], [Measure()]
    elif parts.has("apart") and not columns[1:]:
        raise reader.refusal("beyond", reader.question)
    elif not all(column.adds_up for column in columns):
        _rows(reader, query, columns)


def _listing(reader: Reader, parts: Parts, query: Query) -> None:
    # "What did she buy" asks for no number.
    columns = [] if all(mark.value == "sold" for mark in parts.numbers) else parts.columns
    subjects = parts.subjects
    are_rows = parts.has("record") and query.conditions and not parts.has("which", "distinct")
    if (
        columns
        and not subjects
        and all(column.adds_up for column in columns)
        and not parts.has("list", "which")
    ):
        query.measures = [Measure("sum", column) for column in columns]
    elif subjects and not columns and not are_rows and not any(subject.field.unique for subject in subjects):
        query.groups, query.measures = list(subjects), [Measure()]
    elif parts.has("record", "which") or (parts.has("list") and not subjects and query.conditions):
        _rows(reader, query, [])
    elif columns or subjects or query.conditions or parts.has("list"):
        _rows(reader, query, [*(subject.field for subject in subjects), *columns])
    else:
        raise reader.refusal("nothing")


def _rows(reader: Reader, query: Query, shown: list[Field]) -> None:
    """Whole rows, or some columns after those that tell the rows apart."""
    chosen = [condition.field for condition in query.conditions if condition.values and not condition.grain]
    names = [*chosen, *reader.fields.called("name"), *reader.fields.texts][: 2 if chosen else 1]
    query.measures, query.shown = [], list(dict.fromkeys([*names, *shown])) if shown else []


def _mean_of_totals(parts: Parts, query: Query) -> None:
    """As in "average monthly spending", or "orders a day on average"."""
    if "avg" not in parts.functions or len(query.groups) != 1 or len(query.measures) != 1:
        return
    [measure] = query.measures
    if measure.function in ("count", "distinct"):
        query.over = "avg"
    elif parts.has("mean of totals") and measure.field and measure.field.adds_up:
        query.measures, query.over = [Measure("sum", measure.field)], "avg"


def _duplicates(reader: Reader, parts: Parts, query: Query) -> None:
    columns = [subject.field for subject in parts.subjects] + parts.columns
    query.groups = [Group(column) for column in columns or reader.fields]
    query.measures, query.having = [Measure()], "> 1"
    if "count" in parts.functions and parts.has("record") and parts.subjects:
        query.over = "count"  # how many customers came more than once


def _passing_groups(reader: Reader, parts: Parts, query: Query) -> None:
    """The customers with more than 3 orders, or how many there are."""
    functions = list(parts.functions)
    if "count" in functions and (len(functions) > 1 or parts.numbers or parts.compared):
        query.over = functions.pop(functions.index("count"))
    query.groups = query.groups or parts.subjects[:1]
    query.measures = measures_of(reader, parts, functions or ["sum"], [])
    if not query.groups or parts.ranks or parts.has("share") or len(query.measures) > 1:
        raise reader.refusal("beyond", parts.having)


def _share(reader: Reader, parts: Parts, query: Query) -> None:
    """A period narrows the whole, and the last other condition is the part of it."""
    columns = [] if "count" in parts.functions else parts.columns
    periods = [c for c in query.conditions if c.field.kind == "date" and "IS NULL" not in c.sql]
    options = [c for c in query.conditions if c not in periods and not c.field.flows]
    options = options or ([] if query.groups or parts.subjects else query.conditions)
    if len(options) > 2:
        raise reader.refusal("beyond", reader.say.listed(condition.words for condition in options))
    if options and not (columns and query.groups):
        repeated = [subject.field for subject in parts.subjects if not subject.field.unique]
        if any(holds(stems(reader.question), c.thing or c.words) for c in repeated) and not query.groups:
            raise reader.refusal("beyond", reader.question)  # a share of the customers, not of their rows
        # In "what share were cancelled in the North", the North is the whole.
        said = _SAID_OF_WHOLE.search(reader.question.lower())
        stated = [c for c in options if said and c.values and said[1].startswith(c.values[0].lower())]
        query.part = (stated or options)[-1]
        query.conditions.remove(query.part)
    elif groups := query.groups or parts.subjects[:1]:
        query.groups = groups
        if not columns and not parts.has("record") and "count" not in parts.functions:
            columns = amounts_of(reader, groups[0])
    elif columns:  # a column of percentages
        _rows(reader, query, columns)
        return
    else:
        raise reader.refusal("nothing")
    query.share, query.measures = True, [Measure("sum", reader.one_of(columns)) if columns else Measure()]
