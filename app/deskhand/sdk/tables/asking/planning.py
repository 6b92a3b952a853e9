"""From the parts of a question to a query."""

from dataclasses import replace

from deskhand.sdk.tables.asking.fields import Field
from deskhand.sdk.tables.asking.money import with_money_flow
from deskhand.sdk.tables.asking.parts import Parts
from deskhand.sdk.tables.asking.query import Group, Measure, Query
from deskhand.sdk.tables.asking.reader import Reader

_SEVERAL = 10
"""How many "the top customers" are."""


def plan(reader: Reader, parts: Parts) -> Query:
    query = Query(list(parts.conditions), groups=list(parts.groups), having=parts.having)
    if "trend" in parts.flags and not query.groups and reader.fields.dates:
        query.groups = [by_time(reader.date([]))]
    if "duplicate" in parts.flags:
        _duplicates(reader, parts, query)
    elif parts.having:
        _passing_groups(reader, parts, query)
    elif parts.ranks or "sort" in parts.flags or parts.direction:
        _ranking(reader, parts, query)
    elif "share" in parts.flags and not _names_a_rate(parts):
        _share(reader, parts, query)
    else:
        _plain(reader, parts, query)
    return with_money_flow(reader, query)


def by_time(column: Field) -> Group:
    """The finest grain that leaves a readable number of groups."""
    [days] = column.fetch(f"date_diff('day', min({column.usable}), max({column.sql}))")
    return Group(column, "day" if (days or 0) <= 62 else "month" if days <= 366 * 6 else "year")


def usual_measure(column: Field) -> Measure:
    return Measure("sum" if column.adds_up else "avg", column)


def _names_a_rate(parts: Parts) -> bool:
    """In "the average discount percentage", no share is asked for."""
    return bool(parts.numbers) and bool({"avg", "median"} & set(parts.functions))


def measures_of(reader: Reader, parts: Parts, counted: list[Group]) -> list[Measure]:
    """What the functions in the question compute. `counted` are the columns whose values a count is of."""
    numbers = parts.columns
    functions = [function for function in dict.fromkeys(parts.functions) if function != "count"]
    count: list[Measure] = []
    if "count" in parts.functions:
        units = [column for column in numbers if column in reader.fields.called("quantity")]
        if "counted" in parts.flags or (units and not counted and "record" not in parts.flags):
            return [Measure((functions or ["sum"])[0], column) for column in numbers]
        things = [group.field for group in counted if not group.field.unique or group.field.kind == "date"]
        count = [Measure("distinct", things[0]) if things else Measure()]
        is_verb = all(mark.source == "synonym" and "and" not in mark.links for mark in parts.numbers)
        if not numbers or (is_verb and functions in ([], ["sum"])):
            return count
        functions = functions or ["sum"]
    columns = (
        numbers or [column for column in parts.compared[-1:] if column.is_measure] or reader.fields.usual
    )
    if functions and not columns:
        raise reader.refusal("no_numbers")
    if len(functions) == len(columns) > 1 and numbers:
        return [*count, *map(Measure, functions, columns)]
    # 总 and "total" are often only part of a name: "the average total".
    if (
        functions == ["avg", "sum"]
        and reader.fields.called("money") == columns
        and " and " not in reader.question
    ):
        functions = ["avg"]
    return [*count, *(Measure(function, column) for column in columns for function in functions)]


def _plain(reader: Reader, parts: Parts, query: Query) -> None:
    subjects, numbers = parts.subjects, parts.columns
    counts = "count" in parts.functions or (
        "much" in parts.flags
        and not numbers
        and bool(subjects or "record" in parts.flags)
        and not parts.functions
        and not reader.question.isascii()
    )
    if "apart" in parts.flags or "which" in parts.flags:
        query.groups += compared_groups(parts, query.groups)
    if counts:
        is_thing = len(subjects) == 1 and (
            "distinct" in parts.flags or not {"apart", "spread", "list"} & parts.flags or query.groups
        )
        query.measures = measures_of(
            reader,
            replace(parts, functions=[*parts.functions, "count"]),
            subjects if is_thing or query.groups else subjects[1:],
        )
        query.groups += [] if is_thing or query.groups else subjects[:1]
        if is_thing and subjects[0].grain:
            query.groups, query.measures, query.over = [subjects[0]], [Measure()], "count"
        _count_units_too(reader, parts, query)
    elif parts.functions:
        query.measures = measures_of(reader, parts, [])
        idle = "record" in parts.flags and not {"apart", "which", "list"} & parts.flags
        query.groups += [s for s in subjects if not idle and not s.field.unique and s not in query.groups]
        query.groups = query.groups or [s for s in subjects if {"which", "list"} & parts.flags]
    elif query.groups or "much" in parts.flags or {"apart", "spread"} & parts.flags:
        query.groups = query.groups or subjects[:1] * ("much" not in parts.flags)
        wanted = numbers or (
            reader.fields.usual if {"much", "apart"} & parts.flags and "record" not in parts.flags else []
        )
        query.measures = (
            [usual_measure(column) for column in wanted]
            or [
                Measure("distinct", s.field) for s in subjects if s not in query.groups and not s.field.unique
            ][:1]
            or [Measure()]
        )
        if "spread" in parts.flags and numbers and not query.groups:
            query.groups, query.measures = [Group(numbers[0])], [Measure()]
        if "much" in parts.flags and not query.groups and not all(column.adds_up for column in wanted):
            _rows(reader, query, wanted)
    elif (
        numbers
        and not subjects
        and all(column.adds_up for column in numbers)
        and not {"list", "which"} & parts.flags
    ):
        query.measures = [Measure("sum", column) for column in numbers]
    elif (
        subjects
        and not numbers
        and not any(s.field.unique for s in subjects)
        and (
            "which" in parts.flags
            or "distinct" in parts.flags
            or "record" not in parts.flags
            or not query.conditions
        )
    ):
        query.groups, query.measures = list(subjects), [Measure()]
    elif numbers or subjects or query.conditions or {"list", "record"} & parts.flags:
        whole = "record" in parts.flags or "which" in parts.flags
        _rows(reader, query, [] if whole else [*(s.field for s in subjects), *numbers])
    else:
        raise reader.refusal("nothing")
    _average_of_groups(parts, query)


def _rows(reader: Reader, query: Query, shown: list[Field]) -> None:
    """Some columns of the rows, after those that tell the rows apart."""
    names = reader.fields.called("name")[:1] or reader.fields.texts[:1]
    chosen = [condition.field for condition in query.conditions if condition.field.kind == "text"]
    query.measures, query.shown = [], list(dict.fromkeys([*(chosen + names)[:2], *shown])) if shown else []


def compared_groups(parts: Parts, taken: list[Group]) -> list[Group]:
    """In "compare North and South" or "June or July", the alternatives are the groups."""
    found = [
        Group(c.field, "month" if c.field.kind == "date" else "") for c in parts.conditions if c.options > 1
    ]
    found = [replace(group, grain=_grain_of(parts, group.field)) if group.grain else group for group in found]
    return [group for group in found if not any(group.field is other.field for other in taken)]


def _grain_of(parts: Parts, column: Field) -> str:
    words = next(condition.words for condition in parts.conditions if condition.field is column)
    if "–" not in words:
        return "day"
    first, last = (day.strip()[5:7] for day in words.split(" = ")[1].split(" / ")[0].split("–"))
    return {0: "month", 2: "quarter"}.get(int(last) - int(first), "year")


def _count_units_too(reader: Reader, parts: Parts, query: Query) -> None:
    """ "How many laptops" may be the rows or the sum of their quantities, so both are given."""
    units = reader.fields.called("quantity")
    named = any(condition.field.kind == "text" for condition in parts.conditions)
    if (
        query.measures == [Measure()]
        and len(units) == 1
        and named
        and "record" not in parts.flags
        and not parts.subjects
        and "how many" in reader.question.lower()
    ):
        query.measures = [Measure("sum", units[0]), Measure()]


def _average_of_groups(parts: Parts, query: Query) -> None:
    """ "Average monthly spending" and "orders a day on average" are means of totals."""
    if "avg" not in parts.functions or len(query.groups) != 1 or len(query.measures) != 1:
        return
    [measure] = query.measures
    if measure.function in ("count", "distinct"):
        query.over = "avg"
    elif "average of groups" in parts.flags and measure.field and measure.field.adds_up:
        query.measures, query.over = [Measure("sum", measure.field)], "avg"


def _duplicates(reader: Reader, parts: Parts, query: Query) -> None:
    columns = [group.field for group in parts.subjects] + parts.columns
    query.groups = [Group(column) for column in columns or reader.fields]
    query.measures, query.having = [Measure()], "> 1"


def _passing_groups(reader: Reader, parts: Parts, query: Query) -> None:
    """ "Customers with more than 3 orders", or how many there are."""
    functions = list(parts.functions)
    if functions[:1] == ["count"] and (len(functions) > 1 or parts.numbers):
        query.over = functions.pop(0)
    query.groups = query.groups or parts.subjects[:1]
    query.measures = measures_of(reader, replace(parts, functions=functions or ["sum"]), [])[:1]
    if not query.groups or parts.ranks:
        raise reader.refusal("beyond", parts.having)


def _share(reader: Reader, parts: Parts, query: Query) -> None:
    numbers = parts.columns
    query.share = True
    # A period narrows the whole; the last other condition is the part of it.
    options = [c for c in query.conditions if c.field.kind != "date"] or (
        [] if query.groups or parts.subjects else query.conditions
    )
    if len(options) > 2:
        raise reader.refusal("beyond", reader.say.listed(condition.words for condition in options))
    if options and not (numbers and query.groups):
        query.part = options[-1]
        query.conditions.remove(query.part)
    else:
        query.groups = query.groups or parts.subjects[:1]
        if not query.groups:
            raise reader.refusal("nothing")
        numbers = numbers or (
            []
            if "record" in parts.flags or "count" in parts.functions
            else amounts_of(reader, query.groups[0])
        )
    query.measures = [
        Measure("sum", reader.one_of(numbers)) if numbers and "count" not in parts.functions else Measure()
    ]


def amounts_of(reader: Reader, group: Group) -> list[Field]:
    """What to show for each group when the question does not say; none means the number of rows."""
    table = reader.fields
    return table.meaning("money")[:1] or (table.measures[:1] if group.field.unique or group.grain else [])


def _ranking(reader: Reader, parts: Parts, query: Query) -> None:
    numbers, subjects = parts.columns, list(parts.subjects)
    ranks = [mark for mark in parts.ranks if mark.kind != "end"]
    dates = [s for s in subjects if s.field.kind == "date" and not s.grain]
    only_extremes = ranks and not parts.limit and not {"which", "record", "sort", "list"} & parts.flags
    if (
        only_extremes
        and subjects == ([] if numbers else dates)
        and all(mark.kind == "rank" for mark in ranks)
        and (numbers or dates or not query.conditions or query.groups or len(ranks) > 1)
    ):
        columns = numbers or [s.field for s in dates] or reader.fields.usual
        extremes = ["max" if mark.value == "DESC" else "min" for mark in ranks]
        if not query.groups or not parts.functions or "and" in ranks[0].links or len(ranks) > 1:
            functions = [*extremes, *(function for function in parts.functions if function != "count")]
            query.measures = [
                Measure(function, column) for column in columns for function in dict.fromkeys(functions)
            ]
            if query.measures:
                return
    if len({mark.value for mark in ranks}) > 1:
        raise reader.refusal("beyond", reader.say.listed(mark.text for mark in ranks))
    query.direction = ranks[0].value if ranks else parts.direction
    if (
        parts.ranks
        and ("sort" not in parts.flags or parts.limit)
        and ((ranks and len(ranks) == len(parts.ranks)) or parts.limit or not ranks)
    ):
        query.limit = parts.limit or (_SEVERAL if "several" in parts.flags else 1)
    if not ranks and parts.ranks:
        _ends(reader, parts, query)
        return
    if (
        not numbers
        and dates
        and (len(subjects) > 1 or not parts.functions)
        and not any(mark.kind == "most" for mark in ranks)
    ):
        query.sort, query.direction = dates[0].field, query.direction or "ASC"
        query.within, query.groups = query.groups, []
        return
    if "sort" in parts.flags and not numbers and not parts.functions and subjects:
        query.sort, query.direction = subjects[0].field, query.direction or "ASC"
        return
    query.direction = query.direction or "DESC"
    if "apart" in parts.flags and not subjects:
        subjects = compared_groups(parts, [])
    if (
        not subjects
        and query.groups
        and (parts.functions or "sort" in parts.flags or "record" not in parts.flags)
    ):
        subjects, query.groups = query.groups, []
    query.within, query.groups = query.groups, []
    _rank(reader, parts, query, subjects)


def _rank(reader: Reader, parts: Parts, query: Query, subjects: list[Group]) -> None:
    numbers = parts.columns
    is_most = any(mark.kind == "most" for mark in parts.ranks)
    grouped = bool(subjects) and (bool(subjects[0].grain) or not subjects[0].field.unique)
    counts = not numbers and (
        len(subjects) > 1 or "most records" in parts.flags or not reader.fields.measures
    )
    if grouped and (parts.functions or counts):
        functions = parts.functions or ["count"]
        query.measures = measures_of(reader, replace(parts, functions=functions), subjects[1:])[:1]
    elif numbers and not subjects and parts.functions == ["count"]:
        subjects, query.measures = [Group(numbers[0])], [Measure()]
    else:
        column = reader.one_of(
            numbers or [c for c in parts.compared if c.is_measure][-1:] or reader.fields.usual
        )
        if not grouped:
            if set(parts.functions) - {"sum"} or (
                parts.functions and not subjects and "record" not in parts.flags
            ):
                raise reader.refusal("beyond", reader.say.listed(mark.text for mark in parts.ranks))
            query.sort = column
            return
        extreme = "avg" if is_most else "max" if query.direction == "DESC" else "min"
        query.measures = [Measure("sum" if column.adds_up else extreme, column)]
    query.groups = [*query.within, subjects[0]]


def _ends(reader: Reader, parts: Parts, query: Query) -> None:
    """The first or last rows: by date, if there is one and no number of rows is asked for."""
    if parts.functions or query.groups or (len(parts.ranks) > 1):
        raise reader.refusal("beyond", parts.ranks[0].text)
    query.direction = parts.ranks[0].value
    by_date = reader.fields.dates and (not parts.limit or parts.conditions)
    query.sort = reader.date([]) if by_date else reader.fields.position
