"""The host's side of a workflow. The sandbox supplies arguments; which skills run is decided here."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from deskhand.registry.manifest import Manifest, Step
from deskhand.registry.registry import Snapshot
from deskhand.runtime.exchange import data_of
from deskhand.runtime.scope import Caller
from deskhand.sdk import Json, SkillError

INTERPRETER = Path(__file__).parent / "interpreter"
MAX_ITEMS = 500
_PARALLEL = 6


class Steps:
    """One run of a workflow's steps."""

    def __init__(self, manifest: Manifest, snapshot: Snapshot) -> None:
        self._manifest, self._snapshot = manifest, snapshot
        self._records: list[Json] = []
        self._failure: SkillError | None = None

    def program(self, arguments: Json) -> Json:
        """What the interpreter is given. An argument that was left out is None."""
        return {
            "args": dict.fromkeys(self._manifest.properties) | arguments,
            "steps": [step.model_dump() for step in self._manifest.steps],
            "output": self._manifest.output,
        }

    def serve(self, caller: Caller, asked: Json) -> list[Any]:
        """Run the next step. A call that is left out, or that fails in an optional step, gives None."""
        step, calls = self._manifest.steps[len(self._records)], asked["calls"]
        if len(calls) > MAX_ITEMS:
            raise SkillError(
                "too_many_items", f"Step {step.id} has {len(calls)} items; the limit is {MAX_ITEMS}."
            )
        wanted = sum(given is not None for given in calls)
        record: Json = {"id": step.id, "skill": step.skill, "status": "cancelled", "calls": wanted, "done": 0}
        self._records.append(record)
        errors: list[SkillError] = []
        counting = threading.Lock()

        def call(given: Json | None) -> Any:
            if given is None or (errors and not step.optional):
                return None
            caller.scope.front.raise_if_cancelled()
            try:
                data = data_of(caller.run(step.skill, given))
            except SkillError as error:
                errors.append(error)
                return None
            with counting:
                record["done"] += 1
            return data

        with ThreadPoolExecutor(self._width(step), "step") as pool:
            results = list(pool.map(call, calls))
        record["errors"] = [error.message for error in errors]
        record["status"] = "failed" if errors else "ok" if wanted else "skipped"
        if errors and not step.optional:
            self._failure = errors[0]
            raise self._failure
        return results

    def _width(self, step: Step) -> int:
        permissions = self._snapshot.get(step.skill).manifest.permissions
        return _PARALLEL if permissions.hosts or permissions.network else 1

    def report(self) -> list[Json]:
        """For `meta.steps`: what became of each step."""
        rest = self._manifest.steps[len(self._records) :]
        return self._records + [{"id": step.id, "skill": step.skill, "status": "not_run"} for step in rest]

    def account(self, error: SkillError) -> SkillError:
        """The error, with what was and was not done."""
        report, error = self.report(), self._failure or error
        done = [
            _named(step) + (f", {step['done']} of {step['calls']}" if step["done"] < step["calls"] else "")
            for step in report
            if step.get("done")
        ]
        not_run = [_named(step) for step in report if step["status"] == "not_run"]
        cause = (
            f"Step {_named(self._records[-1])} failed: {error.message}" if self._failure else error.message
        )
        parts = [cause, f"Done: {'; '.join(done) or 'nothing'}."]
        if not_run:
            parts.append(f"Not done: {'; '.join(not_run)}.")
        # A step's `missing_argument` is not about the workflow's parameters, so its code is not passed on.
        return type(error)("step_failed" if self._failure else error.code, " ".join(parts))


def _named(step: Json) -> str:
    return f"{step['id']} ({step['skill']})"
