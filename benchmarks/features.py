"""Times each feature from a plain request, through the window and through the command line.

The window has its models loaded, and is timed from Enter to the finished reply. The command is timed whole,
so it includes start-up and loading. Each has a home of its own, so no extraction is cached.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.common import options, print_table, timed
from benchmarks.skills import csv, folder_of, pdf, prose, routes, table_pdf
from tests.support import web
from tests.support.window import User, pause


def features(desk, url):
    """For each feature, the skill that it ends with, then a small and a large (input, words, attachments)."""
    desk.mkdir()

    def on(words, make, unit, *sizes, suffix=".pdf"):
        name = "-".join(words.split()[:2])
        return [(f"{n:,} {unit}", words, [make(desk / f"{name}-{n}{suffix}", n)]) for n in sizes]

    def several(words, *sizes):
        return [
            (f"{n} files", words, [pdf(desk / f"{words[:5]}-{n}-{k}.pdf", 2) for k in range(n)])
            for n in sizes
        ]

    def said(**requests):
        return [(label.replace("_", " "), words, []) for label, words in requests.items()]

    pages = {"100 words": f"{url}/0", "100,000 words": f"{url}/long"}
    return {
        "Chat": (None, said(greeting="hi there", question="why do leaves change colour? One sentence.")),
        "Calculate": (
            "calculate",
            said(percentage="what is 12% of 850", long="what is (1840 + 275) * 3.5 / 7 - 96"),
        ),
        "Convert": (
            "convert_units",
            said(length="7 miles in km", temperature="convert 375 fahrenheit to celsius"),
        ),
        "Weather": (
            "get_weather",
            said(card="weather in Leeds", with_answer="do I need an umbrella in Leeds tomorrow?"),
        ),
        "Reminder": (
            "set_reminder",
            said(
                timer="set a timer for 12 minutes", repeat="remind me every Monday at 9am to put the bins out"
            ),
        ),
        "Read": ("read_document", on("read this", pdf, "pages", 2, 1000)),
        "Ask a document": (
            "ask_documents",
            on("how many pumps did the orchard sell in June?", pdf, "pages", 2, 1000),
        ),
        "Summarize": ("summarize_text", on("summarize this", pdf, "pages", 2, 200)),
        "Rewrite": (
            "rewrite_text",
            [(f"{8 * n} words", f"make this more formal: {prose(n)}", []) for n in (1, 12)],
        ),
        "Extract tables": ("extract_tables", on("extract the tables to Excel", table_pdf, "rows", 10, 1000)),
        "Query a table": (
            "query_table",
            on("total amount for pumps?", csv, "rows", 100, 10**6, suffix=".csv"),
        ),
        "Chart": ("plot_table", on("bar chart of amount by item", csv, "rows", 100, 10**6, suffix=".csv")),
        "Merge PDFs": ("edit_pdf", several("merge these", 2, 30)),
        "Batch": ("count_words", several("count the words in each of these", 2, 30)),
        "Move files": (
            "organize_files",
            on("move the files in this folder into Scans", folder_of, "files", 10, 1000, suffix=""),
        ),
        "Web page": ("fetch_webpage", [(label, f"fetch {address}", []) for label, address in pages.items()]),
        "Plan": (
            "save_file",
            on("pull out the table, then save it as table.md", table_pdf, "rows", 10, 1000),
        ),
    }


def through_window(user, words, attachments):
    user.window.new_chat()
    pause(0.3)
    reply, seconds = timed(user.ask, words, *attachments)
    return [(call.skill, call.status) for call in user.core.log.of_request(reply.request)], seconds


def command(*words):
    return subprocess.run(
        [sys.executable, "-m", "deskhand", *words, "--json"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=True,
    ).stdout


def through_command(words, attachments):
    printed, seconds = timed(command, "ask", words, "--yes", *(f"--attach={path}" for path in attachments))
    return [(call["skill"], call["status"]) for call in json.loads(printed)["calls"]], seconds


def measure(home, url, only, start):
    """Each feature's inputs and seconds. A request that went wrong gives its calls in place of a time."""
    os.environ["DESKHAND_HOME"] = str(home)
    command("config", "set", "weather.url", url)
    ask, found = start(), {}
    for name, (skill, inputs) in features(home.with_suffix(".desk"), url).items():
        for label, words, attachments in inputs if not only or name in only else ():
            calls, seconds = ask(words, attachments)
            right = (skill, "ok") in calls if skill else not calls
            found.setdefault(name, []).append((label, seconds if right else f"wrong: {calls}"))
    return found


def main():
    parser = options(__doc__)
    parser.add_argument("--only", nargs="+", metavar="FEATURE")
    given = parser.parse_args()
    os.environ.update(DESKHAND_MODEL=given.model, DESKHAND_OFFLINE="1")
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    user = User()

    def open_window():
        user.start().approving = True
        through_window(user, "hello", [])
        return lambda *request: through_window(user, *request)

    with tempfile.TemporaryDirectory() as folder, web.serving({}) as server:
        server.routes.update(routes(server.url))
        window = measure(Path(folder, "window"), server.url, given.only, open_window)
        user.quit()
        line = measure(Path(folder, "line"), server.url, given.only, lambda: through_command)
    print_table(
        ["Feature", "Small", "Window, s", "Command, s", "Large", "Window, s", "Command, s"],
        [
            [
                name,
                *(
                    cell
                    for (label, shown), (_, printed) in zip(window[name], line[name], strict=True)
                    for cell in (label, shown, printed)
                ),
            ]
            for name in window
        ],
    )


if __name__ == "__main__":
    main()
