"""Times every skill on a small and a large input, and the runner's own cost for a call."""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import SimpleDocTemplate, Table

from benchmarks.common import fresh_core, options, print_table, timed
from deskhand.assistant import context
from deskhand.events import Frontend
from deskhand.registry.manifest import Manifest, Skill
from deskhand.runtime.scope import Scope
from tests.support import web

IDLE_SECONDS = 0.5
"""Between calls, as between a user's requests, so that the spare interpreter is ready."""

STORED = 1000

_PARTS = (
    ["The harbour", "The northern depot", "The orchard", "Our workshop", "The night shift", "The ferry line"],
    ["shipped", "repaired", "ordered", "inspected", "sold", "stored"],
    ["crates", "pumps", "bicycles", "lamps", "barrels", "ladders"],
    ["January", "March", "June", "August", "October"],
)


def sentences(count, seed=0):
    chance = random.Random(seed)
    return [
        "{} {} {n} {} in {}.".format(*map(chance.choice, _PARTS), n=chance.randrange(10, 999))
        for _ in range(count)
    ]


def prose(count, seed=0):
    lines = sentences(count, seed)
    return "\n\n".join(" ".join(lines[start : start + 6]) for start in range(0, count, 6))


def pdf(path, pages):
    canvas = Canvas(str(path))
    canvas.setTitle(path.name)
    for page in range(pages):
        for line, text in enumerate(sentences(40, page)):
            canvas.drawString(60, 780 - 18 * line, text)
        canvas.showPage()
    canvas.save()
    return str(path)


def rows(count):
    return [("item", "amount"), *((_PARTS[2][n % 6], n % 997) for n in range(count))]


def table_pdf(path, count):
    SimpleDocTemplate(str(path)).build(
        [Table(rows(count), style=[("GRID", (0, 0), (-1, -1), 0.5, "black")], repeatRows=1)]
    )
    return str(path)


def csv(path, count):
    path.write_text("".join(f"{item},{amount}\n" for item, amount in rows(count)))
    return str(path)


def folder_of(path, count):
    path.mkdir()
    for n in range(count):
        (path / f"scan-{n}.txt").write_text(str(n))
    return str(path)


def routes(url):
    results = [(f"Report {n}", f"{url}/{n}", "A report.") for n in range(20)]
    pages = {f"/{n}": web.page(f"Report {n}", *prose(12, n).split("\n\n")) for n in range(20)}
    large = {
        "/long": web.page("A long report", *prose(12_000).split("\n\n")),
        "/small.json": {"fine": True},
        "/large.json": [{"id": n, "name": f"row {n}"} for n in range(20_000)],
        "/small.bin": bytes(10_000),
        "/large.bin": bytes(100 * 2**20),
    }
    return pages | large | web.searxng(results) | web.open_meteo()


def cases(desk, url):
    """For each skill, two pairs of an input's description and the arguments."""
    tables = {"100 rows": csv(desk / "small.csv", 100), "1,000,000 rows": csv(desk / "large.csv", 10**6)}
    folders = {f"{n:,} files": folder_of(desk / f"files-{n}", n) for n in (10, 1000)}
    texts = {"50 words": prose(6), "100,000 words": prose(12_000)}
    passages = {"8 words": prose(1), "100 words": prose(12)}

    def documents(skill):
        """Its own files, so that no skill gains from what another left in the extraction cache."""
        return {label: pdf(desk / f"{skill}-{n}.pdf", n) for label, n in (("1 page", 1), ("200 pages", 200))}

    def each(inputs, name, /, **more):
        return [(label, {name: value, **more}) for label, value in inputs.items()]

    return {
        "read_document": each(documents("read"), "path"),
        "extract_tables": each(
            {f"{n:,} rows": table_pdf(desk / f"table-{n}.pdf", n) for n in (10, 1000)}, "path"
        ),
        "describe_file": each(documents("describe"), "path"),
        "ask_documents": each(
            {k: [v] for k, v in documents("ask").items()},
            "paths",
            question="How many pumps did the orchard sell?",
        ),
        "find_files": each(folders, "folder", name="scan-7"),
        "save_file": each(texts, "content", format="docx"),
        "organize_files": each(folders, "folder", action="move", destination="Scans"),
        "edit_pdf": each({f"2 × {k}": [v, v] for k, v in documents("edit").items()}, "files", action="merge"),
        "query_table": each(tables, "path", question="what is the total amount for pumps?"),
        "plot_table": each(tables, "path", question="bar chart of amount by item"),
        "fetch_webpage": each({"100 words": f"{url}/0", "100,000 words": f"{url}/long"}, "url"),
        "search_web": each({"3 results": 3, "20 results": 20}, "top_k", query="reports"),
        "download_file": each({"10 kB": f"{url}/small.bin", "100 MB": f"{url}/large.bin"}, "url"),
        "call_api": each({"1 field": f"{url}/small.json", "20,000 rows": f"{url}/large.json"}, "url"),
        "get_weather": each({"today": "today", "a week": "this week"}, "day", city="Leeds"),
        "summarize_text": each(documents("summarize"), "text"),
        "translate_text": each(passages, "text", to="French"),
        "rewrite_text": each(passages, "text", how="more formal"),
        "extract_fields": each(
            {k: [f"{v} Write to desk@example.com."] for k, v in texts.items()}, "texts", fields=["email"]
        ),
        "compare_texts": [(k, {"old": v, "new": v.replace("pumps", "valves")}) for k, v in texts.items()],
        "count_words": each(texts, "text"),
        "calculate": each(
            {"a percentage": "17.5% of 2340", "100 terms": "+".join(["1.25"] * 100)}, "expression"
        ),
        "convert_units": [
            ("length", {"quantity": "5 miles", "to": "km"}),
            ("compound", {"quantity": "3 kWh/day", "to": "W"}),
        ],
        "get_datetime": [("now", {}), ("in a city", {"place": "Lisbon"})],
        "make_qr_code": each({"10 characters": "x" * 10, "1,000 characters": "x" * 1000}, "text"),
        "set_reminder": each(
            {"a timer": "12 minutes", "a repeat": "every Monday at 9am"}, "when", text="the bins"
        ),
        "list_reminders": [("a few", {}), (f"{STORED:,} reminders", {})],
        "save_note": each({"50 words": prose(6), "2,000 words": prose(240)}, "text"),
        "search_notes": each({"a few": "pumps", f"{STORED:,} notes": "pumps"}, "query"),
        "research_topic": each({"1 page": 1, "3 pages": 3}, "sources", topic="reports"),
        "digest_report": each(documents("digest"), "path"),
    }


def runner_cost(core, desk, count):
    """A logged call to a skill that does nothing, against starting an interpreter that does nothing."""
    (desk / "executor.py").write_text("def run(args, ctx):\n    return {}\n")
    nothing = Skill(
        Manifest(name="nothing", version="1", description="Nothing.", parameters={}), desk, "builtin"
    )
    calls, starts = [], []
    for _ in range(count):
        core.runner.warm()
        time.sleep(IDLE_SECONDS)
        starts.append(timed(subprocess.run, [sys.executable, "-I", "-c", "import json"])[1] * 1000)
        calls.append(timed(core.runner.run, nothing, {}, Scope())[1] * 1000)
    series = {"the runner's own cost": calls, "a bare new interpreter": starts}
    print_table(
        ["ms a call", "median", "slowest"], [(k, statistics.median(v), max(v)) for k, v in series.items()]
    )


def store(core, name, count):
    """The input of these two skills is what has been saved."""
    for text in sentences(count):
        if name == "list_reminders":
            core.reminders.add(text, time.time() + 86_400)
        elif name == "search_notes":
            core.notes.add(text)


def measure(core, scope, name, inputs):
    cells = [name]
    for (label, arguments), stored in zip(inputs, (3, STORED), strict=True):
        store(core, name, stored)
        time.sleep(IDLE_SECONDS / 2)
        call, seconds = timed(core.runner.run, name, arguments, scope)
        cells += [
            label,
            seconds if call.status == "ok" else f"{call.status}: {call.envelope.error['message']}",
        ]
    return cells


def main():
    parser = options(__doc__, sample=20)
    parser.add_argument(
        "--only", nargs="*", metavar="SKILL", help="these skills; with none, the runner alone"
    )
    given = parser.parse_args()
    with fresh_core(given.model) as core, tempfile.TemporaryDirectory() as folder, web.serving({}) as server:
        desk = Path(folder).resolve()
        runner_cost(core, desk, given.sample)
        if given.only == []:
            return False
        server.routes.update(routes(server.url))
        for setting in ("search.url", "weather.url"):
            core.settings.set(setting, server.url)
        table = cases(desk, server.url)
        if untimed := core.registry.snapshot.skills.keys() - table.keys():
            raise SystemExit(f"There are no inputs for {', '.join(untimed)}.")
        scope = Scope(
            Frontend(approve=lambda approval: True),
            paths=frozenset({desk}),
            urls=frozenset(server.url + route for route in server.routes),
            context=context.gather(core.settings),
        )
        names = given.only or list(table)
        if any(core.registry.get(name).manifest.permissions.generate for name in names):
            core.models.writer.count_tokens(["Loading is not timed."])
            core.models.encoder.rerank("Loading", ["is not timed."])
        print()
        measured = [measure(core, scope, name, table[name]) for name in names]
        print_table(["skill", "small", "seconds", "large", "seconds"], measured)
        return not all(isinstance(row[cell], float) for row in measured for cell in (2, 4))


if __name__ == "__main__":
    sys.exit(main())
