import os
import shutil
import subprocess
import sys
import textwrap
import threading

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail, null

from deskhand import paths
from deskhand.sdk import SkillError
from deskhand.store import vault
from deskhand.store.secrets import Secrets
from tests.support.callers import files_holding
from tests.support.keyring import fake_keyring

VALUE = "tangerine-4471"


class Plaintext(KeyringBackend):
    priority = 0.5

    def get_password(self, service, username):
        return VALUE

    def set_password(self, service, username, password):
        raise AssertionError("the secret reached a plaintext backend")


@pytest.mark.parametrize("backend", [fail.Keyring, null.Keyring, Plaintext])
def test_only_a_system_keyring_is_used(core, monkeypatch, backend):
    monkeypatch.setattr(keyring, "get_keyring", backend)
    with pytest.raises(SkillError, match="no system keyring"):
        core.secrets.set("SHOP", VALUE, ["example.com"])
    assert core.secrets.names() == {}
    assert core.secrets.mask("password=abcd1234") == "password=[hidden]"


def test_a_write_that_is_dropped_is_noticed(core, monkeypatch):
    fake_keyring(monkeypatch)
    vault._backend().set_password = lambda *arguments: None
    with pytest.raises(SkillError, match="did not keep"):
        core.secrets.set("SHOP", VALUE, ["example.com"])
    assert core.secrets.names() == {}


@pytest.mark.parametrize(
    ("name", "value", "hosts"),
    [
        ("a b", VALUE, ["a.com"]),
        ("A", "x", ["a.com"]),
        ("A", "a\r\nb: c", ["a.com"]),
        ("A", VALUE, []),
        ("A", VALUE, ["*"]),
    ],
)
def test_a_bad_secret_is_refused(core, monkeypatch, name, value, hosts):
    stored = fake_keyring(monkeypatch)
    with pytest.raises(SkillError):
        core.secrets.set(name, value, hosts)
    assert not stored


def test_a_stored_value_is_masked_after_a_restart_unless_reading_it_would_prompt(core, monkeypatch):
    fake_keyring(monkeypatch)
    core.secrets.set("SHOP", VALUE + "\n", ["https://API.example.com/v1"])
    assert core.secrets.names() == {"SHOP": ["api.example.com"]}
    assert Secrets(core.settings).mask_known(f"is {VALUE} right?") == "is [hidden] right?"
    monkeypatch.setattr(vault, "is_locked", lambda backend: True)
    assert Secrets(core.settings).mask(VALUE) == VALUE


def test_once_the_keyring_is_unlocked_every_value_is_masked(core, monkeypatch):
    fake_keyring(monkeypatch)
    for name, value in (("SHOP", VALUE), ("BANK", "clementine-93")):
        core.secrets.set(name, value, ["example.com"])
    restarted = Secrets(core.settings)
    monkeypatch.setattr(vault, "is_locked", lambda backend: True)
    assert restarted.mask(VALUE) == VALUE
    monkeypatch.setattr(vault, "is_locked", lambda backend: False)
    restarted.get("BANK")
    assert restarted.mask(VALUE) == "[hidden]"


def test_a_keyring_that_never_answers_is_given_up_on(monkeypatch):
    fake_keyring(monkeypatch)
    answered = threading.Event()
    with pytest.raises(SkillError, match="locked"):
        vault.use(lambda backend: answered.wait(), seconds=0.05)
    answered.set()


@pytest.mark.skipif(not shutil.which("gnome-keyring-daemon"), reason="needs gnome-keyring")
def test_a_secret_goes_in_and_out_of_a_real_secret_service(tmp_path):
    script = f"""
        import subprocess, pytest, secretstorage
        from deskhand.assistant.core import Core
        from deskhand.runtime.scope import Scope
        from deskhand.sdk import SkillError
        from tests.support.web import serving

        subprocess.run(["gnome-keyring-daemon", "--unlock", "--components=secrets"], input=b"pw", check=True,
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        with Core() as core:
            for name in ("SHOP", "OLD"):
                core.secrets.set(name, {VALUE!r}, ["127.0.0.1"])
            core.secrets.delete("OLD")
        collection = secretstorage.Collection(secretstorage.dbus_init())
        assert [item.get_secret().decode() for item in collection.get_all_items()] == [{VALUE!r}]
        routes = {{"/": lambda request: {{"seen": request.headers["Authorization"]}}}}
        with Core() as core, serving(routes) as api:
            assert core.secrets.status() == "Secret Service"
            call = core.runner.run("call_api", {{"url": api.url, "secret": "SHOP"}}, Scope(urls={{api.url}}))
            assert api.requests[0].headers["Authorization"] == "Bearer {VALUE}"
            assert call.data["json"] == {{"seen": "Bearer [hidden]"}}
        collection.lock()
        with Core() as core:
            assert core.secrets.status() == "Secret Service (locked)"
            assert core.secrets.mask("hello") == "hello"
            with pytest.raises(SkillError, match="locked"):
                core.secrets.get("SHOP")
    """
    own = ("HOME", "PATH", "XDG_DATA_HOME", "DESKHAND_HOME", "DESKHAND_CACHE", "DESKHAND_OFFLINE")
    finished = subprocess.run(
        ["dbus-run-session", "--", sys.executable, "-c", textwrap.dedent(script)],
        env={name: os.environ[name] for name in own} | {"XDG_RUNTIME_DIR": str(tmp_path), "LANG": "C.UTF-8"},
        cwd=paths.bundled("skills").parent,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert finished.returncode == 0, finished.stderr
    assert files_holding(VALUE, paths.home(), paths.cache()) == []
