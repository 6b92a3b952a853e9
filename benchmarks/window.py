"""The window's start, its stalls, search, memory and idle CPU, on a home that has seen heavy use."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path

import psutil
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.common import fresh_core, options, print_table, timed
from deskhand import paths
from deskhand.assistant.core import Core
from deskhand.calls import Call, Envelope
from deskhand.events import Message, TextWritten
from tests.support.window import User, pause, write_pdf

PARTS = ("start", "stalls", "search", "idle")
_CHILD = [sys.executable, str(Path(__file__).with_name("window_start.py"))]
_WORDS = [*(f"{a}{b}" for a in ("re", "in", "con", "pre") for b in ("port", "form", "tract", "sent")), "the"]
_CHINESE = ["会议", "报告", "合同", "明天", "预算", "发票"]
_REPLY = (
    "A paragraph with **bold** words, `code` and a [link](https://example.org) that runs on for a line "
    "or two before it ends.\n\n- one point\n- another point\n\n"
    "```python\nfor n in range(3):\n    print(n)\n```\n\n"
)


def _long_pdf():
    return paths.pasted() / "long.pdf"


def fill(messages, calls):
    """Chats of 20 messages, the log, and last a chat of 2,000 messages, which the window opens on."""
    page = "\n".join(" ".join(_WORDS[:14]) for _ in range(40))
    write_pdf(_long_pdf(), *(f"Page {n}\n{page}" for n in range(1000)))
    core = Core()
    draw = random.Random(0)
    with core.database.write():
        for n in range(messages + 2000):
            if n <= messages and n % 20 == 0:
                chat = core.chats.create()
            text = " ".join([*draw.choices(_WORDS, k=20), "".join(draw.choices(_CHINESE, k=3)), f"item{n}"])
            text += f"\n\n{_REPLY}" if n > messages and n % 2 else ""
            core.chats.add(Message(chat, ("user", "assistant")[n % 2], text, f"r{n // 2}"))
        for n in range(calls):
            done = Envelope("ok", {"result": str(n)}, meta={"seconds": 0.01})
            core.log.save(Call("calculate", {"expression": f"{n}"}, f"c{n}", envelope=done))
    core.settings.set("window.chat", chat)
    core.settings.set("window.welcomed", True)
    core.close()


def _until_first_line(command, **variables):
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | variables) as child:
        child.stdout.readline()
        seconds = time.perf_counter() - start
        child.stdout.read()
    assert child.returncode == 0, command
    return seconds


def start(runs):
    commands = [*_CHILD, "empty"], [*_CHILD, "deskhand"], [sys.executable, "-m", "deskhand", "--help"]
    rounds = [[_until_first_line(command) for command in commands] for _ in range(runs)]
    empty, window, usage = map(statistics.median, zip(*rounds, strict=True))
    yield (
        "Window usable",
        f"{window:.2f} s, {window / empty:.1f}x",
        "4x, and 1 s",
        f"empty window: {empty:.2f} s",
    )
    with tempfile.TemporaryDirectory() as home:
        first = _until_first_line(commands[1], DESKHAND_HOME=home)
    yield "The very first start, which makes the database", f"{first:.2f} s", "1 s", ""
    yield "`deskhand --help`", f"{usage:.2f} s", "0.2 s", ""


@contextmanager
def _heartbeat(gaps):
    """Notes the seconds between turns of the event loop, and the process's CPU time in them."""
    last = [time.perf_counter(), time.process_time()]

    def beat():
        now = time.perf_counter(), time.process_time()
        gaps.append((now[0] - last[0], now[1] - last[1]))
        last[:] = now

    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(beat)
    timer.start()
    yield
    pause(0.6)  # What follows an action counts too: the draft is saved, and the lists are refreshed.
    timer.stop()


def _stream(user):
    """1,000 tokens of Markdown, at several times any local model's pace; then a real turn."""

    def write(assistant, front):
        text = _REPLY * 20
        for at in range(0, len(text), 4):
            front.emit(TextWritten(text[at : at + 4]))
            time.sleep(0.005)

    user.session.jobs.submit(user.pane.chat, "", write)
    user.wait_for_reply()
    user.ask("hi there")


def _paste(user):
    QApplication.clipboard().setText("Some words of a long passage. " * 6700)
    user.pane.composer.editor.paste()
    pause(0.6)
    user.ask("count the words in this")


def _drop(user):
    user.drop(_long_pdf())
    assert "1000" in user.wait_for_reply().text.replace(",", "")


def _scroll(user):
    log = user.window.log
    bar = log.view.verticalScrollBar()
    while log.entries.canFetchMore():
        bar.setValue(bar.maximum())
        pause(0.002)
    for value in range(bar.maximum(), 0, -bar.maximum() // 50):
        bar.setValue(value)
        pause(0.002)


def stalls(user, calls):
    for name, action in {
        "nothing happens": lambda user: pause(1),
        "streaming into a 2,000-message chat": _stream,
        "pasting and sending 200 kB": _paste,
        "dropping a 1,000-page PDF": _drop,
        f"scrolling {calls:,} log rows": _scroll,
    }.items():
        with _heartbeat(gaps := []):
            action(user)
        wall, cpu = (1000 * max(column) for column in zip(*gaps, strict=True))
        yield f"Longest stall while {name}", f"{wall:.0f} ms", "50 ms", f"in CPU time: {cpu:.0f} ms"


def search(user, messages):
    """From the end of typing to the list of what was found."""
    sidebar = user.window.sidebar

    def find(words):
        sidebar.search.setText(words)
        sidebar.refresh()
        user.wait(lambda: sidebar.searched == words)

    seconds = [
        timed(find, words)[1]
        for words in ("the", "report inform", "item777", "会议", "con", "预算发票", "absent")
    ]
    sidebar.search.clear()
    median = f"median of {len(seconds)}: {1000 * statistics.median(seconds):.0f} ms"
    yield f"Slowest search of {messages:,} messages", f"{1000 * max(seconds):.0f} ms", "100 ms", median


def _busy_seconds(processes, seconds):
    def used():
        return sum(sum(process.cpu_times()[:2]) for process in processes if process.is_running())

    before = used()
    time.sleep(seconds)
    return used() - before


def idle(seconds):
    """The real command, once it has loaded its models and finished what it prepares in the background."""
    with subprocess.Popen([*_CHILD, "deskhand", "--stay"], stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        window, deadline = psutil.Process(child.pid), time.monotonic() + 150
        while _busy_seconds([window, *window.children(True)], 8) > 0.1 and time.monotonic() < deadline:
            pass
        busy = _busy_seconds([window, *window.children(True)], seconds)
        memory = window.memory_info().rss
        child.terminate()
    yield "Memory of the window's process, models loaded", f"{memory / 1e6:.0f} MB", "250 MB", ""
    yield "CPU of all its processes when idle", f"{busy / seconds:.1%}", "none", f"over {seconds} s"


def measure(args):
    if "start" in args.parts:
        yield from start(args.sample)
    if "idle" in args.parts:
        yield from idle(10)
    if {"stalls", "search"} & set(args.parts):
        user = User().start()
        user.ask("what is 2 + 2")  # It waits for the models.
        if "search" in args.parts:
            yield from search(user, args.rows)
        if "stalls" in args.parts:
            yield from stalls(user, args.rows)
            memory = psutil.Process().memory_info().rss
            yield "Memory after all of those", f"{memory / 1e6:.0f} MB", "250 MB", "with the benchmark's own"
        user.quit()


def main():
    parser = options(__doc__, sample=7)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--rows", type=int, default=100_000, help="messages, and calls in the log")
    args = parser.parse_args()
    if not os.environ.get("DISPLAY") and sys.platform == "linux":
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with fresh_core(args.model):
        # In another process, so that this one's memory is the window's.
        with ProcessPoolExecutor(1, get_context("spawn")) as filler:
            filler.submit(fill, args.rows, args.rows).result()
        print_table(["Measure", "Result", "Limit", "Beside it"], list(measure(args)))


if __name__ == "__main__":
    main()
