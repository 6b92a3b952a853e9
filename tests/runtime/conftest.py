import pytest

from deskhand import paths


@pytest.fixture
def no_builtins(tmp_path_factory, monkeypatch):
    """An empty folder of built-in skills, for tests that bring their own."""
    empty, bundled = tmp_path_factory.mktemp("builtin"), paths.bundled
    monkeypatch.setattr(paths, "bundled", lambda name: empty if name == "skills" else bundled(name))
