import pytest
import yaml

from tests.cli.conftest import deskhand  # noqa: F401


@pytest.fixture
def source(tmp_path):
    """Write a skill outside Deskhand's home. Its result is its version, unless `code` says otherwise."""

    def write(name="answer", code=None, under="source", **manifest):
        folder = tmp_path / under / name
        folder.mkdir(parents=True, exist_ok=True)
        fields = {"name": name, "version": "1", "description": "Answers.", "parameters": {}} | manifest
        (folder / "skill.yaml").write_text(yaml.safe_dump(fields))
        (folder / "executor.py").write_text(code or f"def run(args, ctx): return {fields['version']!r}")
        return folder

    return write
