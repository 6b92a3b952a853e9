"""The calls by which a Linux process confines itself, for good. It must have a single thread."""

import sys

assert sys.platform == "linux"

import ctypes
import os
import resource
import stat
import struct
from contextlib import suppress

from deskhand.sdk import Json

SCOPED_ABI = 6
"""From here on, Landlock keeps signals and abstract sockets inside the sandbox."""

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_SET_SECCOMP, _SET_NO_NEW_PRIVS, _FILTER_MODE = 22, 38, 2
_CAPABILITY_VERSION, _DAC_READ_SEARCH = 0x20080522, 1 << 2

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << bit for bit in range(6))
_MAKE_DIR, _MAKE_FILE, _REFER, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_RIGHTS_KNOWN = {1: 13, 2: 14, 3: 15, 4: 15}
_RIGHTS = {
    "list": _READ_DIR,
    "read": _EXECUTE | _READ_FILE | _READ_DIR,
    # No links, pipes or devices: the host opens files in the scratch folder, and must not be led out of it.
    "write": _FILE_RIGHTS | _READ_DIR | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _REFER,
}

_libc = ctypes.CDLL(None, use_errno=True)


def _call(function: str, *arguments: object) -> int:
    result: int = _libc[function](*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
    return result


def landlock_abi() -> int:
    """0 where the kernel has no Landlock."""
    try:
        return _call("syscall", _CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def _restrict_files(abi: int, grants: dict[str, list[str]]) -> None:
    handled = (1 << _RIGHTS_KNOWN.get(abi, 16)) - 1
    attributes = struct.pack("QQQ", handled, 0, 0b11 if abi >= SCOPED_ABI else 0)
    ruleset = _call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
    for kind, granted in grants.items():
        for path in granted:
            try:
                opened = os.open(path, os.O_PATH)
            except OSError:
                continue
            rights = _RIGHTS[kind] & (
                handled if stat.S_ISDIR(os.fstat(opened).st_mode) else handled & _FILE_RIGHTS
            )
            _call("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, opened), 0)
            # A rule is tied to an inode, and /proc makes a new one for a file that nobody holds open.
            if not path.startswith("/proc/"):
                os.close(opened)
    _call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _drop_capabilities() -> None:
    """Root keeps only its right to read other users' files, which Landlock then narrows."""
    header, sets = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    _call("capget", header, sets)
    _call("capset", header, (ctypes.c_uint32 * 6)(*(held & _DAC_READ_SEARCH for held in sets[:3])))


def confine(rules: Json) -> None:
    """Apply what `linux.rules` made of a policy."""
    for name, wanted in rules["limits"].items():
        hard = resource.getrlimit(getattr(resource, name))[1]
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(getattr(resource, name), (limit, limit))
    # If the machine runs out of memory all the same, this process goes before the user's own.
    with suppress(OSError), open("/proc/self/oom_score_adj", "wb") as score:
        score.write(b"1000")
    if not rules["abi"]:
        return
    if len(os.listdir("/proc/self/task")) > 1:
        raise RuntimeError("A thread was started too early, and would stay unconfined.")
    _call("prctl", _SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _restrict_files(rules["abi"], rules["files"])
    _drop_capabilities()
    code = bytes.fromhex(rules["syscalls"])
    instructions = ctypes.create_string_buffer(code)
    _call(
        "prctl", _SET_SECCOMP, _FILTER_MODE, struct.pack("HP", len(code) // 8, ctypes.addressof(instructions))
    )
