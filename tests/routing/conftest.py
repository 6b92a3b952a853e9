from pathlib import Path
from types import SimpleNamespace

import pytest

from deskhand.registry.manifest import Manifest, Skill
from deskhand.routing import index
from deskhand.routing.query import Query
from deskhand.routing.selector import Selector
from tests.support.scripted import ScriptedModels

THINGS = [
    "red",
    "blue",
    "green",
    "old",
    "new",
    "big",
    "small",
    "spare",
    "tall",
    "short",
    "left",
    "right",
    "front",
    "back",
]


class Catalogue:
    """The real selector and caches over a few small skills, with scripted models."""

    def __init__(self, database):
        self.models = ScriptedModels(values=lambda prompt: {"requests": ["zebra crossing"] * 4})
        self.snapshot = SimpleNamespace(skills={})
        self.off = set()
        self._database = database
        for verb, noun in (("water", "plant"), ("paint", "wall"), ("feed", "goat")):
            examples = [f"{verb} the {thing} {noun}" for thing in THINGS]
            self.add(f"{verb}_{noun}", f"{verb} a {noun}", "builtin", examples=examples * 3)
        self.restart()

    def enabled(self):
        return self.snapshot.skills.keys() - self.off

    def add(self, name, description, source="user", **fields):
        manifest = Manifest(name=name, version="1", description=description, **{"parameters": {}} | fields)
        self.snapshot = SimpleNamespace(skills=self.snapshot.skills | {name: Skill(manifest, Path(), source)})

    def restart(self):
        """As a new process: only what is on disk is left."""
        self.selector = Selector(self, self.models, self._database)
        self.models.prompts.clear()
        self.models.encoder.embedded.clear()

    def choose(self, text, **options):
        return self.selector.choose(Query(text), **options)

    def asked(self, method):
        return [turn["content"] for p in self.models.prompts if p.method == method for turn in p.turns]


@pytest.fixture(scope="session")
def few_host_routes():
    return {
        route: manifest.model_copy(update={"examples": manifest.examples[:14]})
        for route, manifest in index.host_routes().items()
    }


@pytest.fixture
def catalogue(core, few_host_routes, monkeypatch):
    monkeypatch.setattr(index, "host_routes", lambda: few_host_routes)
    return Catalogue(core.database)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DESKHAND_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"
