"""Keeping Python's own pauses from stalling the window."""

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
