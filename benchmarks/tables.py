"""How often query_table is right, asks back, or is wrong; against SQL that the model writes."""

import statistics
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.common import fresh_core, options, print_table, sample, timed
from deskhand.runtime.scope import Scope
from deskhand.sdk.language import language_of
from tests.support.tables import NOW, QUESTIONS, is_right, make

PARTS = ("plain", "open", "unseen")


def outcome(envelope, path, sql):
    if envelope.status != "ok":
        return "asked" if sql else "right"
    return "right" if sql and is_right(envelope.data["rows"], path, sql) else "wrong"


def model_sql(core, path, question):
    """The usual way: the model reads the first lines and writes the SQL."""
    head = "\n".join(path.read_text("utf-8").splitlines()[:4])
    prompt = (
        f"The DuckDB table `data` begins:\n{head}\n\nWrite one SQL query, and nothing else, for: {question}"
    )
    text = core.models.writer.generate([{"role": "user", "content": prompt}], max_tokens=100).text
    return text[max(0, text.upper().find("SELECT")) :].split("```")[0].split(";")[0]


def main():
    parser = options(__doc__, sample=1000)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--baseline", type=int, default=20, help="cases of the last part for the baseline")
    parser.add_argument("--show", action="store_true", help="print each case that is not right")
    given = parser.parse_args()
    with fresh_core(given.model) as core, tempfile.TemporaryDirectory() as folder:
        desk = Path(folder).resolve()
        paths = {name: make(name, desk) for name in QUESTIONS}
        core.models.writer.count_tokens(["Loading is not timed."])
        counts, seconds = defaultdict(Counter), defaultdict(list)

        def ask(path, question, by_model):
            context = {"now": NOW, "timezone": "UTC", "language": language_of(question)}
            asked = {"sql": model_sql(core, path, question)} if by_model else {"question": question}
            scope = Scope(paths=frozenset({desk}), context=context)
            return core.runner.run("query_table", {"path": str(path), **asked}, scope).envelope

        runs = [(part, given.sample, False) for part in given.parts] + [
            (given.parts[-1], given.baseline, True)
        ]
        for part, count, by_model in runs:
            cases = [
                (name, *case) for name, table in QUESTIONS.items() for case in table.get(part, {}).items()
            ]
            label = f"{part}, the model's own SQL" if by_model else part
            for name, question, sql in sample(cases, count):
                envelope, taken = timed(ask, paths[name], question, by_model)
                counts[label][result := outcome(envelope, paths[name], sql)] += 1
                seconds[label].append(taken)
                if given.show and result != "right":
                    print(result, repr(question), envelope.error or envelope.data["query"], flush=True)
        print_table(
            ["questions", "cases", "right", "asked back or failed", "wrong", "median s", "slowest s"],
            [
                (
                    label,
                    n.total(),
                    n["right"],
                    n["asked"],
                    n["wrong"],
                    statistics.median(seconds[label]),
                    max(seconds[label]),
                )
                for label, n in counts.items()
            ],
        )


if __name__ == "__main__":
    main()
