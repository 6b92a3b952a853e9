"""Adding a skill, with the user's consent to what it asks for, and taking one away."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path

from deskhand import paths
from deskhand.assistant.core import Core
from deskhand.assistant.workshop.sources import skill_folders
from deskhand.events import Approval, Frontend
from deskhand.registry import consent, copies
from deskhand.registry.consent import WORDINGS, Say, in_words, visible
from deskhand.registry.folders import user_root
from deskhand.registry.loading import ManifestError, load_skill
from deskhand.registry.manifest import Skill
from deskhand.registry.registry import workflow_faults
from deskhand.runtime import environments
from deskhand.runtime.mcp.programs import environment_of
from deskhand.sdk import Denied, SkillError


@contextmanager
def candidate(folder: Path) -> Iterator[Skill]:
    """A skill that may not be installed, loaded from a copy, so that what was shown is what runs."""
    with copies.staged(folder) as (copy, revision, _):
        yield replace(load_skill(copy, "user"), origin=folder, revision=revision)


def require_fit(core: Core, skills: list[Skill]) -> dict[str, Skill]:
    """All skills as they would be with these. Raises if one of these could not be among them."""
    installed = core.registry.snapshot.skills
    for number, skill in enumerate(skills):
        holder = installed.get(skill.name)
        if holder and holder.source in ("builtin", "mcp"):
            kind = "a built-in skill" if holder.source == "builtin" else "an MCP tool"
            raise SkillError("name_taken", f"The name {skill.name} is taken by {kind}.")
        if skill.name in (other.name for other in skills[:number]):
            raise SkillError("name_taken", f"Two skills in it are named {skill.name}. Add one's own folder.")
    together = installed | {skill.name: skill for skill in skills}
    for name, fault in workflow_faults(together).items():
        raise ManifestError(f"{name} could not run: {fault}")
    return together


def require_consent(
    core: Core, skills: list[Skill], together: dict[str, Skill], front: Frontend, say: Say = str.format
) -> None:
    """One question for all, about what goes beyond the user's earlier consent."""
    questions = []
    for skill in skills:
        if more := core.registry.unconsented(skill, together):
            wording = WORDINGS["update" if core.registry.consented(skill.name) else "install"]
            title = visible(say(wording, name=skill.name, version=skill.manifest.version[:40]))
            questions.append(Approval(title, in_words(more, say)))
    if len(questions) > 1:
        lines = [
            line for asked in questions for line in (asked.title, *(f"  {text}" for text in asked.lines))
        ]
        questions = [Approval(say(WORDINGS["install_several"], count=len(skills)), lines)]
    if questions and not front.approve(questions[0]):
        raise Denied("not_approved", "What it asks for was not allowed, so nothing was changed.")


def add(core: Core, source: str, front: Frontend, say: Say = str.format, *, trial: bool = False) -> list[str]:
    """Install or update all the skills of a folder, a zip or a git address, or none. Gives their names."""
    registry = core.registry
    registry.reload()
    with ExitStack() as held:
        scratch = Path(held.enter_context(tempfile.TemporaryDirectory(prefix=".", dir=copies.root())))
        skills = []
        for folder in skill_folders(core, source.strip(), scratch, front):
            try:
                skills.append(held.enter_context(candidate(folder)))
            except ManifestError as error:
                which = source if folder.parent == scratch else folder.name
                raise ManifestError(f"{which} cannot be installed: {error.message}") from error
        together = require_fit(core, skills)
        require_consent(core, skills, together, front, say)
        for skill in skills:
            core.runner.environments.of_skill(skill, front)
        # While this lock is held, no reload takes a folder that is being replaced for one that is gone.
        with core.database.write():
            for skill in skills:
                asked = consent.asks(skill, together)
                # The old version stays in use until the reload, and may ask for other things.
                registry.consent(skill.name, consent.union(registry.consented(skill.name), asked))
                if trial:
                    registry.set_trial(skill.name, True)
                _put_in_place(skill, registry.snapshot.skills.get(skill.name))
    registry.reload()
    for skill in skills:
        registry.consent(skill.name, consent.asks(skill, together))
    return [skill.name for skill in skills]


def _put_in_place(skill: Skill, old: Skill | None) -> None:
    """An update takes its forerunner's folder, and with that its list of versions."""
    assert skill.origin
    root = paths.private_folder(user_root())
    if old and old.origin:
        place = old.origin
        if place.resolve() == skill.origin.resolve():
            return
        _put_aside(place)
    elif skill.origin.absolute().parent == root:
        return
    else:
        place = _unused(root / skill.name)
    shutil.move(skill.folder, place)


def _unused(path: Path) -> Path:
    numbered = (path.with_name(f"{path.name}-{number}") for number in range(2, 10**6))
    return next(place for place in chain([path], numbered) if not os.path.lexists(place))


def _put_aside(folder: Path) -> Path:
    """It may hold the only copy of the user's own work, or their `.git`."""
    aside = paths.private_folder(paths.home() / "removed-skills")
    return Path(shutil.move(folder, _unused(aside / f"{folder.name}-{time.strftime('%Y%m%d-%H%M%S')}")))


def remove(core: Core, name: str) -> Path:
    """Take away a skill, or a folder that could not be loaded. Gives where the folder is kept."""
    registry = core.registry
    registry.reload()
    snapshot = registry.snapshot
    broken = [folder for folder in snapshot.problems if folder.name == name and folder.parent == user_root()]
    skill = snapshot.skills.get(name)
    if broken and (not skill or skill.source in ("builtin", "mcp")):
        folder = broken[0]
    elif (skill := snapshot.get(name)).origin and skill.source != "builtin":
        folder = skill.origin
    else:
        kind = "is built in" if skill.source == "builtin" else "goes only with its MCP server"
        raise SkillError("not_removable", f"{name} {kind}. You can switch it off.")
    kept = _put_aside(folder)
    registry.reload()
    drop_unused_packages(core)
    return kept


def drop_unused_packages(core: Core) -> None:
    environments.keep_only(
        {
            environment_of(skill.tool.server) if skill.tool else environments.place_of_skill(skill)
            for skill in core.registry.snapshot.skills.values()
        }
    )
