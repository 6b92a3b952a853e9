"""Runs a call from its arguments to its envelope. Every path that runs a skill comes through here."""

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from deskhand.calls import Call, Cancelled, Envelope, Status
from deskhand.registry.manifest import Skill, format_of
from deskhand.registry.registry import Registry
from deskhand.registry.workflows import dependencies
from deskhand.runtime import arguments, grants, texts, workflow
from deskhand.runtime.exchange import Exchange, TimedOut
from deskhand.runtime.recorder import Recorder
from deskhand.runtime.scope import Caller, Scope, Service
from deskhand.sandbox.policy import Policy
from deskhand.sandbox.process import require_confinement
from deskhand.sandbox.spares import Spares
from deskhand.sdk import Denied, Json, SkillError
from deskhand.store.log import CallLog
from deskhand.store.outbound import Outbound
from deskhand.store.secrets import Secrets
from deskhand.store.settings import Settings

_PASSWORD_TRIES = 5
_DOWNLOAD_MB = 2048
"""The host saves what it fetches for a skill in the skill's scratch folder."""


@dataclass
class _Job:
    """A call while it runs."""

    call: Call
    scope: Scope
    logged: bool
    meta: Json
    passwords: list[str] = field(default_factory=list)

    def spent(self, stage: str, seconds: float) -> None:
        self.meta["stages"][stage] = round(self.meta["stages"].get(stage, 0) + seconds, 4)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self.spent(name, time.perf_counter() - started)

    def widened(self) -> Scope:
        """The scope, with the files that the host has made for this call."""
        return replace(
            self.scope, paths=self.scope.paths | {Path(p).resolve() for p in self.meta.get("made", [])}
        )


class Runner:
    def __init__(
        self,
        registry: Registry,
        log: CallLog,
        settings: Settings,
        secrets: Secrets,
        outbound: Outbound,
        services: Mapping[str, Service],
    ) -> None:
        self.registry = registry
        self._settings, self._secrets, self._outbound, self._services = settings, secrets, outbound, services
        self._recorder = Recorder(log, secrets)
        self._spares = Spares()
        self._merging = threading.Lock()

    def warm(self) -> None:
        """Start the spare interpreter, in the background."""
        self._spares.warm()

    def close(self) -> None:
        """End the spare interpreter, and the calls that still run."""
        self._spares.close()

    def run(
        self,
        name: str | Skill,
        given: Json,
        scope: Scope,
        *,
        routing: Json | None = None,
        parent: str | None = None,
        logged: bool = True,
    ) -> Call:
        """A skill's failure is in the envelope, never raised. A `Skill` is the host's own, and has no switch."""
        started = time.perf_counter()
        skill, name = (name, name.name) if isinstance(name, Skill) else (None, name)
        manifest = (found := skill or self.registry.snapshot.skills.get(name)) and found.manifest
        call = Call(
            name, self._recorder.arguments(manifest, given), scope.request, scope.chat, parent, routing
        )
        job = _Job(
            call, scope, logged, {"skill": name, "version": manifest and manifest.version, "stages": {}}
        )
        status: Status = "ok"
        data = error = None
        try:
            if logged:
                self._recorder.start(call, scope.front)
            data = self._perform(job, skill or self._allowed(found or self.registry.get(name)), given)
        except Cancelled:
            status, error = "cancelled", SkillError("cancelled", "The call was stopped.")
        except SkillError as failure:
            status = (
                "denied"
                if isinstance(failure, Denied)
                else "timeout"
                if isinstance(failure, TimedOut)
                else "error"
            )
            error = failure
        except OSError as failure:
            status, error = "error", SkillError("system", f"{name} could not run: {failure}")
        meta = self._recorder.without(job.passwords, job.meta) | {
            "seconds": round(time.perf_counter() - started, 4)
        }
        told = error and self._recorder.without(job.passwords, error.as_json())
        call = replace(job.call, envelope=Envelope(status, data, told, meta))
        if logged:
            self._recorder.finish(call, scope.front)
        return call

    def _allowed(self, skill: Skill) -> Skill:
        """Refuse a skill that may not run, or a workflow with such a step, before anything is done."""
        enabled, seen = self.registry.enabled(), {skill.name}
        waiting = [skill]
        while waiting:
            needed = waiting.pop()
            if needed.name not in enabled:
                why = (
                    "is switched off"
                    if needed.source == "builtin"
                    else "is switched off, or waits for your consent"
                )
                who = skill.name if needed is skill else f"{skill.name} needs {needed.name}, which"
                raise Denied(
                    "disabled",
                    f"{who} {why}. Switch it on in Settings, or with: deskhand skills enable {needed.name}",
                    expected=needed.name,
                )
            if needed.source != "builtin":
                require_confinement(needed.name)
            waiting += map(self.registry.get, dependencies(needed.manifest) - seen)
            seen |= dependencies(needed.manifest)
        return skill

    def _perform(self, job: _Job, skill: Skill, given: Json) -> Any:
        manifest, scope = skill.manifest, job.scope
        with job.stage("validate"):
            checked = arguments.check(manifest, given, scope.context)
            resolved, readable = grants.resolve(manifest, arguments.defaults(manifest) | checked, scope)
            job.call = replace(
                job.call, arguments=self._recorder.arguments(manifest, {k: resolved[k] for k in checked})
            )
        with job.stage("read"):
            resolved, sources = texts.read(manifest, resolved, scope, lambda *call: self._nested(job, *call))
        locks = [name for name, schema in manifest.properties.items() if format_of(schema) == "password"]
        while True:
            job.passwords += [str(resolved[name]) for name in locks if resolved.get(name)]
            try:
                data = self._execute(job, skill, {"args": resolved, "sources": sources}, readable)
                break
            except SkillError as error:
                if error.code != "password_required" or not locks or len(job.passwords) >= _PASSWORD_TRIES:
                    raise
                with job.stage("user"):
                    password = scope.front.ask_password(error.message)
                if not password:
                    scope.front.raise_if_cancelled()
                    raise
                resolved = resolved | {error.field if error.field in locks else locks[0]: password}
        with job.stage("check"):
            arguments.check_result(manifest, data)
            data = grants.vouched(data, job.widened())
            # A service may echo the key that it was sent. The user's own documents stay as they are.
            return self._secrets.mask(data) if manifest.permissions.secrets else data

    def _nested(self, job: _Job, name: str, given: Json) -> Call:
        call = self.run(name, given, job.widened(), parent=job.call.id, logged=job.logged)
        assert call.envelope
        with self._merging:
            if call.envelope.meta.get("changed"):
                job.meta["changed"] = True
            if made := call.envelope.meta.get("made"):
                job.meta["made"] = [*job.meta.get("made", []), *made]
        return call

    def _policy(self, skill: Skill, readable: list[Path]) -> Policy:
        permissions = skill.manifest.permissions
        return Policy(
            readable=(*readable, *(self._settings.folders if permissions.documents else ())),
            network=permissions.network == "direct" and not self._settings.offline,
            memory_mb=skill.manifest.memory_mb,
            disk_mb=Policy.disk_mb + (_DOWNLOAD_MB if permissions.hosts else 0),
        )

    def _execute(self, job: _Job, skill: Skill, call: Json, readable: list[Path]) -> Any:
        manifest, front = skill.manifest, job.scope.front
        front.raise_if_cancelled()
        steps = workflow.Steps(manifest, self.registry) if manifest.steps else None
        exchange = Exchange(manifest, front, {"step": steps.serve} if steps else self._services)
        policy = Policy(memory_mb=manifest.memory_mb) if steps else self._policy(skill, readable)
        if policy.network:
            self._outbound.record(skill.name, "DIRECT", "(its own connections, which are not checked)", None)
        with self._spares.take() as process:
            with job.stage("confine"):
                if steps:
                    call = call | {"args": steps.program(call["args"])}
                    process.start_executor(workflow.INTERPRETER, policy, interrupt=exchange.interrupt)
                elif manifest.command:
                    process.start_command(manifest.command, policy, skill.folder, exchange.interrupt)
                else:
                    process.start_executor(skill.folder, policy, interrupt=exchange.interrupt)
            context = {name: job.scope.context.get(name) for name in manifest.context}
            caller = Caller(
                skill, job.call, job.scope, process.scratch, lambda *c: self._nested(job, *c), job.meta
            )
            try:
                with job.stage("run"):
                    return exchange.run(
                        process, caller, call | {"context": context, "scratch": process.scratch}
                    )
            except SkillError as error:
                if process.printed:
                    job.meta["printed"] = process.printed
                if steps:
                    raise steps.account(error) from error
                raise
            finally:
                if exchange.served:
                    job.spent("run", -exchange.served)
                    job.spent("services", exchange.served)
                if steps:
                    job.meta["steps"] = steps.report()
