"""A stand-in for the system's keyring."""

from keyring.backends import SecretService

from deskhand.store import vault


def fake_keyring(monkeypatch):
    """Let `core.secrets` work in this process. Gives the stored values, by name."""
    stored = {}
    backend = SecretService.Keyring()
    backend.get_password = lambda service, name: stored.get(name)
    backend.set_password = lambda service, name, value: stored.update({name: value})
    backend.delete_password = lambda service, name: stored.pop(name)
    monkeypatch.setattr(vault, "_backend", lambda: backend)
    monkeypatch.setattr(vault, "is_locked", lambda backend: False)
    return stored
