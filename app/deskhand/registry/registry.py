"""The installed skills, with their switches, consents and versions."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from deskhand.registry import consent, copies, mcp_tools, workflows
from deskhand.registry.folders import Folders, State, Version
from deskhand.registry.manifest import Skill
from deskhand.sdk import Json, SkillError
from deskhand.store.database import Database
from deskhand.store.settings import Settings


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Never changed: a reload that finds a difference makes a new one."""

    skills: dict[str, Skill] = field(default_factory=dict)
    problems: dict[Path, str] = field(default_factory=dict)
    """Why each broken folder, or its latest edit, was left out."""

    @cached_property
    def asks(self) -> dict[str, Json]:
        """What the skills that need the user's consent ask for."""
        others = (skill for skill in self.skills.values() if skill.source != "builtin")
        return {skill.name: asked for skill in others if (asked := consent.asks(skill, self.skills))}

    def get(self, name: str) -> Skill:
        if skill := self.skills.get(name):
            return skill
        for folder, problem in self.problems.items():
            if folder.name == name:
                raise SkillError("invalid_manifest", f"{name} could not be loaded: {problem}")
        raise SkillError("unknown_skill", f"There is no skill named {name}.")


class Registry:
    def __init__(self, database: Database) -> None:
        self._settings = Settings(database)
        self._folders = Folders(database, self.forget)
        self._reloading = threading.Lock()
        self._built_from: object = None
        self._sound: set[str] = set()
        self.snapshot = Snapshot()
        self.reload()

    def reload(self) -> None:
        """Look for new, changed and removed skills. Called before each request."""
        with self._reloading:
            states, servers = self._folders.scan(), self._settings.under(mcp_tools.SETTING)
            sources = [(state.folder, state.live, state.problem) for state in states], servers
            if sources != self._built_from:
                self.snapshot = self._build(states, servers)
                self._built_from = sources

    def _build(self, states: list[State], servers: Json) -> Snapshot:
        live = self._folders.skills(states)
        skills: dict[str, Skill] = {}
        problems = {}
        for state in states:
            if state.problem:
                problems[state.path] = state.problem + _kept(live.get(state.folder))
        found = [live[state.folder] for state in states if state.folder in live]
        # A copy of a skill's folder must not take the name from the original.
        found.sort(key=lambda s: (s.source != "builtin", s.name != (s.origin or s.folder).name))
        for skill in (*found, *(s for entry in servers.items() for s in mcp_tools.skills_of(*entry))):
            if (holder := skills.setdefault(skill.name, skill)) is not skill:
                problems[_place(skill)] = f"the name {skill.name} is taken by {_place(holder)}"
        # The tests check the built-in workflows, which spares most starts the import of Jinja.
        if any(skill.manifest.steps and skill.source != "builtin" for skill in skills.values()):
            problems |= self._settle_workflows(skills)
        return Snapshot(skills, problems)

    def _settle_workflows(self, skills: dict[str, Skill]) -> dict[Path, str]:
        """Replace each workflow that cannot run among these skills by a version that can, or take it out."""
        problems = {}
        for name in workflow_faults(skills):
            if fault := workflow_faults(skills).get(name):
                place = _place(skills[name])
                earlier = (skill for skill in self._folders.earlier(place) if skill.name == name)
                good = next((s for s in earlier if name not in workflow_faults(skills | {name: s})), None)
                skills[name] = good or skills[name]
                problems[place] = fault + _kept(good)
        for name, fault in workflow_faults(skills).items():
            problems[_place(skills.pop(name))] = fault
        return problems

    def mend(self, skill: Skill) -> None:
        """Before its first call in this process: copy a skill again if its copy was damaged."""
        if skill.revision not in self._sound:
            if copies.drop_if_damaged(skill.revision):
                self.reload()
            self._sound.add(skill.revision)

    def get(self, name: str) -> Skill:
        return self.snapshot.get(name)

    def enabled(self, snapshot: Snapshot | None = None) -> set[str]:
        """The skills that may run: switched on, and asking for no more than the user consented to."""
        snapshot = snapshot or self.snapshot
        off = {name for name, on in self._settings.under("switch").items() if not on}
        consents = self._settings.under("consent") if snapshot.asks else {}
        off |= {
            name for name, asked in snapshot.asks.items() if consent.beyond(asked, consents.get(name, {}))
        }
        return snapshot.skills.keys() - off

    def asks(self, name: str) -> Json:
        return consent.asks(self.get(name), self.snapshot.skills)

    def consented(self, name: str) -> Json:
        granted: Json = self._settings.get(f"consent.{name}", {})
        return granted

    def consent(self, name: str, asked: Json) -> None:
        self._settings.set(f"consent.{name}", asked)

    def unconsented(self, skill: Skill, among: Mapping[str, Skill]) -> Json:
        """What a skill, installed or not, asks for beyond what the user has agreed to under its name."""
        return consent.beyond(consent.asks(skill, among), self.consented(skill.name))

    def switch(self, name: str, on: bool) -> None:
        """Switching a skill on records consent to what it asks for now."""
        asked = self.asks(name)
        self._settings.set(f"switch.{name}", on)
        if on:
            self.consent(name, asked)

    def on_trial(self, name: str) -> bool:
        """Whether the user is asked before each of its calls."""
        return bool(self._settings.get(f"trial.{name}"))

    def set_trial(self, name: str, on: bool) -> None:
        self._settings.set(f"trial.{name}", on or None)

    def versions(self, name: str) -> list[Version]:
        """Newest first; none for a skill that is not in one of the user's folders."""
        skill = self.get(name)
        return (
            self._folders.versions(_place(skill), skill.revision) if skill.source in ("user", "agent") else []
        )

    def roll_back(self, name: str, wanted: str | None = None) -> Version:
        """Go to the version with this id or number, or else the one before. The folder is left as it is."""
        versions = self.versions(name)
        if wanted is None:
            choices = [before for version, before in pairwise(versions) if version.live]
        else:
            choices = [version for version in versions if wanted in (version.id, version.version)]
        if not choices:
            which = f"version {wanted}" if wanted else "earlier version"
            raise SkillError("unknown_version", f"{name} has no {which} to go back to.")
        self._folders.choose(_place(self.get(name)), choices[0].id)
        self.reload()
        return choices[0]

    def forget(self, name: str) -> None:
        """Once a skill is removed, another of its name starts afresh."""
        for kind in ("switch", "consent", "trial"):
            self._settings.set(f"{kind}.{name}", None)


def _place(skill: Skill) -> Path:
    return skill.origin or skill.folder


def _kept(skill: Skill | None) -> str:
    return f" (version {skill.manifest.version} stays in use)" if skill else ""


def workflow_faults(skills: dict[str, Skill]) -> dict[str, str]:
    return workflows.problems({name: skill.manifest for name, skill in skills.items()})
