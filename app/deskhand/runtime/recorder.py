"""What the log, and those who watch it, are told of a call: never a password, never a secret."""

import logging
from dataclasses import replace
from typing import Any

from deskhand.calls import Call
from deskhand.events import CallChanged, Frontend
from deskhand.registry.manifest import Manifest
from deskhand.runtime.arguments import rewrite
from deskhand.sdk import Json, SkillError
from deskhand.store.log import CallLog
from deskhand.store.secrets import Secrets

MAX_ARGUMENT = 2000
_LONGEST_SECRET = 4000
_HIDDEN = "[password]"


class Recorder:
    def __init__(self, log: CallLog, secrets: Secrets) -> None:
        self._log, self._secrets = log, secrets

    def arguments(self, manifest: Manifest, given: Json, *, whole: bool) -> Json:
        """Without passwords, and masked. Unless `whole`, long texts are cut."""
        if not isinstance(given, dict):
            return {}

        def shorten(value: Any, schema: Json, name: str) -> Any:
            if schema.get("format") == "password":
                return _HIDDEN
            if whole or not isinstance(value, str) or len(value) <= MAX_ARGUMENT:
                return value
            # Masked first, or a secret that the cut goes through would no longer be recognised.
            start = self._secrets.mask(value[: MAX_ARGUMENT + _LONGEST_SECRET])[:MAX_ARGUMENT]
            return f"{start}… [{len(value):,} characters]"

        kept = {name: v for name, v in rewrite(manifest, given, shorten).items() if v != _HIDDEN}
        masked: Json = self._secrets.mask(kept)
        return masked

    def error(self, error: SkillError, passwords: list[str]) -> Json:
        told = error.as_json()
        for password in passwords:
            for key in ("message", "expected", "example"):
                if password in str(told[key] or ""):
                    told[key] = str(told[key]).replace(password, _HIDDEN)
        masked: Json = self._secrets.mask(told)
        return masked

    def meta(self, meta: Json) -> Json:
        # Later calls read the files in `made`, whatever their names look like.
        masked: Json = self._secrets.mask(meta) | ({"made": meta["made"]} if "made" in meta else {})
        return masked

    def start(self, call: Call, front: Frontend) -> None:
        self._log.save(call)
        front.emit(CallChanged(call))

    def finish(self, call: Call, front: Frontend) -> None:
        assert call.envelope
        data = call.envelope.data
        hidden = self._secrets.mask(data)
        masked = replace(call, envelope=replace(call.envelope, data=hidden))
        try:
            # The card keeps the user's own text, less only the stored secrets, which may be in no file.
            self._log.save(masked, shown=None if hidden == data else self._secrets.mask_known(data))
        except SkillError as error:  # the work is done, and a full disk must not take its result away
            logging.getLogger(__name__).warning("The call to %s was not logged: %s", call.skill, error)
        front.emit(CallChanged(masked))
