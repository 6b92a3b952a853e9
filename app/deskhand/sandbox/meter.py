"""The limits that the kernel keeps only for each process and each file, or not at all."""

import shutil
from pathlib import Path

from deskhand.sandbox import scratch
from deskhand.sandbox.policy import Policy, Usage
from deskhand.sdk import SkillError

_RESERVE = 256 * 2**20
_SMALL = 64 * 2**20


def _stopped(code: str, why: str) -> SkillError:
    return SkillError(code, f"The skill was stopped: {why}.")


class Meter:
    def __init__(self, policy: Policy, folder: Path) -> None:
        self._policy, self._folder = policy, folder
        self._least_free = min(_RESERVE, shutil.disk_usage(folder).free - _SMALL)

    def excess(self, used: Usage) -> SkillError | None:
        policy = self._policy
        if used.processes > policy.processes or used.threads > policy.threads:
            allowed = f"{policy.processes} processes and {policy.threads} threads"
            return _stopped("too_many_processes", f"it may have {allowed}")
        if used.memory > policy.memory_mb << 20:
            return _stopped("out_of_memory", f"it may use {policy.memory_mb} MB of memory")
        if scratch.size(self._folder) + used.unlinked > policy.disk_mb << 20:
            allowed = f"{scratch.MAX_ENTRIES:,} files and {policy.disk_mb} MB, all readable"
            return _stopped("disk_limit", f"its scratch folder may hold {allowed}")
        # Whoever is writing: a deleted file that is only mapped into memory shows nowhere else.
        if shutil.disk_usage(self._folder.parent).free < self._least_free:
            return _stopped("disk_limit", "the disk is nearly full")
        return None
