"""What the log, and those who watch it, are told of a call: never a password, never a secret."""

import logging
from dataclasses import replace
from typing import Any

from deskhand.calls import Call, Envelope
from deskhand.events import CallChanged, Frontend
from deskhand.registry.manifest import Manifest
from deskhand.runtime.arguments import rewrite
from deskhand.sdk import Json, SkillError
from deskhand.store.log import CallLog
from deskhand.store.secrets import Secrets

MAX_ARGUMENT = 2000
_LONGEST_SECRET = 4000
_HIDDEN = "[password]"


def _hide(value: Any, password: str) -> Any:
    if isinstance(value, dict):
        return {key: _hide(part, password) for key, part in value.items()}
    if isinstance(value, list):
        return [_hide(part, password) for part in value]
    return value.replace(password, _HIDDEN) if isinstance(value, str) else value


class Recorder:
    def __init__(self, log: CallLog, secrets: Secrets) -> None:
        self._log, self._secrets = log, secrets

    def arguments(self, manifest: Manifest | None, given: Json) -> Json:
        """Without passwords, masked, and with long texts cut."""
        if not manifest or not isinstance(given, dict):
            return {}  # nothing says which of them is a password

        def shorten(value: Any, schema: Json, name: str) -> Any:
            if schema.get("format") == "password":
                return _HIDDEN
            if not isinstance(value, str) or len(value) <= MAX_ARGUMENT:
                return value
            # Masked first, or a secret that the cut goes through would no longer be recognised.
            start = self._secrets.mask(value[: MAX_ARGUMENT + _LONGEST_SECRET])[:MAX_ARGUMENT]
            return f"{start}… [{len(value):,} characters]"

        kept = {name: v for name, v in rewrite(manifest, given, shorten).items() if v != _HIDDEN}
        masked: Json = self._secrets.mask(kept)
        return masked

    def without(self, passwords: list[str], told: Json) -> Json:
        """An error or a `meta`, masked, and with the call's passwords out of the words that the skill wrote."""
        for password in passwords:
            told = told | {
                k: _hide(told[k], password)
                for k in ("message", "expected", "example", "printed")
                if k in told
            }
        # Later calls read the files that are named in `made`, whatever their names look like.
        masked: Json = self._secrets.mask(told) | ({"made": told["made"]} if "made" in told else {})
        return masked

    def start(self, call: Call, front: Frontend) -> None:
        self._log.save(call)
        front.emit(CallChanged(call))

    def finish(self, call: Call, front: Frontend) -> None:
        assert isinstance(call.envelope, Envelope)
        masked = replace(call, envelope=replace(call.envelope, data=self._secrets.mask(call.envelope.data)))
        try:
            self._log.save(masked)
        except SkillError as error:  # the work is done, and a full disk must not take its result away
            logging.getLogger(__name__).warning(
                "The call to %s was not logged: %s", call.skill, error.message
            )
        front.emit(CallChanged(masked))
