"""Runs a call from its arguments to its envelope. Every path that runs a skill comes through here."""

import time
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from deskhand.calls import Call, Cancelled, Envelope, Status
from deskhand.registry.manifest import Skill, format_of
from deskhand.registry.registry import Registry, Snapshot
from deskhand.runtime import arguments, checker, grants, texts, workflow
from deskhand.runtime.environments import Environments
from deskhand.runtime.exchange import Exchange, status_of
from deskhand.runtime.job import Job
from deskhand.runtime.mcp.servers import Servers
from deskhand.runtime.recorder import Recorder
from deskhand.runtime.scope import Caller, Scope, Service
from deskhand.runtime.switches import confirm_trial, require_runnable
from deskhand.sandbox.policy import Policy
from deskhand.sandbox.spares import Spares
from deskhand.sdk import Json, SkillError
from deskhand.store.log import CallLog
from deskhand.store.outbound import Outbound
from deskhand.store.secrets import Secrets
from deskhand.store.settings import Settings

_GUIDED = Path(__file__).parent / "guided"
_PASSWORD_TRIES = 5
_DOWNLOAD_MB = 2048
"""The host saves what it fetches for a skill in the skill's scratch folder."""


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
        self.environments = Environments(settings, outbound)
        self.servers = Servers(settings, secrets, outbound, self.environments)

    def warm(self) -> None:
        """Start the spare interpreter, in the background."""
        self._spares.warm()

    def close(self) -> None:
        """End the spare interpreter, and the calls that still run."""
        self._spares.close()
        self.servers.close()

    def run(
        self,
        name: str | Skill,
        given: Json,
        scope: Scope,
        *,
        routing: Json | None = None,
        parent: str | None = None,
        logged: bool = True,
        snapshot: Snapshot | None = None,
    ) -> Call:
        """A failure is in the envelope, never raised. A `Skill` is the host's own, and has no switch."""
        started, own = time.perf_counter(), isinstance(name, Skill)
        snapshot = snapshot or self.registry.snapshot
        skill = name if isinstance(name, Skill) else snapshot.skills.get(name)
        call = Call(skill.name if skill else str(name), {}, scope.request, scope.chat, parent, routing)
        meta: Json = {"skill": call.skill, "version": skill and skill.manifest.version}
        if skill and skill.source in ("user", "agent"):
            meta["revision"] = skill.revision
        if scope.superseded:  # if this correction fails, the next one still knows what to replace
            meta["added"] = scope.superseded
        job = Job(call, scope, logged, meta, snapshot)
        status: Status = "ok"
        data = error = None
        try:
            if skill:
                recorded = self._recorder.arguments(skill.manifest, given, whole=job.amendable)
                job.call = replace(call, arguments=recorded)
            if logged:
                self._recorder.start(job.call, scope.front)
            skill = skill or snapshot.get(call.skill)
            if not own:
                require_runnable(self.registry, snapshot, skill)
            data = self._perform(job, skill, given)
        except Cancelled:
            status, error = "cancelled", SkillError("cancelled", "The call was stopped.")
        except SkillError as failure:
            status, error = status_of(failure), failure
        except (OSError, RecursionError) as failure:
            status, error = "error", SkillError("system", f"{call.skill} could not run: {failure}")
        job.meta["seconds"] = round(time.perf_counter() - started, 4)
        if scope.reachable and (supplied := sorted(filter(str(data).__contains__, scope.reachable.copy()))):
            job.meta["reachable"] = supplied
        told = self._recorder.error(error, job.passwords) if error else None
        call = replace(job.call, envelope=Envelope(status, data, told, self._recorder.meta(job.meta)))
        if logged:
            self._recorder.finish(call, scope.front)
        return call

    def _perform(self, job: Job, skill: Skill, given: Json) -> Any:
        manifest, scope = skill.manifest, job.scope
        with job.stage("validate"):
            checked = self._checked(job, skill, given)
            resolved, readable = grants.resolve(manifest, arguments.defaults(manifest) | checked, scope)
            as_run = {name: resolved[name] for name in checked}
            recorded = self._recorder.arguments(manifest, as_run, whole=job.amendable)
            job.call = replace(job.call, arguments=recorded)
        if self.registry.on_trial(skill.name):
            with job.stage("user"):
                confirm_trial(job.call, scope)
        with job.stage("read"):
            resolved, sources = texts.read(manifest, resolved, scope, partial(self._nested, job))
        data = self._unlocking(job, skill, {"args": resolved, "sources": sources}, readable)
        with job.stage("check"):
            self._check_result(job, skill, data)
            scope.quoted.update(texts.short_texts(data))
            data = grants.vouched(data, job.inner_scope())
            # A service may echo the key that it was sent. The user's own documents stay as they are.
            return self._secrets.mask_known(data) if manifest.permissions.secrets else data

    def _checked(self, job: Job, skill: Skill, given: Json) -> Json:
        if checker.is_needed(skill, skill.manifest.parameters, given):
            return dict(self._check_confined(job, skill, arguments=given, context=job.scope.context))
        return arguments.check(skill.manifest, given, job.scope.context, patient=True)

    def _check_result(self, job: Job, skill: Skill, data: Any) -> None:
        if checker.is_needed(skill, skill.manifest.returns, data):
            self._check_confined(job, skill, result=data)
        else:
            arguments.check_result(skill.manifest, data)

    def _check_confined(self, job: Job, skill: Skill, **claim: Any) -> Any:
        call = {"args": claim | {"manifest": skill.manifest.model_dump()}, "sources": {}}
        return self._confined(replace(job, meta={}), checker.CHECKER, call, Policy(), {})

    def _unlocking(self, job: Job, skill: Skill, call: Json, readable: list[Path]) -> Any:
        """Run the skill, and again with each password that the user gives when it asks for one."""
        locks = [name for name, s in skill.manifest.properties.items() if format_of(s) == "password"]
        while True:
            job.passwords += [str(call["args"][name]) for name in locks if call["args"].get(name)]
            try:
                return self._execute(job, skill, call, readable)
            except SkillError as error:
                if error.code != "password_required" or not locks or len(job.passwords) >= _PASSWORD_TRIES:
                    raise
                with job.stage("user"):
                    password = job.scope.front.ask_password(error.message)
                if not password:
                    job.scope.front.raise_if_cancelled()
                    raise
                call["args"][error.field if error.field in locks else locks[0]] = password

    def _execute(self, job: Job, skill: Skill, call: Json, readable: list[Path]) -> Any:
        manifest = skill.manifest
        if skill.tool:
            with job.stage("run"):
                return self.servers.call(skill.tool, call["args"], manifest.timeout, job.scope.front)
        if skill.source == "agent":
            call = call | {"args": call["args"] | {"folder": skill.folder}}
            skill, readable = replace(skill, folder=_GUIDED), [*readable, skill.folder]
        if not manifest.steps:
            return self._confined(job, skill, call, self._policy(skill, readable), self._services)
        steps = workflow.Steps(manifest, job.snapshot)
        interpreter = replace(skill, folder=workflow.INTERPRETER)
        call = call | {"args": steps.program(call["args"])}
        try:
            return self._confined(job, interpreter, call, Policy(), {"step": steps.serve})
        except SkillError as error:
            raise steps.account(error) from error
        finally:
            job.meta["steps"] = steps.report()

    def _policy(self, skill: Skill, readable: list[Path]) -> Policy:
        permissions = skill.manifest.permissions
        return Policy(
            readable=(*readable, *(self._settings.folders if permissions.documents else ())),
            network=permissions.network == "direct" and not self._settings.offline,
            memory_mb=skill.manifest.memory_mb,
            disk_mb=Policy.disk_mb + (_DOWNLOAD_MB if permissions.hosts else 0),
        )

    def _confined(
        self, job: Job, skill: Skill, call: Json, policy: Policy, services: Mapping[str, Service]
    ) -> Any:
        manifest, scope = skill.manifest, job.scope
        scope.front.raise_if_cancelled()
        exchange = Exchange(manifest, scope.front, services)
        if policy.network:
            self._outbound.record_direct(skill.name)
        packages = self.environments.of_skill(skill, scope.front)
        with self._spares.take() as process:
            with job.stage("confine"):
                if manifest.command:
                    process.start_command(manifest.command, policy, skill.folder, exchange.interrupt)
                else:
                    process.start_executor(skill.folder, policy, packages, exchange.interrupt)
            context = {name: scope.context.get(name) for name in manifest.context}
            call = call | {"context": context, "scratch": process.scratch}
            caller = Caller(skill, job.call, scope, process.scratch, partial(self._nested, job), job.meta)
            try:
                with job.stage("run"):
                    return exchange.run(process, caller, call)
            except SkillError:
                process.close()
                # A traceback may spell a password in a way that no search for it would find.
                if process.printed and not job.passwords:
                    job.meta["printed"] = process.printed
                raise
            finally:
                if exchange.served:
                    job.spent("run", -exchange.served)
                    job.spent("services", exchange.served)

    def _nested(self, job: Job, name: str, given: Json) -> Call:
        call = self.run(
            name, given, job.inner_scope(), parent=job.call.id, logged=job.logged, snapshot=job.snapshot
        )
        job.adopt(call)
        return call
