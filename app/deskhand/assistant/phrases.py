"""Deskhand's own sentences, in the language of the request."""

import json
from functools import cache

from deskhand import paths
from deskhand.registry.loading import read_yaml
from deskhand.registry.manifest import Manifest


@cache
def _phrases() -> dict[str, dict[str, str]]:
    return dict(read_yaml(paths.bundled("resources") / "phrases.yaml"))


@cache
def _in_chinese() -> dict[str, str]:
    return dict(json.loads((paths.bundled("resources") / "translations" / "zh_CN.json").read_bytes()))


class Phrases:
    def __init__(self, language: str) -> None:
        self._language = language

    def title(self, name: str) -> str:
        """Of a skill or a group."""
        return self._translated(f"name:{name}") or name.replace("_", " ").capitalize()

    def description(self, manifest: Manifest) -> str:
        return self._translated(f"description:{manifest.name}") or manifest.description

    def _translated(self, key: str) -> str | None:
        return _in_chinese().get(key) if self._language == "zh" else None

    def __contains__(self, key: str) -> bool:
        return key in _phrases()

    def __call__(self, key: str, /, **values: object) -> str:
        wordings = _phrases()[key]
        return wordings.get(self._language, wordings["en"]).format(**values).strip()
