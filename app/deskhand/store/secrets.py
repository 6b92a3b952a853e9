"""Secrets. Values live in the keyring; the database holds only their names and hosts."""

import re
import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from deskhand.sdk import SkillError
from deskhand.store import masking, vault
from deskhand.store.settings import Settings

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

_SERVICE = "deskhand"
_NAME = re.compile(r"\w[\w.-]{0,63}")
_HOST = re.compile(r"(?:https?://)?((?:(?:\*\.)?\w[\w.-]*|\[[0-9a-f:]+\])(?::\d+)?)(?:/.*)?")
_SHORTEST = 4
"""Masking a shorter value would riddle ordinary text."""

_UNASKED_SECONDS = 2.0


def _host(typed: str) -> str:
    if found := _HOST.fullmatch(typed.strip().lower()):
        return found[1]
    raise SkillError("invalid_argument", f"{typed!r} is not a host name.", "host", example="api.example.com")


class Secrets:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.RLock()
        self._sought: set[str] = set()
        self._withheld: set[str] = set()
        self._known: list[str] = []

    def names(self) -> dict[str, list[str]]:
        """The hosts that each secret may be sent to, each with a port if it is bound to one."""
        return self._settings.under("secret")

    def set(self, name: str, value: str, hosts: Iterable[str]) -> None:
        bound, value = [_host(host) for host in hosts], value.strip()
        if not _NAME.fullmatch(name):
            raise SkillError(
                "invalid_argument",
                "Name a secret with letters, digits and _.",
                "name",
                example="GITHUB_TOKEN",
            )
        if len(value) < _SHORTEST or not value.isprintable():
            raise SkillError(
                "invalid_argument", f"A secret is one line of at least {_SHORTEST} characters.", "value"
            )
        if not bound:
            raise SkillError("missing_argument", "Name the host that this secret may be sent to.", "host")

        def store(keyring: "KeyringBackend") -> str | None:
            keyring.set_password(_SERVICE, name, value)
            return keyring.get_password(_SERVICE, name)

        if vault.use(store) != value:
            raise SkillError("no_keyring", "The keyring did not keep the secret, so it was not saved.")
        self._learn([value])
        self._settings.set(f"secret.{name}", bound)

    def get(self, name: str) -> str:
        value = name in self.names() and vault.use(lambda keyring: keyring.get_password(_SERVICE, name))
        if not value:
            raise SkillError("missing_secret", f"There is no secret named {name}. Add it in Settings.")
        self._learn([value])
        with self._lock:  # the keyring is open now, so those that it withheld can be sought again
            self._sought -= self._withheld
        return value

    def delete(self, name: str) -> None:
        def forget(keyring: "KeyringBackend") -> None:
            if keyring.get_password(_SERVICE, name) is not None:
                keyring.delete_password(_SERVICE, name)

        if name not in self.names():
            raise SkillError("missing_secret", f"There is no secret named {name}.")
        vault.use(forget)
        self._settings.set(f"secret.{name}", None)

    def status(self) -> str:
        """The keyring's name. Raises if there is none to use; never prompts."""
        return vault.use(
            lambda keyring: vault.title(keyring) + (" (locked)" if vault.is_locked(keyring) else ""),
            _UNASKED_SECONDS,
        )

    def mask(self, value: Any) -> Any:
        """A copy of a JSON value without the stored secrets, or anything that looks like one."""
        names = self.names()
        self._seek(names)
        return masking.mask(value, self._known, names)

    def mask_known(self, value: Any) -> Any:
        """Without the stored secrets alone: for the user's own words and documents."""
        self._seek(self.names())
        return masking.mask_known(value, self._known) if self._known else value

    def _seek(self, names: Iterable[str]) -> None:
        """Read each value once for masking, unless that would prompt the user."""

        def read(keyring: "KeyringBackend") -> list[str | None]:
            return [] if vault.is_locked(keyring) else [keyring.get_password(_SERVICE, name) for name in new]

        with self._lock:
            if new := [name for name in names if name not in self._sought]:
                self._sought.update(new)
                values = []
                with suppress(SkillError):
                    values = vault.use(read, _UNASKED_SECONDS)
                self._withheld = self._withheld - {*new} if values else self._withheld | {*new}
                self._learn(filter(None, values))

    def _learn(self, values: Iterable[str]) -> None:
        with self._lock:
            self._known = sorted({*self._known, *masking.spellings(values)}, key=len, reverse=True)
