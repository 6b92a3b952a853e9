"""The prompts that routing uses."""

from functools import cache

from deskhand import paths
from deskhand.engine.interface import Turn
from deskhand.registry.loading import read_yaml
from deskhand.sdk import Json


@cache
def read(name: str) -> Json:
    prompt: Json = read_yaml(paths.bundled("resources") / "prompts" / f"{name}.yaml")
    return prompt


def turns(system: str, *exchanges: tuple[str, str]) -> list[Turn]:
    found: list[Turn] = [{"role": "system", "content": system.strip()}]
    for asked, answered in exchanges:
        found += [{"role": "user", "content": asked}, {"role": "assistant", "content": answered}]
    return found
