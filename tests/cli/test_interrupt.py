"""Ctrl-C during `deskhand run`."""

import json
import os
import pty
import signal
import subprocess
import sys

import pytest

WAITING = """
import time
def run(args, ctx):
    ctx.progress("Waiting")
    time.sleep(1000)
"""


@pytest.mark.parametrize(("on_trial", "sign"), [(False, b"Waiting"), (True, b"Go ahead?")])
def test_the_call_ends_in_a_cancelled_envelope(core, write_skill, on_trial, sign):
    write_skill("wait", WAITING, timeout=1000)
    core.registry.set_trial("wait", on_trial)
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "deskhand", "run", "wait", "--json"]
    with subprocess.Popen(command, stdin=terminal, stderr=terminal, stdout=subprocess.PIPE) as process:
        os.close(terminal)
        shown = b""
        while sign not in shown:
            shown += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
        envelope = json.loads(process.stdout.read())
    os.close(screen)
    assert (process.returncode, envelope["status"]) == (130, "cancelled")
    assert [call.envelope.as_json() for call in core.log.latest()] == [envelope]
