"""Tuning Python for a window that stays open all day."""

import gc
import sys
from functools import cache

_SWITCH_SECONDS = 0.0005
"""The window's thread waits this long for a busy worker each time that Qt calls back into Python."""


@cache
def keep_responsive() -> None:
    modules = 0

    def set_imports_aside(phase: str, _: object) -> None:
        # A full collection stops every thread, and would spend 80 ms on what imports made, which lives on.
        nonlocal modules
        if phase == "stop" and modules != len(sys.modules):
            modules = len(sys.modules)
            gc.freeze()

    gc.callbacks.append(set_imports_aside)
    sys.setswitchinterval(_SWITCH_SECONDS)


def release_memory() -> None:
    """From a worker. glibc keeps what a long document needed, although it is free again."""
    import ctypes

    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
