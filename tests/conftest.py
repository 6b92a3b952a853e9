import os
import textwrap

import pytest
import yaml

from deskhand import paths
from deskhand.assistant import context
from deskhand.assistant.core import Core
from deskhand.events import Frontend
from deskhand.routing.caches import Shelf
from deskhand.runtime.scope import Scope

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

MODEL_CACHE = paths.cache()
TEST_MODEL = "smollm2-360m"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test gets a user of its own, with no model, no keyring and no network."""
    user = tmp_path_factory.mktemp("user") / "Иван 李"
    user.mkdir()
    for name, value in {
        "HOME": user,
        "XDG_DATA_HOME": user / ".local/share",
        "XDG_CONFIG_HOME": user / ".config",
        "DESKHAND_HOME": user / "deskhand",
        "DESKHAND_CACHE": user / "cache",
        "DESKHAND_OFFLINE": 1,
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
    }.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.delenv("DESKHAND_MODEL", raising=False)
    # Fits take seconds and are keyed by their content, so tests share them.
    fits = paths.private_folder(tmp_path_factory.getbasetemp() / "routing")
    (paths.cache() / "routing").symlink_to(fits)
    return paths.home()


@pytest.fixture(autouse=True)
def real_model(request, home, monkeypatch):
    """`@pytest.mark.model` gives a test the small real model; `@pytest.mark.model(ID)`, another."""
    if mark := request.node.get_closest_marker("model"):
        monkeypatch.setenv("DESKHAND_CACHE", str(MODEL_CACHE))
        monkeypatch.setenv("DESKHAND_MODEL", mark.args[0] if mark.args else TEST_MODEL)
        # What an earlier run prepared would change how close calls are decided, so each test starts without.
        for module in ("drafting", "judge", "probe"):
            monkeypatch.setattr(f"deskhand.routing.{module}.Shelf", own_shelf)


def own_shelf(name, limit, private=True):
    return Shelf(name, limit, private=True)


@pytest.fixture
def core(home, real_model):
    with Core() as opened:
        yield opened


@pytest.fixture
def run(core, tmp_path):
    """Run a skill in the real sandbox, with `tmp_path` and its addresses granted. Gives the envelope."""

    def call(skill, /, front=None, **arguments):
        core.registry.reload()
        scope = Scope(
            front=front or Frontend(approve=lambda approval: True),
            paths=frozenset({tmp_path.resolve(), core.settings.output_folder, *core.settings.folders}),
            urls=frozenset(v for v in arguments.values() if isinstance(v, str) and v.startswith("http")),
            context=context.gather(core.settings),
        )
        return core.runner.run(skill, arguments, scope).envelope

    return call


@pytest.fixture
def write_skill(home):
    """Write a user's skill from its executor's source and its manifest's fields."""

    def write(name, source="", **manifest):
        folder = home / "skills" / name
        folder.mkdir(parents=True, exist_ok=True)
        fields = {"name": name, "version": "1.0.0", "description": f"The {name} skill.", "parameters": {}}
        (folder / "skill.yaml").write_text(yaml.safe_dump(fields | manifest), encoding="utf-8")
        if source:
            (folder / "executor.py").write_text(textwrap.dedent(source), encoding="utf-8")
        return folder

    return write
