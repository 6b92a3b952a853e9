"""The seccomp filter: the system calls that a confined process may make. All others fail.

It closes what Landlock leaves open, on old kernels above all. Left out on purpose: chmod, chown, utime,
xattrs and truncate (files outside scratch); ptrace, process_vm_* and pidfd_* (other processes); keyctl (the
kernel's keyring); io_uring (calls that this filter would not see); inotify (names in other folders); System V
IPC and memfd (memory that no limit counts); mounts and namespaces.
"""

import sys

assert sys.platform == "linux"

import errno
import fcntl
import os
import socket
import tempfile
import termios
from collections.abc import Iterator
from functools import cache

_ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek close close_range creat
    dup dup2 dup3 pipe pipe2 sendfile splice tee copy_file_range fsync fdatasync ftruncate flock fadvise64
    readahead stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat rename renameat
    renameat2 link linkat brk mmap munmap mremap mprotect madvise msync mincore membarrier get_mempolicy mbind
    pkey_alloc pkey_free pkey_mprotect map_shadow_stack poll ppoll select pselect6 epoll_create epoll_create1
    epoll_ctl epoll_wait epoll_pwait epoll_pwait2 eventfd eventfd2 signalfd signalfd4 timerfd_create
    timerfd_settime timerfd_gettime futex futex_waitv rseq set_robust_list set_tid_address arch_prctl
    fork vfork execve execveat wait4 waitid exit exit_group restart_syscall rt_sigaction rt_sigprocmask
    rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack pause alarm getitimer setitimer
    timer_create timer_settime timer_gettime timer_getoverrun timer_delete nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getpid getppid gettid getpgrp getpgid getsid getuid
    geteuid getgid getegid getresuid getresgid getgroups capget getrlimit setrlimit getrusage getpriority
    getcpu getrandom uname sysinfo sched_yield sched_getaffinity sched_getparam sched_getscheduler
    sched_get_priority_min sched_get_priority_max sendto sendmsg sendmmsg recvfrom recvmsg recvmmsg shutdown
    getsockname getpeername getsockopt setsockopt
"""
_INT = 0xFFFFFFFF
_NEW_NAMESPACES = 0x7E020000
_CLONE_PARENT = 0x8000
_SET_NAME, _GET_NAME, _SET_VMA = 15, 16, 0x53564D41
_UNIFIED_NUMBERS = range(424, 512)
_PID = 0x3A5C7E19
"""Stands for the process's own id, so that the filter is compiled once."""

_Test = tuple[int, int, int]
"""An argument's position, a mask, and what the masked argument must equal."""


def _conditional(network: bool, signals_scoped: bool) -> Iterator[tuple[str, list[_Test]]]:
    # Before Landlock ABI 3, O_TRUNC empties a file that is opened only for reading.
    for name, flags in (("open", 1), ("openat", 2)):
        yield name, [(flags, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY)]
        for mode in (os.O_WRONLY, os.O_RDWR):
            yield name, [(flags, os.O_ACCMODE, mode)]
    yield "clone", [(0, _NEW_NAMESPACES | _CLONE_PARENT, 0)]
    # Other requests set a file's attributes, or have the kernel signal another process.
    for request in ("TCGETS", "TIOCGWINSZ", "FIONREAD", "FIONBIO", "FIOCLEX", "FIONCLEX"):
        yield "ioctl", [(1, _INT, getattr(termios, request))]
    for command in ("DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL", "GETLK", "SETLK", "SETLKW"):
        yield "fcntl", [(1, _INT, getattr(fcntl, f"F_{command}"))]
    for option in (_SET_NAME, _GET_NAME, _SET_VMA):
        yield "prctl", [(0, _INT, option)]
    for name in ("prlimit64", "sched_setaffinity"):
        yield name, [(0, _INT, 0)]
    yield "setpriority", [(0, _INT, os.PRIO_PROCESS), (1, _INT, 0)]
    for name in ("kill", "tgkill"):
        yield name, [] if signals_scoped else [(0, _INT, _PID)]
    # Event loops need a connected pair. A datagram pair could send to any Unix socket, the keyring's too.
    for kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):
        yield "socketpair", [(0, _INT, socket.AF_UNIX), (1, 0xF, kind)]
    if network:
        yield from (("connect", []), ("bind", []))
        for family in (socket.AF_INET, socket.AF_INET6):
            for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM):
                yield "socket", [(0, _INT, family), (1, 0xF, kind)]


@cache
def _compiled(network: bool, signals_scoped: bool) -> bytes:
    import pyseccomp as seccomp

    # libseccomp kills a process that calls through another architecture's table.
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    allowed = set()
    always: list[tuple[str, list[_Test]]] = [(name, []) for name in _ALLOWED.split()]
    for name, tests in (*always, *_conditional(network, signals_scoped)):
        if (number := seccomp.resolve_syscall(seccomp.Arch.NATIVE, name)) >= 0:
            allowed.add(number)
            rules.add_rule(seccomp.ALLOW, number, *(seccomp.Arg(i, seccomp.MASKED_EQ, *t) for i, *t in tests))
    # Libraries fall back from a recent call (clone3, openat2) only if it seems not to exist.
    for number in set(_UNIFIED_NUMBERS) - allowed:
        rules.add_rule(seccomp.ERRNO(errno.ENOSYS), number)
    # Callers do without these if they seem unsupported. Reserved space would escape the limit on a file.
    for name in ("fallocate", "listxattr", "llistxattr", "flistxattr"):
        rules.add_rule(seccomp.ERRNO(errno.EOPNOTSUPP), name)
    # These succeed and do nothing: the process group is what gets killed, so nobody may leave it.
    for name in ("setsid", "setpgid"):
        rules.add_rule(seccomp.ERRNO(0), name)
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def program(pid: int, network: bool, signals_scoped: bool) -> bytes:
    """The filter, in BPF, for one process. Unless Landlock scopes signals, it may signal only itself."""
    placeholder, own = (number.to_bytes(4, sys.byteorder) for number in (_PID, pid))
    return _compiled(network, signals_scoped).replace(placeholder, own)
