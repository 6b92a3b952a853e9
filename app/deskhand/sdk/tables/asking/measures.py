"""What is computed, and for which groups, where the question leaves it unsaid."""

from deskhand.sdk.tables.asking.fields import Field
from deskhand.sdk.tables.asking.parts import Parts
from deskhand.sdk.tables.asking.query import Group, Measure
from deskhand.sdk.tables.asking.reader import Reader


def measures_of(reader: Reader, parts: Parts, functions: list[str], counted: list[Group]) -> list[Measure]:
    """What `functions` compute. `counted` are the columns whose different values a count is of."""
    named = parts.columns
    others = [function for function in dict.fromkeys(functions) if function != "count"]
    count: list[Measure] = []
    if "count" in functions:
        are_units = (
            set(named) & set(reader.fields.called("quantity")) and not counted and not parts.has("record")
        )
        if are_units or parts.has("units"):
            return [Measure(others[0] if others else "sum", column) for column in named]
        things = [group.field for group in counted if not group.field.unique]
        count = [Measure("distinct", things[0]) if things else Measure()]
        # In "how many orders did we sell in total", nothing is added up.
        only_verbs = all(mark.source == "synonym" and not mark.is_joined for mark in parts.numbers)
        if not named or (only_verbs and others in ([], ["sum"])):
            return count
        others = others or ["sum"]
    columns = named or implied_columns(reader, parts)
    if len(others) == len(named) > 1:
        return [*count, *map(Measure, others, named)]
    if others == ["avg", "sum"] and not any(word in reader.question for word in (" and ", "和", ",")):
        others = ["avg"]  # the average total
    return [*count, *(Measure(function, column) for column in columns for function in others)]


def implied_columns(reader: Reader, parts: Parts) -> list[Field]:
    columns = [column for column in parts.compared if column.is_measure][-1:] or reader.fields.usual
    if not columns:
        raise reader.refusal("no_numbers")
    return columns


def usual_measure(column: Field) -> Measure:
    return Measure("sum" if column.adds_up else "avg", column)


def amounts_of(reader: Reader, group: Group) -> list[Field]:
    """What to show for each group when the question does not say; none means the number of rows."""
    table = reader.fields
    return table.meaning("money")[:1] or (table.measures[:1] if group.field.unique or group.grain else [])


def by_time(column: Field) -> Group:
    """The finest grain that leaves a readable number of groups."""
    [days] = column.fetch(f"date_diff('day', min({column.usable}), max({column.sql}))")
    return Group(column, "day" if (days or 0) <= 62 else "month" if days <= 366 * 6 else "year")


def compared_groups(parts: Parts, taken: list[Group]) -> list[Group]:
    """In "compare North and South" or "June or July", the alternatives are the groups."""
    free = (c for c in parts.conditions if not any(c.field is group.field for group in taken))
    return [Group(condition.field, condition.grain) for condition in free if len(condition.values) > 1]
