"""Linux, as the host sees it: a policy becomes Landlock rules, a seccomp filter and resource limits."""

import sys

assert sys.platform == "linux"

import fcntl
import os
import re
import signal
import socket
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from deskhand.sandbox import linux_kernel, linux_syscalls
from deskhand.sandbox.imports import installation
from deskhand.sandbox.policy import Policy, Usage, carve, network_environment, private_folders
from deskhand.sdk import Json

_SYSTEM = """
    /usr /bin /lib /lib64 /nix/store /etc/ld.so.cache /etc/alternatives /etc/fonts /var/cache/fontconfig
    /etc/localtime /etc/timezone /etc/mime.types /etc/ssl/openssl.cnf /etc/crypto-policies
"""
# What duckdb, onnxruntime and rapidocr read to size themselves. No blanket /proc: it shows other processes.
_MACHINE = """
    /dev/zero /dev/random /dev/urandom /proc/cpuinfo /proc/meminfo /proc/self/cgroup /proc/self/stat
    /proc/self/statm /proc/self/status /proc/self/maps /sys/devices/system/cpu /sys/fs/cgroup
"""
_NETWORK = """
    /etc/resolv.conf /etc/hosts /etc/host.conf /etc/nsswitch.conf /etc/gai.conf /etc/services
    /etc/ssl/certs /etc/ssl/cert.pem /etc/ca-certificates /etc/pki/tls/certs /etc/pki/ca-trust
"""
_MEMORY = re.compile(rb"^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)", re.MULTILINE)
_SOCKET_BUFFER = 2**18


@cache
def _supported_abi() -> int:
    try:
        linux_syscalls.program(os.getpid(), False, True)
    except (ImportError, OSError, RuntimeError):  # libseccomp is missing, and Landlock alone is not enough
        return 0
    return linux_kernel.landlock_abi()


def _abi() -> int:
    """DESKHAND_LANDLOCK_ABI caps it, to try what older kernels do; 0 is no confinement."""
    cap = os.environ.get("DESKHAND_LANDLOCK_ABI", "")
    return min(_supported_abi(), int(cap)) if cap.isdecimal() else _supported_abi()


def confinement() -> str | None:
    """What confines files and network here, if anything does."""
    return f"Landlock ABI {abi} and seccomp" if (abi := _abi()) else None


def rules(policy: Policy, pid: int) -> Json:
    """What the process hands to `linux_kernel.confine`."""
    all_tasks = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
    limits = {
        # RLIMIT_AS would count the address space that duckdb and Node.js only reserve.
        "RLIMIT_DATA": policy.memory_mb << 20,
        "RLIMIT_FSIZE": policy.disk_mb << 20,
        "RLIMIT_NOFILE": 1024,
        "RLIMIT_CORE": 0,
        # This counts all of the user's tasks and spares root, so it only backs up the host's own watch.
        "RLIMIT_NPROC": all_tasks + 2 * policy.threads,
    }
    if not (abi := _abi()):
        return {"limits": limits, "abi": 0}
    private = private_folders()
    readable, listed = carve((*_system(), *(path.resolve() for path in policy.readable)), private)
    writable, listed_too = carve((path.resolve() for path in policy.writable), private)
    fixed = _MACHINE.split()
    if policy.network:
        certificates = (value for name, value in network_environment().items() if "proxy" not in name.lower())
        fixed += [*_NETWORK.split(), *certificates]
    files = {
        "read": [*fixed, *map(str, readable)],
        "write": [os.devnull, *map(str, writable)],
        "list": [str(folder) for folder in listed + listed_too],
    }
    syscalls = linux_syscalls.program(pid, policy.network, abi >= linux_kernel.SCOPED_ABI)
    return {"limits": limits, "abi": abi, "files": files, "syscalls": syscalls.hex()}


@cache
def _system() -> set[Path]:
    return {
        path for path in (*(Path(p).resolve() for p in _SYSTEM.split()), *installation()) if path.exists()
    }


@contextmanager
def tether(pid: int) -> Iterator[None]:
    """Have the kernel kill the process's group when the host dies, however it dies.

    The host holds both ends of a socket pair. Whichever closes first, the other sends its owner, the group,
    the signal for I/O, here SIGKILL. PR_SET_PDEATHSIG would miss grandchildren, and follows a thread.
    """
    one, other = socket.socketpair()
    with one, other:
        for end in (one, other):
            fcntl.fcntl(end, fcntl.F_SETOWN, -pid)
            fcntl.fcntl(end, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)
        yield


def kill(pid: int) -> None:
    """Kill the process and all that it started."""
    with suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)


def await_descendants(pid: int) -> None:
    """Wait, briefly, until those that were killed are gone."""
    deadline = time.monotonic() + 2
    with suppress(ProcessLookupError):
        os.killpg(pid, 0)
        while any(map(_alive, _members(pid))) and time.monotonic() < deadline:
            time.sleep(0.002)


def _members(group: int) -> Iterator[Path]:
    for name in filter(str.isdecimal, os.listdir("/proc")):
        with suppress(OSError):
            if os.getpgid(int(name)) == group:
                yield Path("/proc", name)


def _alive(member: Path) -> bool:
    """An orphan that has ended stays listed for as long as init leaves it."""
    try:
        return (member / "stat").read_bytes().rpartition(b")")[2].split()[0] not in (b"Z", b"X")
    except OSError:
        return False


def usage(pid: int) -> Usage:
    processes = threads = memory = 0
    unlinked: dict[int, int] = {}
    for member in _members(pid):
        with suppress(OSError):
            tasks = list((member / "task").iterdir())
            processes, threads = processes + 1, threads + len(tasks)
            # A thread that has ended shows neither memory nor descriptors, and the first may end alone.
            for task in tasks:
                if held := _MEMORY.findall((task / "status").read_bytes()):
                    files = list(_open_files(task))
                    memory += sum(map(int, held)) << 10
                    memory += sum(_SOCKET_BUFFER for file in files if stat.S_ISSOCK(file.st_mode))
                    unlinked |= {file.st_ino: file.st_blocks * 512 for file in files if not file.st_nlink}
                    break
    return Usage(processes, threads, memory, sum(unlinked.values()))


def _open_files(task: Path) -> Iterator[os.stat_result]:
    for descriptor in (task / "fd").iterdir():
        with suppress(OSError):
            yield descriptor.stat()
