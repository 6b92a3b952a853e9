"""`skills check`: whether a skill is well formed, does what its cases say, and gets the right requests."""

import difflib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from deskhand.assistant import context
from deskhand.assistant.core import Core
from deskhand.assistant.evaluating import default_cases
from deskhand.assistant.handles import readings
from deskhand.assistant.workshop.cases import CASES, Case, read_cases
from deskhand.assistant.workshop.install import candidate, require_consent, require_fit
from deskhand.assistant.workshop.rehearsal import rehearse
from deskhand.events import Frontend, Progress
from deskhand.registry.folders import user_root
from deskhand.registry.loading import MANIFEST, is_skill, read_yaml
from deskhand.registry.manifest import Manifest, Skill
from deskhand.registry.preview import Preview
from deskhand.routing.selector import Selector
from deskhand.runtime import arguments
from deskhand.sdk import SkillError

_FEW_EXAMPLES = 8
_MOST_TRIED = 40


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "note", "fault"]
    about: Literal["manifest", "case", "routing", "false_call", "stolen", "overlap"]
    text: str


def folder_of(core: Core, target: str) -> Path:
    """For a skill's name, or a folder's path. An installed skill is checked as it is saved now."""
    skill = core.registry.snapshot.skills.get(target)
    if skill and skill.source in ("user", "agent") and skill.origin:
        return skill.origin
    for folder in (Path(target).expanduser(), user_root() / target):
        if is_skill(folder):
            return folder.absolute()
    raise SkillError("unknown_skill", f"{target} is neither one of your skills nor a skill's folder.")


def check(core: Core, folder: Path, front: Frontend) -> Iterator[Finding]:
    """A skill's code runs only with consent to what it asks for, which this does not record."""
    try:
        with candidate(folder) as skill:
            together, cases = require_fit(core, [skill]), read_cases(skill.folder)
            yield from list(_manifest_findings(skill, cases)) or [Finding("ok", "manifest", "It is valid.")]
            if calls := [case for case in cases if case.args is not None]:
                require_consent(core, [skill], together, front)
            yield from (_called(core, skill, case, front) for case in calls)
            yield from _Routing(core, skill, front).findings(cases)
    except SkillError as error:
        yield Finding("fault", "manifest", error.message)


def _manifest_findings(skill: Skill, cases: list[Case]) -> Iterator[Finding]:
    if skill.source == "agent":
        return
    manifest, known = skill.manifest, list(Manifest.model_fields)
    for key in read_yaml(skill.folder / MANIFEST):
        if key not in known and not key.startswith("x-"):
            meant = "".join(f" Did you mean {near}?" for near in difflib.get_close_matches(key, known, 1))
            yield Finding("fault" if meant else "note", "manifest", f"The key {key} is ignored.{meant}")
    for name in manifest.required:
        if name not in manifest.properties:
            yield Finding("fault", "manifest", f"{name} is required, but is not among the properties.")
    # An example may lack a required value, since a request may. Only types and choices are held to.
    shapes = {n: {k: s[k] for k in ("type", "enum") if k in s} for n, s in manifest.properties.items()}
    lenient = manifest.model_copy(update={"parameters": {"type": "object", "properties": shapes}})
    for example in manifest.examples:
        try:
            arguments.check(lenient, example.arguments or {}, {})
        except SkillError as error:
            yield Finding("fault", "manifest", f"The example {example.text!r}: {error.message}")
    if len(manifest.examples) < _FEW_EXAMPLES:
        advice = f"Routing is surer with {_FEW_EXAMPLES} or more examples. --draft writes some."
        yield Finding("note", "manifest", advice)
    if not cases:
        yield Finding("note", "manifest", f"There is no {CASES}, so the skill was not run.")


def _called(core: Core, skill: Skill, case: Case, front: Frontend) -> Finding:
    given = json.dumps(case.args, ensure_ascii=False)[:200]
    try:
        fault = case.fault(*rehearse(core, skill, case, front))
    except SkillError as error:
        fault = error.message
    return Finding("fault", "case", f"{given}: {fault}") if fault else Finding("ok", "case", given)


class _Routing:
    """Where requests go with the skill, beside where they go without it."""

    def __init__(self, core: Core, skill: Skill, front: Frontend) -> None:
        self._core, self._skill, self._front = core, skill, front
        self._with = Selector(Preview(core.registry, skill), core.models, core.database)
        self._without = Selector(Preview(core.registry, without=skill.name), core.models, core.database)

    def findings(self, cases: list[Case]) -> Iterator[Finding]:
        for case in cases:
            for text, wanted in ((case.ask, True), (case.never, False)):
                if text:
                    chosen = self._chosen(self._with, text, case.attachments, quick=False)
                    level: Literal["ok", "fault"] = (
                        "ok" if (chosen == self._skill.name) == wanted else "fault"
                    )
                    yield Finding(level, "routing", f"{text!r} goes to {chosen or 'no skill'}.")
        yield from self._strays()
        yield from self._overlaps()

    def _strays(self) -> Iterator[Finding]:
        """The evaluation's requests, the user's corrections, and the examples of the user's other skills."""
        name = self._skill.name
        requests = [(c.query, c.attachments) for c in default_cases(self._core) if name not in c.expected]
        for other in self._core.registry.snapshot.skills.values():
            if other.source != "builtin" and other.name != name:
                requests += _requests_of(other.manifest)
        taken = 0
        for number, request in enumerate(requests):
            self._front.emit(Progress("Trying other requests", number, len(requests)))
            # The model has its say only on what retrieval gives to the skill, which keeps a check quick.
            if all(self._chosen(self._with, *request, quick=quick) == name for quick in (True, False)):
                taken += 1
                if owner := self._chosen(self._without, *request):
                    yield Finding("fault", "stolen", f"It would take {request[0][:100]!r} from {owner}.")
                else:
                    yield Finding("fault", "false_call", f"It would be called for {request[0][:100]!r}.")
        if not taken:
            yield Finding("ok", "false_call", f"It takes none of {len(requests)} unrelated requests.")

    def _overlaps(self) -> Iterator[Finding]:
        own = _requests_of(self._skill.manifest)
        counts = Counter(self._chosen(self._without, *request) for request in own)
        for other, count in counts.most_common():
            if other:
                text = f"Without it, {count} of its {len(own)} examples would go to {other}."
                yield Finding("note", "overlap", text)

    def _chosen(self, selector: Selector, text: str, files: Sequence[str], quick: bool = True) -> str | None:
        query = readings(text, files, context.gather(self._core.settings, text))[0]
        choice = selector.choose(query, self._front.cancel, quick=quick)
        return None if choice.kind in ("chat", "unsupported") else choice.name


def _requests_of(manifest: Manifest) -> list[tuple[str, list[str]]]:
    return [(e.text, [f"file.{kind}" for kind in e.attachments]) for e in manifest.examples[:_MOST_TRIED]]
