"""The host's side of one process's run: its clock, its requests and its answer."""

import logging
import math
import signal
import time
from collections.abc import Mapping
from typing import Any

from deskhand.calls import Call, Cancelled, Status
from deskhand.events import Frontend, Progress, TextWritten
from deskhand.registry.manifest import Manifest
from deskhand.runtime.scope import Caller, Service
from deskhand.sandbox.process import Process
from deskhand.sdk import Denied, Json, SkillError, protocol

MAX_REQUESTS = 20_000
"""The clock stops during each, so without a bound a loop of requests would never time out."""

MAX_SHOWN = 2_000_000
_PROGRESS_BURST, _PROGRESS_INTERVAL = 100, 0.05


class TimedOut(SkillError):
    """The skill used up its own time."""


_KINDS: dict[Status, type[SkillError]] = {"denied": Denied, "timeout": TimedOut, "error": SkillError}


def status_of(error: SkillError) -> Status:
    return next(status for status, kind in _KINDS.items() if isinstance(error, kind))


def data_of(call: Call) -> Any:
    """A nested call's data. Its failure is raised, so that the outer call ends with the same status."""
    assert call.envelope
    if call.envelope.status == "cancelled":
        raise Cancelled
    if error := call.envelope.error:
        raise _KINDS[call.envelope.status](**error)
    return call.envelope.data


class Exchange:
    def __init__(self, manifest: Manifest, front: Frontend, services: Mapping[str, Service]) -> None:
        self.served = 0.0
        """Seconds for which the clock stood still."""

        self._manifest, self._front, self._services = manifest, front, services
        self._deadline = self._last_deadline = math.inf
        self._serving = False
        self._requests = self._shown = self._reports = 0
        self._reported = 0.0

    def interrupt(self) -> Exception | None:
        """Why the process must be stopped now, if it must. Called from the thread that watches it."""
        if self._front.cancel.is_set():
            return Cancelled()
        if not self._serving and self._now() > self._deadline:
            longest = self._manifest.max_timeout if self._deadline == self._last_deadline else None
            seconds = longest or self._manifest.timeout
            return TimedOut("timeout", f"{self._manifest.name} was stopped after {seconds:g} seconds.")
        return None

    def run(self, process: Process, caller: Caller, call: Json) -> Any:
        """Send the call, serve the skill's requests, and give its data or raise its error."""
        self._last_deadline = self._now() + max(self._manifest.timeout, self._manifest.max_timeout or 0)
        self._renew()
        process.send(call)
        while (line := process.stdout.readline(protocol.MAX_BYTES + 1)) and not process.failure:
            # A `command:` skill prints on the same stream.
            if len(line) <= protocol.MAX_BYTES and not line.startswith(b"{"):
                continue
            message = protocol.decode(line)
            if "request" not in message:
                return protocol.outcome(message)
            service, arguments = message["request"], message.get("arguments", {})
            if not isinstance(service, str) or not isinstance(arguments, dict):
                raise protocol.ProtocolError(
                    "is a request without a service's name and an object of arguments"
                )
            process.send(self._answer(caller, service, arguments))
        process.close()
        raise process.failure or _crash(self._manifest.name, process)

    def _now(self) -> float:
        return time.monotonic() - self.served

    def _renew(self) -> None:
        self._deadline = min(self._now() + self._manifest.timeout, self._last_deadline)

    def _answer(self, caller: Caller, service: str, arguments: Json) -> Json:
        self._requests += service != "progress"
        if self._requests > MAX_REQUESTS:
            raise SkillError("too_many_requests", f"The skill was stopped after {MAX_REQUESTS:,} requests.")
        try:
            if service == "progress":
                self._progress(arguments)
            elif service == "show":
                self._show(arguments)
            else:
                return {"data": self._serve(caller, service, arguments)}
        except SkillError as error:
            return protocol.failure(error)
        except Cancelled:
            raise
        except Exception as error:  # the arguments are the skill's, and may have any shape
            logging.getLogger(__name__).debug("The %s service failed", service, exc_info=True)
            fault = (
                f"The {service} service could not do what the skill asked: {type(error).__name__}: {error}"
            )
            return protocol.failure(SkillError("bad_request", fault))
        return {"data": None}

    def _serve(self, caller: Caller, service: str, arguments: Json) -> Any:
        if service not in self._services:
            raise SkillError("bad_request", f"There is no service named {service[:64]}.")
        self._serving, started = True, time.monotonic()
        try:
            return self._services[service](caller, arguments)
        finally:
            self.served += time.monotonic() - started
            self._serving = False

    def _progress(self, arguments: Json) -> None:
        self._renew()
        note, done, total = (
            str(arguments.get("note") or "")[:200],
            arguments.get("done"),
            arguments.get("total"),
        )
        if not all(number is None or isinstance(number, int | float) for number in (done, total)):
            raise SkillError("bad_request", "Progress is counted in numbers.")
        if self._reports < _PROGRESS_BURST or self._now() - self._reported > _PROGRESS_INTERVAL:
            self._reports, self._reported = self._reports + 1, self._now()
            self._front.emit(Progress(note, done or 0, total))

    def _show(self, arguments: Json) -> None:
        text = str(arguments["text"])
        self._shown += len(text)
        if self._shown > MAX_SHOWN:
            raise SkillError("output_too_large", f"A skill may show {MAX_SHOWN:,} characters as it runs.")
        self._front.emit(TextWritten(text))


def _crash(name: str, process: Process) -> SkillError:
    status = process.exit_status or 0
    how = f"by a signal ({signal.strsignal(-status)})" if status < 0 else f"with status {status}"
    return SkillError("crashed", f"{name} ended {how}, and gave no result.")
