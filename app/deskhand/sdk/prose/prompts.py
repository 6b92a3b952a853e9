"""A skill's prompts, which stand in `prompts.toml` beside its executor."""

import tomllib
from pathlib import Path
from typing import Any


def prompts_beside(module_file: str) -> dict[str, Any]:
    return tomllib.loads(Path(module_file).with_name("prompts.toml").read_text("utf-8"))
