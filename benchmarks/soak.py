"""Thousands of mixed calls, good and bad, and what the host holds before and after."""

import gc
import random
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil
import yaml

from benchmarks.common import fresh_core, options, print_table, timed
from deskhand import paths
from deskhand.assistant import context
from deskhand.events import Frontend, TextWritten
from deskhand.runtime.scope import Scope
from tests.support.confined import executor
from tests.support.web import serving

MAX_GROWTH_MB = 10

SKILLS = {
    "echo": ("open('file', 'w').write(text); ctx.progress(1); return text", {}),
    "fail": ("print('x' * 10**5); raise ValueError", {}),
    "crash": ("subprocess.Popen(['sleep', '60']); os._exit(1)", {}),
    "spin": ("while True: pass", {"timeout": 0.05}),
    "rest": ("time.sleep(0.5)", {}),
    "dial": ("socket.socket()", {}),
    "stopped": ("ctx.show('started'); time.sleep(60)", {}),
    "shell": ("pass", {"command": ["sh", "-c", "read call; echo '{\"data\": 1}'"]}),
    "flow": (
        "pass",
        {"steps": [{"id": "a", "skill": "echo", "for_each": "'ab' | list", "with": {"text": "a"}}]},
    ),
}


def install():
    for name, (body, fields) in SKILLS.items():
        folder = paths.private_folder(paths.home() / "skills" / name)
        manifest = {"name": name, "version": "1", "description": name, "parameters": {}} | fields
        (folder / "skill.yaml").write_text(yaml.safe_dump(manifest))
        (folder / "executor.py").write_text(executor(body))


def cases(file, url):
    """Each is a skill, its arguments and the status that it must end with."""
    return [
        ("echo", {"text": "x" * 20_000}, "ok"),
        ("fail", {}, "error"),
        ("crash", {}, "error"),
        ("spin", {}, "timeout"),
        ("dial", {}, "denied"),
        ("stopped", {}, "cancelled"),
        ("shell", {}, "ok"),
        ("flow", {}, "ok"),
        ("calculate", {"expression": "17.5% of 2340"}, "ok"),
        ("calculate", {}, "error"),
        ("count_words", {"text": str(file)}, "ok"),
        ("call_api", {"url": url}, "ok"),
        ("save_note", {"text": "The boiler was serviced."}, "ok"),
    ]


def held(core):
    """The least of a few samples. A leak is in each, but not a socket or pipe that is about to close."""
    samples = [_sample(core) for _ in range(4)]
    return {name: min(sample[name] for sample in samples) for name in samples[0]}


def _sample(core):
    """Taken after a lone call that lasts until the next spare interpreter has started."""
    core.runner.run("rest", {}, Scope())
    gc.collect()
    host = psutil.Process()
    return {
        "memory (MB)": round(host.memory_info().rss / 2**20, 1),
        "descriptors": host.num_fds(),
        "processes": len(host.children(recursive=True)),
        "scratch folders": len(list((paths.home() / "scratch").iterdir())),
    }


def soak(core, count):
    """What the host holds after the first tenth and at the end, and the calls that ended wrongly."""
    install()
    core.registry.reload()
    file = paths.private_folder(core.settings.output_folder) / "words.txt"
    file.write_text("some words " * 500)
    with serving({"/": {"fine": True}}) as server, ThreadPoolExecutor(2) as pool:
        kinds, wrong = cases(file, server.url), Counter()

        def call(case):
            name, arguments, status = case
            front = Frontend(emit=lambda event: isinstance(event, TextWritten) and front.cancel.set())
            scope = Scope(
                front,
                paths=frozenset({file}),
                urls=frozenset({server.url}),
                context=context.gather(core.settings),
            )
            envelope = core.runner.run(name, arguments, scope).envelope
            if envelope.status != status:
                wrong[f"{name}: {envelope.error}"] += 1
            server.requests.clear()

        # Every kind comes first, so that what is built on first use is not taken for a leak.
        planned = kinds + random.Random(0).choices(kinds, k=max(count - len(kinds), 0))
        early, samples = max(count // 10, len(kinds)), []
        for part in (planned[:early], planned[early:]):
            list(pool.map(call, part))
            samples.append(held(core))
    return *samples, wrong


def leaks(before, after):
    allowed = {"memory (MB)": MAX_GROWTH_MB}
    return [name for name in before if after[name] > before[name] + allowed.get(name, 0)]


def main():
    count = options(__doc__, sample=5000).parse_args().sample
    with fresh_core() as core:
        (before, after, wrong), seconds = timed(soak, core, count)
    print_table(
        ["held by the host", "after a tenth", "at the end"],
        [(k, str(before[k]), str(after[k])) for k in before],
    )
    print(f"\n{count} calls in {seconds:.0f} s. Leaks: {leaks(before, after) or 'none'}.")
    print(f"Wrong endings: {dict(wrong) or 'none'}.")
    return bool(leaks(before, after) or wrong)


if __name__ == "__main__":
    sys.exit(main())
