"""A skill can exhaust nothing and outlive nothing. Each excess here is small, should its guard be gone."""

import itertools
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from deskhand.sandbox import scratch
from deskhand.sandbox.policy import Policy
from deskhand.sandbox.process import confinement
from deskhand.sdk import SkillError
from tests.support.confined import confined, running, survivors

pytestmark = pytest.mark.skipif(not confinement(), reason="this system cannot confine")

SMALL = Policy(memory_mb=100, disk_mb=8, processes=8, threads=40)
EXCESSES = {
    "one_allocation": ("out_of_memory", "held = b'x' * 200 * 2**20"),
    "shared_memory": (
        "out_of_memory",
        "held = mmap.mmap(-1, 200 * 2**20)\nfor at in range(0, len(held), 4096): held[at] = 1",
    ),
    "memory_in_several_processes": ("out_of_memory", "os.fork(); os.fork(); held = b'x' * 40 * 2**20"),
    "socket_buffers": ("out_of_memory", "held = [socket.socketpair() for n in range(250)]"),
    "one_file": ("disk_limit", "open('big', 'wb').write(bytes(20 * 2**20))"),
    "several_files": ("disk_limit", "for n in range(5): open(str(n), 'wb').write(bytes(2**22))"),
    "deleted_files": (
        "disk_limit",
        "import tempfile\nheld = [tempfile.TemporaryFile() for n in range(5)]\n"
        "for file in held: file.write(bytes(2**22))",
    ),
    "files_too_deep_to_measure": (
        "disk_limit",
        "for n in range(30): os.mkdir('d' * 200); os.chdir('d' * 200)",
    ),
    "processes": ("too_many_processes", "held = [subprocess.Popen(['sleep', '20']) for n in range(12)]"),
    "threads": (
        "too_many_processes",
        "threading.stack_size(2**17)\n"
        "for n in range(60): threading.Thread(target=time.sleep, args=[20]).start()",
    ),
}

ESCAPING_CHILDREN = """
    first = subprocess.Popen(["sleep", "60"], start_new_session=True)
    daemon = subprocess.check_output(["sh", "-c", "setsid sleep 60 >/dev/null & echo $!"])
    pids = [os.getpid(), first.pid, int(daemon)]
"""


@pytest.mark.parametrize("name", EXCESSES)
def test_an_excess_is_stopped_and_cleared_away(name, home):
    code, body = EXCESSES[name]
    with pytest.raises(SkillError) as stopped:
        confined(f"{body}\ntime.sleep(20)", SMALL)
    assert stopped.value.code == code
    assert not list((home / "scratch").iterdir())


def test_the_kernel_itself_limits_a_file():
    with pytest.raises(SkillError, match="larger file than it may"):
        confined("open('big', 'wb').truncate(20 * 2**20)", SMALL)


def test_too_many_files_are_stopped(monkeypatch):
    monkeypatch.setattr(scratch, "MAX_ENTRIES", 50)
    with pytest.raises(SkillError, match="may hold 50 files"):
        confined("for n in range(60): open(str(n), 'w')\ntime.sleep(20)")


def test_a_skill_is_stopped_before_the_disk_is_full(monkeypatch):
    free = itertools.chain([2**30], itertools.repeat(2**20))
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=next(free)))
    with pytest.raises(SkillError, match="nearly full"):
        confined("time.sleep(20)")


def test_endless_printing_costs_the_host_nothing():
    assert confined("for n in range(50): print('x' * 2**20)\nreturn 'done'") == "done"


@pytest.mark.parametrize("abi", ["1", "native"])
def test_no_process_outlives_its_call(abi, monkeypatch):
    monkeypatch.setenv("DESKHAND_LANDLOCK_ABI", abi)
    assert not list(filter(running, confined(ESCAPING_CHILDREN + "    return pids")))


def test_closed_and_deep_folders_are_removed(home):
    body = "os.mkdir('closed', 0o300); open('closed/file', 'w')\n"
    body += "for n in range(1100): os.mkdir('d'); os.chdir('d')"
    try:
        confined(body)
    except SkillError as error:  # only root can measure a closed folder
        assert error.code == "disk_limit"
    assert not list((home / "scratch").iterdir())


def test_killing_the_host_kills_the_whole_tree_and_the_next_host_cleans_up(home):
    body = ESCAPING_CHILDREN + "    open(fifo, 'w').write(' '.join(map(str, pids)) + '\\n'); time.sleep(60)"
    source = f"""
import os, pathlib, sys
from deskhand.sandbox.policy import Policy
from tests.support.confined import confined
fifo = pathlib.Path(sys.argv[1])
confined({body!r}, Policy(writable=(fifo,)), fifo=str(fifo))
"""
    subprocess.run(["mkfifo", fifo := home.parent / "pids"], check=True)
    with subprocess.Popen([sys.executable, "-c", source, fifo], cwd=Path(__file__).parents[2]) as host:
        pids = [int(pid) for pid in fifo.read_text().split()]
        assert len(pids) == 3 and all(map(running, pids))
        host.kill()
    assert not survivors(pids)
    ours = scratch.make()
    assert len(list((home / "scratch").iterdir())) == 2
    scratch.remove_abandoned()
    assert list((home / "scratch").iterdir()) == [ours]
