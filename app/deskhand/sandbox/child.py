"""Where every skill process begins. It waits for its job, confines itself, and only then loads the skill."""

import importlib.util
import json
import os
import select
import signal
import sys

from deskhand.sandbox import executor

if sys.platform == "linux":
    from deskhand.sandbox.linux_kernel import confine

_IDLE_SECONDS = 0.2


def _end_with(host: int) -> None:
    """Where the kernel does not end this process with the host, a thread does."""
    import threading

    import psutil

    def watch() -> None:
        try:
            psutil.Process(host).wait()
        finally:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _use_idle_time() -> None:
    """A dropped PDF is the commonest job, and loading PDFium takes longer than reading one."""
    if sys.platform != "win32" and not select.select([0], [], [], _IDLE_SECONDS)[0]:
        importlib.import_module("deskhand.sdk.reading.pdf")


def main() -> None:
    _use_idle_time()
    if not (line := sys.stdin.buffer.readline()):
        return
    job = json.loads(line)
    os.environ.update(job["environment"])
    os.chdir(job.get("folder") or os.environ["TMPDIR"])
    if job["rules"] is None:
        _end_with(job["host"])
    elif sys.platform == "linux":
        # A failed search leaves each folder's listing cached. Of some, only the modules stay readable.
        importlib.util.find_spec("no such module")
        confine(job["rules"])
    # The host sends nothing more until it has this, so no input is left in a buffer at the exec.
    os.write(1, b"confined\n")
    if command := job.get("command"):
        if sys.platform != "win32":
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execv(command[0], command)
    executor.serve(job["executor"], job["packages"])
