"""The operating system's keyring, and nothing that only poses as one."""

from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, TypeVar

from deskhand.background import in_background
from deskhand.sdk import SkillError

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

T = TypeVar("T")

PROMPT_SECONDS = 25.0
"""How long the user has to answer the keyring's own unlock prompt, which never times out by itself."""

_SECRET_SERVICE = "keyring.backends.SecretService"
_SYSTEM_BACKENDS = {
    _SECRET_SERVICE: "Secret Service",
    "keyring.backends.libsecret": "Secret Service",
    "keyring.backends.kwallet": "KWallet",
    "keyring.backends.macOS": "Keychain",
    "keyring.backends.Windows": "Credential Manager",
}


def _backend() -> "KeyringBackend":
    import keyring

    chosen = keyring.get_keyring()
    chained: list[KeyringBackend] = getattr(chosen, "backends", [chosen])
    for backend in chained:
        if type(backend).__module__ in _SYSTEM_BACKENDS:
            return backend
    raise SkillError(
        "no_keyring",
        "There is no system keyring, and Deskhand keeps secrets nowhere else. "
        "Start one, such as GNOME Keyring or KWallet. Everything that needs no secret still works.",
    )


def title(backend: "KeyringBackend") -> str:
    return _SYSTEM_BACKENDS[type(backend).__module__]


def is_locked(backend: "KeyringBackend") -> bool:
    """Whether reading would raise an unlock prompt. Only the Secret Service can tell."""
    if type(backend).__module__ != _SECRET_SERVICE:
        return False
    import secretstorage

    with closing(secretstorage.dbus_init()) as bus:
        return bool(secretstorage.Collection(bus).is_locked())


def use(work: Callable[["KeyringBackend"], T], seconds: float = PROMPT_SECONDS) -> T:
    """Do something with the keyring, on a thread that is abandoned if it does not answer in time."""
    from keyring.errors import KeyringLocked

    try:
        return in_background(lambda: work(_backend()), "keyring").result(seconds)
    except SkillError:
        raise
    except (TimeoutError, KeyringLocked) as error:
        raise SkillError("keyring_locked", "The keyring is locked. Unlock it, and try again.") from error
    except Exception as error:  # Each backend raises its own platform's errors.
        raise SkillError("no_keyring", f"The keyring cannot be used: {error}") from error
