"""Deskhand's own sentences, in the language of the request."""

from functools import cache

from deskhand import paths
from deskhand.registry.loading import read_yaml


@cache
def _phrases() -> dict[str, dict[str, str]]:
    return dict(read_yaml(paths.bundled("resources") / "phrases.yaml"))


class Phrases:
    def __init__(self, language: str) -> None:
        self._language = language

    def __contains__(self, key: str) -> bool:
        return key in _phrases()

    def __call__(self, key: str, /, **values: object) -> str:
        wordings = _phrases()[key]
        return wordings.get(self._language, wordings["en"]).format(**values).strip()
