"""What works on this machine, found by trying it."""

import os
import shutil
from collections.abc import Iterator

from deskhand import paths
from deskhand.assistant.core import Core
from deskhand.sandbox.probe import Check, enforced
from deskhand.sdk import SkillError

_LOW_DISK = 1 << 30


def _keyring(core: Core) -> Check:
    try:
        return Check("keyring", True, core.secrets.status())
    except SkillError as error:
        return Check("keyring", False, error.message)


def _skills(core: Core) -> Iterator[Check]:
    snapshot = core.registry.snapshot
    yield Check("skills", True, f"{len(core.registry.enabled())} of {len(snapshot.skills)} are on")
    for folder, problem in snapshot.problems.items():
        yield Check(f"skill {folder.name}", False, problem)


def _input_method() -> Iterator[Check]:
    # PySide6 ships Qt's plugin for ibus alone; fcitx 5 answers to that protocol too.
    if "fcitx" in (os.environ.get("QT_IM_MODULE") or os.environ.get("XMODIFIERS", "")):
        yield Check(
            "input method", False, "To type Chinese with fcitx, start Deskhand with QT_IM_MODULE=ibus."
        )


def examine(core: Core) -> list[Check]:
    verdict = next(iter(core.database.query("pragma quick_check")[0].values()))
    free = shutil.disk_usage(paths.home()).free
    models = {"chat model": core.models.state, "embedding model": core.models.encoder_state}
    return [
        *enforced(),
        *(Check(name, state.usable, state.detail) for name, state in models.items()),
        _keyring(core),
        *_skills(core),
        Check("database", verdict == "ok", f"{core.database.path}: {verdict}"),
        Check("disk", free > _LOW_DISK, f"{free / 1e9:.1f} GB free"),
        Check(
            "network",
            True,
            "offline: nothing leaves this machine" if core.settings.offline else "skills may go online",
        ),
        *_input_method(),
    ]
