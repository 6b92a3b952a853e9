"""The model's opinion on skills that have only a description: which suits a request, and whether it fits."""

import json
import threading
from collections.abc import Callable, Sequence

import numpy as np

from deskhand.engine.interface import LanguageModel
from deskhand.registry.manifest import Manifest
from deskhand.routing import prompts
from deskhand.routing.caches import Shelf, digest
from deskhand.routing.learning import stop_if

_UNCALIBRATED = {"judge_offset": 0.0, "judge_scale": 0.3}
_STRONGEST = 4.0
_PREFERENCE = 0.6
_SHELVED = 2000


def _question(request: str, tool: str) -> str:
    question: str = prompts.read("judge_skill")["question"]
    return question.format(request=request[:300], tool=tool)


def _line(manifest: Manifest) -> str:
    return f"{manifest.name}({', '.join(map(str, manifest.required[:5]))}): {manifest.description[:200]}"


class Judge:
    def __init__(self, llm: LanguageModel) -> None:
        self._llm = llm
        self._prompt = prompt = prompts.read("judge_skill")
        shots = ((_question(shot["request"], shot["tool"]), shot["answer"]) for shot in prompt["shots"])
        self._prefix = prompts.turns(prompt["system"], *shots)
        self._shelf = Shelf("verdicts", _SHELVED)
        self._key = digest(llm.key, prompt)

    def thresholds(self) -> dict[str, float]:
        """The catalogue's for this model; else those of `prepare`; else ones that give it little say."""
        measured = self._shelf.get([self._key]).get(self._key, b"{}")
        found: dict[str, float] = _UNCALIBRATED | json.loads(measured) | self._llm.thresholds
        return found

    def evidence(self, request: str, manifest: Manifest, cancel: threading.Event | None) -> float:
        """What the model's opinion adds to the log-odds that the skill fits."""
        thresholds = self.thresholds()
        verdict = self._verdict(request, manifest, cancel) - thresholds["judge_offset"]
        return float(np.clip(verdict * thresholds["judge_scale"], -_STRONGEST, _STRONGEST))

    def preferences(
        self, request: str, rivals: Sequence[Manifest], cancel: threading.Event | None
    ) -> list[float]:
        """From its odds of calling each. Shown each alone, it cannot tell "find a room" from "book one"."""
        prompt = prompts.read("compare_skills")
        tools = [
            {"name": m.name, "description": m.description[:200], "required": m.required[:5]} for m in rivals
        ]
        prefix = prompts.turns(prompt["system"].format(tools=json.dumps(tools, ensure_ascii=False)))
        names = [f'{manifest.name}",' for manifest in rivals]
        scores = self._llm.score(prefix, request, prompt["lead"], names, cache=False, cancel=cancel)
        return [max(_PREFERENCE * (score - max(scores)), -_STRONGEST) for score in scores]

    def prepare(
        self, manifests: Sequence[Manifest], cancel: threading.Event | None, progress: Callable[..., None]
    ) -> None:
        """Calibrate an unlisted model on an example of each skill, shown with it and with a neighbour."""
        self._llm.prepare(self._prefix, cancel=cancel)
        if "judge_scale" in self._llm.thresholds or self._shelf.get([self._key]):
            return
        skills = sorted((m for m in manifests if m.examples), key=lambda m: (m.group, m.name))
        verdicts = []
        for number, skill in enumerate(skills):
            progress("Calibrating the model", number, len(skills))
            request = skill.examples[0].text
            verdicts.append([self._kept_verdict(request, m, cancel) for m in (skill, skills[number - 1])])
        (fitting, unfitting), spread = np.mean(verdicts, axis=0), np.var(verdicts, axis=0).mean()
        measured = {
            "judge_offset": (fitting + unfitting) / 2,
            "judge_scale": max(fitting - unfitting, 0) / (spread + 0.01),
        }
        self._shelf.put({self._key: json.dumps(measured).encode()})

    def _kept_verdict(self, request: str, manifest: Manifest, cancel: threading.Event | None) -> float:
        stop_if(cancel)
        key = digest(self._key, request, _line(manifest))
        if kept := self._shelf.get([key]):
            return float(kept[key])
        verdict = self._verdict(request, manifest, cancel)
        self._shelf.put({key: str(verdict).encode()})
        return verdict

    def _verdict(self, request: str, manifest: Manifest, cancel: threading.Event | None) -> float:
        question = _question(request, _line(manifest))
        yes, no = self._llm.score(self._prefix, question, "", self._prompt["answers"], cancel=cancel)
        return yes - no
