"""Multi-step and follow-up jobs: how many end in the right state. The others are printed whole."""

import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pikepdf
import yaml
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import SimpleDocTemplate, Table

from benchmarks.common import fresh_core, options, print_table
from deskhand import paths
from deskhand.assistant.assistant import Assistant
from deskhand.assistant.core import Core
from deskhand.events import Frontend
from tests.support.web import Reply, open_meteo, page, searxng, serving

REPORT = """The council approved a new footbridge over the canal on Monday.
The bridge will cost 2.4 million euros.
Work on the bridge starts in March, and the towpath will close for six weeks. The bridge will open in October.
Residents asked for lighting and a ramp for bicycles, and both are in the final design of the bridge.
The old ferry will be sold once the bridge opens. Shops on the east bank expect more visitors."""
MEMO = "The stock check is on Tuesday. Send counts to desk@example.org or store@example.org by noon."
OTTERS = "Otters live along the river and eat fish. They hold their breath for minutes, and sleep in dens. "


def make_files(work):
    work.mkdir()
    texts = {
        "report.txt": REPORT,
        "memo.txt": MEMO,
        "memo2.txt": MEMO.replace("Tuesday", "Thursday"),
        "expenses.csv": "category,amount\nfood,20\ntravel,500\nfood,35\nrent,900\ntravel,40\n",
    } | {f"invoice-{number}.txt": f"Invoice {number}" for number in (101, 102, 103)}
    for name, text in texts.items():
        (work / name).write_text(text, encoding="utf-8")
    for name, count in (("a", 1), ("b", 1), ("c", 1), ("long", 4)):
        canvas = Canvas(str(work / f"{name}.pdf"))
        for number in range(count):
            canvas.drawString(72, 720, f"Sheet {number + 1} of document {name}, kept for the record.")
            canvas.showPage()
        canvas.save()
    rows = [["Month", "Amount"], ["January", "100"], ["February", "200"], ["March", "300"]]
    SimpleDocTemplate(str(work / "spending.pdf")).build(
        [Table(rows, style=[("GRID", (0, 0), (-1, -1), 1, "black")])]
    )


def satisfies(path, wanted):
    if "holds" in wanted:
        return wanted["holds"] in path.read_text(encoding="utf-8-sig").replace("Bridge", "bridge")
    if "pages" in wanted:
        with pikepdf.open(path) as pdf:
            turned = [number for number, sheet in enumerate(pdf.pages, 1) if sheet.obj.get("/Rotate", 0)]
            return len(pdf.pages) == wanted["pages"] and turned == (
                [wanted["turned"]] if "turned" in wanted else []
            )
    return path.stat().st_size > 0


def ends_right(job, core, user, outcomes):
    last = outcomes[-1].message
    done = Counter(call.skill for outcome in outcomes for call in outcome.calls if call.status == "ok")
    matches = {
        pattern: sum(satisfies(path, wanted) for path in user.glob(pattern))
        for pattern, wanted in job.get("files", {}).items()
    }
    return (
        all(text in last.text for text in job.get("reply", ()))
        and Counter(job.get("calls", ())) <= done
        and all(count == job["files"][pattern].get("count", count or 1) for pattern, count in matches.items())
        and not any(any(user.glob(pattern)) for pattern in job.get("gone", ()))
        and bool(last.pending) == job.get("asks", False)
        and ("notes" not in job or any(job["notes"] in note.text for note in core.notes.all()))
        and ("reminders" not in job or any(job["reminders"] in due.text for due in core.reminders.waiting()))
    )


def run_job(job, web, models):
    """Each job has a user of its own. They share the loaded models."""
    with tempfile.TemporaryDirectory() as folder:
        user = Path(folder)
        os.environ.update(
            HOME=folder, XDG_CONFIG_HOME=folder, XDG_DATA_HOME=folder, DESKHAND_HOME=f"{user}/deskhand"
        )
        (user / "Desktop").mkdir()
        make_files(user / "Work")
        with Core() as core:
            vars(core)["models"] = models
            core.settings.set("search.url", web)
            core.settings.set("weather.url", web)
            core.library.add(user / "Work")
            assistant, front, outcomes = Assistant(core), Frontend(approve=lambda approval: True), []
            for turn in job["turns"]:
                words, *attached = [turn] if isinstance(turn, str) else turn
                chat = outcomes[0].message.chat if outcomes else None
                outcomes.append(
                    assistant.ask(words.format(web=web), [user / "Work" / a for a in attached], chat, front)
                )
            return ends_right(job, core, user, outcomes), outcomes


def main():
    parser = options(__doc__)
    parser.add_argument("--only", type=int, nargs="+", help="the jobs' numbers, from 1")
    args = parser.parse_args()
    jobs = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    results = []
    with fresh_core(args.model) as core, serving(open_meteo()) as server:
        os.environ["DESKHAND_CACHE"] = str(paths.cache())
        server.routes |= searxng(
            [("River otters", f"{server.url}/otters", "Otters live along the river.")]
        ) | {
            "/v1/search": lambda asked: {
                "results": [{"name": asked.query["name"], "latitude": 50, "longitude": 9}]
            },
            "/otters": page("River otters", OTTERS * 3, OTTERS * 2),
            "/rates.csv": Reply(b"day,rate\n" + b"".join(b"%d,1.5\n" % day for day in range(7))),
        }
        for number in args.only or range(1, len(jobs) + 1):
            right, outcomes = run_job(jobs[number - 1], server.url, core.models)
            results.append(right)
            print(f"Job {number}: {'right' if right else 'wrong'}", file=sys.stderr, flush=True)
            if not right:
                # Printed whole, to be read for a claim that no call backs.
                print(f"Job {number} went wrong: {jobs[number - 1]['turns']}")
                for outcome in outcomes:
                    print("  ", [(call.skill, call.arguments, call.status) for call in outcome.calls])
                    print("  ", repr(outcome.message.text[:500]), flush=True)
    print_table(
        ["Measure", "Result"], [["Jobs that end in the right state", f"{sum(results)} of {len(results)}"]]
    )


if __name__ == "__main__":
    main()
