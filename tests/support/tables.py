"""Made-up tables, and model-written questions on them with the SQL that answers each."""

import csv
import random
from datetime import date, timedelta
from pathlib import Path
from types import SimpleNamespace

import duckdb
import yaml

from deskhand.sdk import SkillError
from deskhand.sdk.language import language_of

NOW = "2025-07-15T10:00:00+00:00"
QUESTIONS = yaml.safe_load(Path(__file__).with_name("table_questions.yaml").read_text("utf-8"))


def _column(recipe, chance, count):
    match recipe:
        case {"each": values}:
            return values[:count]
        case {"serial": start}:
            return range(start, start + count)
        case {"days": [first, last]}:
            assert isinstance(first, date)
            return sorted(first + timedelta(chance.randint(0, (last - first).days)) for _ in range(count))
        case {"whole": [low, high]}:
            return [chance.randint(low, high) for _ in range(count)]
        case {"money": [low, high]}:
            return [f"{chance.uniform(low, high):.2f}" for _ in range(count)]
    return chance.choices(recipe, k=count)


def make(name, folder):
    recipe, chance = QUESTIONS[name], random.Random(name)
    columns = [_column(column, chance, recipe["rows"]) for column in recipe["columns"].values()]
    with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([list(recipe["columns"]), *zip(*columns, strict=True)])
    return folder / f"{name}.csv"


def _cells(row):
    return {round(cell, 2) if isinstance(cell, int | float) else cell and str(cell) for cell in row}


def is_right(rows, path, sql):
    """Whether the rows are those of `sql`, run by DuckDB on the file itself. They may have more columns."""
    with duckdb.connect() as db:
        db.read_csv(str(path), auto_type_candidates=["BIGINT", "DOUBLE", "DATE", "VARCHAR"]).create("t")
        wanted = [_cells(row) for row in db.sql(sql).fetchall()]
    given = [_cells(row) for row in rows]
    return len(wanted) == len(given) and all(any(row <= other for other in given) for row in wanted)


def context(scratch, question="", generate=None):
    """For calling an executor without the sandbox. By default there is no model."""

    def no_model(*_, **__):
        raise SkillError("no_model", "There is no model.")

    def keep(service, operations):
        return [{"path": operation["source"]} for operation in operations]

    fields = {"now": NOW, "timezone": "UTC", "language": language_of(question)}
    return SimpleNamespace(scratch=scratch, context=fields, generate=generate or no_model, request=keep)
